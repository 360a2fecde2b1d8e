import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { findOnPath, hasScreen } from "./programs.mjs";
import { SetupError } from "./project.mjs";

const MACOS_COMMAND = "Applications/Visual Studio Code.app/Contents/Resources/app/bin/code";

/** The `code` command of the developer's own VS Code, where it can open a window. */
export function installedDesktopCommand() {
  if (!hasScreen()) return undefined;
  const onPath = ["code", "code-insiders", "codium"].map(findOnPath);
  return [...onPath, join("/", MACOS_COMMAND), join(homedir(), MACOS_COMMAND)].find((path) => path && existsSync(path));
}

/** The `code` command that belongs to an editor's executable. */
export function desktopCommand(editor) {
  const beside = resolveCliPathFromVSCodeExecutablePath(editor.path);
  return existsSync(beside) ? beside : editor.path;
}

export function runDesktopCommand(command, args) {
  // On Windows it is a batch file, which only a shell can start.
  const shell = process.platform === "win32";
  const quoted = (part) => (shell ? `"${part}"` : part);
  const { status, stderr, error } = spawnSync(quoted(command), args.map(quoted), { shell, encoding: "utf8" });
  if (status !== 0) throw new SetupError(`${command} failed: ${error?.message ?? stderr}`);
}
