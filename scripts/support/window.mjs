import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { runTests } from "@vscode/test-electron";
import { _electron, chromium } from "playwright-core";
import { startCodeServer, windowUrl } from "./code-server.mjs";
import { desktopCommand, runDesktopCommand } from "./desktop.mjs";
import { Profile } from "./profile.mjs";
import { findChromium, findEditor } from "./programs.mjs";

const VIEWPORT = { width: 1400, height: 900 };
const LOAD_DEADLINE = 180_000;
const QUIT_DEADLINE = 30_000;
const TEST_SETTINGS = {
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  // Opening a script would otherwise run npm.
  "typescript.disableAutomaticTypeAcquisition": true,
  // The desktop would draw these natively, where no test can see them.
  "files.simpleDialog.enable": true,
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  "window.titleBarStyle": "custom",
};
const DESKTOP_FLAGS = ["--skip-welcome", "--skip-release-notes", "--disable-updates", "--use-inmemory-secretstorage"];

/**
 * Opens a window with `vsix` installed in a clean profile, and gives its Playwright page.
 * `options` are `open` (a folder or a `.code-workspace` file), `settings`, `trusted`, `env` and `scale`.
 */
export function openWindow(vsix, options) {
  return launch(options, async (editor, session) => {
    const open = editor.kind === "desktop" ? openOnDesktop : openInBrowser;
    const page = await open(editor, session, { ...options, vsix });
    const loaded = () => performance.getEntriesByName("code/didLoadExtensions").length > 0;
    await page.waitForFunction(loaded, null, { polling: 100, timeout: LOAD_DEADLINE });
    return { page };
  });
}

/** Opens a window on the built extension, whose host runs the module `tests`. `exited` settles when that ends. */
export function openTestHost(tests, options) {
  return launch(options, async (editor, session) => {
    const paths = { extensionDevelopmentPath: resolve("."), extensionTestsPath: tests };
    if (editor.kind === "desktop") {
      const launchArgs = [...session.profile.arguments, ...DESKTOP_FLAGS, ...(options.open ? [options.open] : [])];
      const run = runTests({ ...paths, vscodeExecutablePath: editor.path, launchArgs, extensionTestsEnv: session.env });
      const exited = run.catch((error) => console.error(error.message));
      // It quits by itself, and holds files of the profile open until then.
      session.cleanUps.push(() => Promise.race([exited, delay(QUIT_DEADLINE, null, { ref: false })]));
      return { exited };
    }
    let onExit;
    const exited = new Promise((resolve) => {
      onExit = resolve;
    });
    await openInBrowser(editor, session, { ...options, paths, onExit });
    return { exited };
  });
}

async function launch({ settings, env }, start) {
  const editor = await findEditor();
  const profile = new Profile({ ...TEST_SETTINGS, ...settings });
  const cleanUps = [() => profile.remove()];
  const close = async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  try {
    const started = await start(editor, { profile, cleanUps, env: { ...profile.emptyHome(), ...env } });
    return { ...started, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function openInBrowser(editor, { profile, cleanUps, env }, { open, vsix, trusted, scale, paths = {}, onExit }) {
  const server = await startCodeServer(editor, profile, { vsix, trusted, env });
  cleanUps.push(server.stop);
  // Playwright's own handlers would close the browser and leave this process running.
  const signals = { handleSIGTERM: false, handleSIGHUP: false };
  // An emulated graphics card costs more than drawing without one.
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu"],
    timeout: LOAD_DEADLINE,
    ...signals,
  });
  cleanUps.push(() => browser.close());
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: scale, permissions });
  if (onExit) {
    await page.exposeFunction("codeAutomationLog", () => {});
    await page.exposeFunction("codeAutomationExit", onExit);
    page.on("crash", onExit);
    server.exited.then(onExit);
  }
  const payload = Object.entries(paths).map(([name, path]) => [
    name,
    `vscode-remote://${server.address}${encodeURI(path)}`,
  ]);
  await page.goto(windowUrl(server.address, open, payload), { timeout: LOAD_DEADLINE });
  return page;
}

async function openOnDesktop(editor, { profile, cleanUps, env }, { open, vsix, trusted = true }) {
  const args = [...profile.arguments, "--no-sandbox"];
  runDesktopCommand(desktopCommand(editor), [...args, "--install-extension", vsix]);
  const application = await _electron.launch({
    executablePath: editor.path,
    args: [...args, ...DESKTOP_FLAGS, ...(trusted ? ["--disable-workspace-trust"] : []), ...(open ? [open] : [])],
    env: { ...process.env, ...env },
    timeout: LOAD_DEADLINE,
  });
  cleanUps.push(() => application.close());
  const page = await application.firstWindow({ timeout: LOAD_DEADLINE });
  await page.setViewportSize(VIEWPORT);
  return page;
}
