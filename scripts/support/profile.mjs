import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  // The browser build would save edits by itself.
  "files.autoSave": "off",
  "git.openRepositoryInParentFolders": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** A throwaway editor profile, so that a run neither reads nor changes the developer's own. */
export class Profile {
  // The name is short because the editor keeps a socket here, and macOS allows its path 103 bytes.
  folder = realpathSync(mkdtempSync(join(tmpdir(), "vsc-")));

  constructor(settings = {}) {
    mkdirSync(this.path("data", "User"), { recursive: true });
    writeFileSync(this.path("data", "User", "settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  get arguments() {
    return ["--user-data-dir", this.path("data"), "--extensions-dir", this.path("extensions")];
  }

  /** The variables that give the editor an empty home folder. */
  emptyHome() {
    const home = this.path("home");
    mkdirSync(home, { recursive: true });
    return { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: join(home, ".config") };
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
