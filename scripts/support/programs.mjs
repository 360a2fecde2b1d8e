import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { runOrFail, SetupError } from "./project.mjs";

// Pinned, so that a new release of the editor cannot turn a run red by itself. `oldest` follows `engines.vscode`.
export const RELEASES = {
  current: { desktop: "1.114.0", codeServer: "4.114.0", override: "CHECKPOINT_EDITOR" },
  oldest: { desktop: "1.99.0", codeServer: "4.99.4", override: "CHECKPOINT_OLDEST_EDITOR" },
};
const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MACOS_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export function findOnPath(name) {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => endings.map((ending) => resolve(folder, name + ending)))
    .find((path) => existsSync(path) && statSync(path).isFile());
}

/** The editor that the environment names, if it names one. */
export function chosenEditor(release = "current") {
  const path = overriding(RELEASES[release].override);
  return path && { kind: basename(path).startsWith("code-server") ? "code-server" : "desktop", path };
}

export function hasScreen() {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The editor to run, installed if need be: `{ kind: "code-server" | "desktop", path }`. */
export async function findEditor(release = "current") {
  const chosen = chosenEditor(release);
  if (chosen) return chosen;
  try {
    // code-server has no build for Windows.
    if (findOnPath("micromamba") && process.platform !== "win32") {
      return { kind: "code-server", path: installCodeServer(RELEASES[release].codeServer) };
    }
    return { kind: "desktop", path: await downloadDesktop(RELEASES[release].desktop) };
  } catch (error) {
    throw new SetupError(
      `No editor could be installed: ${error.message}\n` +
        `Hint: Set ${RELEASES[release].override} to the executable of VS Code or of code-server. ` +
        "Or install micromamba, which fetches code-server; without it, VS Code is downloaded.",
    );
  }
}

/** Makes every process started from here on find this editor, and its browser, without looking again. */
export function useEditor(editor) {
  process.env[RELEASES.current.override] = editor.path;
  if (editor.kind === "code-server") process.env.CHECKPOINT_CHROMIUM = findChromium();
  else requireScreen();
}

export function requireScreen() {
  if (hasScreen()) return;
  throw new SetupError(
    "The desktop VS Code needs a screen, and there is none.\n" +
      "Hint: Run this under xvfb-run -a, or install micromamba, which fetches code-server.",
  );
}

export function findChromium() {
  const installed = () => CHROMIUM_NAMES.map(findOnPath).find(Boolean) ?? [MACOS_CHROME].find(existsSync);
  const found = overriding("CHECKPOINT_CHROMIUM") ?? installed();
  if (found) return found;
  if (findOnPath("apt-get") && process.getuid?.() === 0) {
    console.log("Installing Chromium…");
    const quietly = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" }, stdio: ["ignore", "ignore", 2] };
    const patiently = ["-o", "Acquire::Retries=3", "-o", "DPkg::Lock::Timeout=120"];
    runOrFail("apt-get", [...patiently, "update"], quietly);
    runOrFail("apt-get", [...patiently, "install", "-y", "--no-install-recommends", "chromium"], quietly);
    return installed();
  }
  throw new SetupError(
    "code-server is driven through Chromium, which was not found.\n" +
      "Hint: Install it (sudo apt-get install chromium), or set CHECKPOINT_CHROMIUM to the executable of Chrome.",
  );
}

function overriding(variable) {
  const value = process.env[variable];
  if (!value) return undefined;
  const path = existsSync(value) ? resolve(value) : findOnPath(value);
  if (path) return path;
  throw new SetupError(
    `${variable} names ${value}, which does not exist.\nHint: Set it to an executable, or unset it.`,
  );
}

function installCodeServer(version) {
  return join(installFromCondaForge(`code-server=${version}`), "code-server");
}

/** The folder with a package's programs. With no version it is the newest at the time, until .cache is deleted. */
export function installFromCondaForge(name) {
  const prefix = resolve(".cache", name.replace("=", "-"));
  const finished = join(prefix, "installed");
  if (!existsSync(finished)) {
    if (!findOnPath("micromamba")) {
      throw new SetupError(`${name} comes from conda-forge, which needs micromamba.\nHint: Install micromamba.`);
    }
    console.error(`Installing ${name.replace("=", " ")}…`);
    rmSync(prefix, { recursive: true, force: true });
    runOrFail("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", name]);
    writeFileSync(finished, "");
  }
  return join(prefix, "bin");
}

async function downloadDesktop(version) {
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  return downloadAndUnzipVSCode({ version, cachePath: resolve(".cache", "vscode") });
}
