import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { startCodeServer, windowUrl } from "./support/code-server.mjs";
import { leaveSurroundingEditor } from "./support/environment.mjs";
import { Profile } from "./support/profile.mjs";
import { chosenEditor, findEditor, findOnPath, requireScreen } from "./support/programs.mjs";
import { inPreparedProject, SetupError } from "./support/project.mjs";
import { packageExtension } from "./support/vsix.mjs";

// npm runs a script from the project's root, and keeps the folder where it was typed in INIT_CWD.
const [ownFolder, ...surplus] = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));

await inPreparedProject(new URL("..", import.meta.url), async () => {
  if (surplus.length > 0) throw new SetupError("Only one folder can be opened.\nUsage: npm start [-- DIR]");
  if (ownFolder && !existsSync(ownFolder)) {
    throw new SetupError(`${ownFolder} does not exist.\nHint: Name a folder, or none to open the demo repository.`);
  }
  const { desktopCommand, installedDesktopCommand, runDesktopCommand } = await import("./support/desktop.mjs");
  const ownDesktop = chosenEditor() ? undefined : installedDesktopCommand();
  const editor = ownDesktop ? undefined : (chosenEditor() ?? installedCodeServer() ?? (await findEditor()));
  const folder = ownFolder ?? (await createDemoRepository());

  if (editor?.kind === "code-server") return serve(editor, folder);
  requireScreen();
  // Whether to trust a folder of the user's own is for the editor to ask.
  const trust = ownFolder ? [] : ["--disable-workspace-trust"];
  const args = ["--new-window", `--extensionDevelopmentPath=${resolve(".")}`, ...trust, folder];
  runDesktopCommand(ownDesktop ?? desktopCommand(editor), args);
  console.log(`\nOpened VS Code with Checkpoint loaded. Nothing was installed into it.\n\n${nextSteps(folder)}`);
});

function installedCodeServer() {
  const path = findOnPath("code-server");
  return path && { kind: "code-server", path };
}

async function createDemoRepository() {
  const { load } = await import("./support/bundle.mjs");
  const { createDemo } = await load("demo", 'export * from "./scripts/support/demo";');
  return createDemo().root;
}

async function serve(editor, folder) {
  leaveSurroundingEditor();
  const profile = new Profile({ "security.workspace.trust.startupPrompt": "once" });
  process.on("exit", () => profile.remove());
  const password = randomBytes(12).toString("hex");
  const vsix = packageExtension(profile.path("checkpoint.vsix"));
  const server = await startCodeServer(editor, profile, { vsix, password, trusted: !ownFolder });
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      stopping = true;
      server.stop().then(() => process.exit());
    });
  }
  console.log(`
Checkpoint is running in code-server. Ctrl+C stops it.

  Address   ${windowUrl(server.address, folder)}
  Password  ${password}

${nextSteps(folder)}`);
  await server.exited;
  if (!stopping) throw new SetupError("code-server stopped by itself.");
}

function nextSteps(folder) {
  const what = ownFolder ? "" : " The demo has a fresh, a drifted and a stale checkpoint.";
  return `Click the Checkpoints icon in the activity bar.${what}
From a terminal: node "${resolve("dist", "cli.js")}" -C "${folder}" list`;
}
