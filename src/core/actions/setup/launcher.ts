import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { version } from "../../../../package.json";
import { writeFailure } from "../../base/errors";
import { ownPath } from "../../base/files/home";
import { relativeInside } from "../../base/files/paths";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { DAY } from "../../base/text/time";
import { quoteForShell } from "../../base/text/words";

/** The running program: the folder of its bundles, and the Node or the editor that runs them. */
export type Installation = { readonly bundles: string; readonly runtime: string };

const COPY_NAME = /^(\d+\.\d+\.\d+).*-[0-9a-f]{12}$/;

export function launcherFolder(): string {
  return ownPath("bin");
}

/**
 * Puts `checkpoint` at a path that never changes. It runs a copy of the bundles, since the editor deletes an
 * extension's folder at each update, whether or not a window opens afterwards.
 */
export async function installLauncher({ bundles, runtime: running }: Installation): Promise<void> {
  const runtime = lastingRuntime(running, process.env);
  try {
    await mkdir(ownPath("cli"), { recursive: true, mode: 0o700 });
    await mkdir(launcherFolder(), { recursive: true });
    const copies = (await readdir(ownPath("cli"))).sort(compareVersions);
    const newer = copies.findLast((name) => compareVersions(name, `${version}-${"0".repeat(12)}`) > 0);
    const copy = newer ?? (await copyBundles(bundles));
    await utimes(ownPath("cli", copy), new Date(), new Date());
    await writeScript("checkpoint", shellLauncher(runtime, ownPath("cli", copy, "cli.js")));
    if (process.platform === "win32") await writeScript("checkpoint.cmd", batchLauncher(runtime, copy, homedir()));

    for (const name of copies) {
      // Another window may have just chosen a different copy, so only one long unused goes.
      const usedAt = lstatOrNull(ownPath("cli", name))?.mtimeMs ?? Date.now();
      if (Date.now() - usedAt > DAY) await rm(ownPath("cli", name), { recursive: true, force: true });
    }
  } catch (error) {
    throw writeFailure(error, ownPath());
  }
}

/** A path to the running program that is still there once it has quit or was updated. Empty when there is none. */
export function lastingRuntime(runtime: string, { APPDIR, APPIMAGE }: NodeJS.ProcessEnv): string {
  // An AppImage is mounted under a new name at each start. A terminal inside one passes its variables on to any Node.
  if (APPDIR && APPIMAGE && relativeInside(APPDIR, runtime) !== null) return APPIMAGE;
  if (/\/(?:\.mount_[^/]+|AppTranslocation)\//.test(runtime)) return "";
  return runtime.replace(/^(\/snap\/[^/]+)\/x?\d+\//, "$1/current/");
}

function compareVersions(a: string, b: string): number {
  const versionOf = (name: string): string => COPY_NAME.exec(name)?.[1] ?? "0";
  return versionOf(a).localeCompare(versionOf(b), "en", { numeric: true });
}

async function copyBundles(from: string): Promise<string> {
  const names = (await readdir(from)).filter((name) => name.endsWith(".js") && name !== "extension.js").sort();
  const files = await Promise.all(names.map(async (name) => ({ name, bytes: await readFile(join(from, name)) })));
  const digest = files.reduce((hash, { bytes }) => hash.update(bytes), createHash("sha256")).digest("hex");
  const copy = `${version}-${digest.slice(0, 12)}`;
  if (lstatOrNull(ownPath("cli", copy))) return copy;
  const staging = await mkdtemp(ownPath("cli", "partial-"));
  try {
    // A package.json higher up, in the home folder, could otherwise declare these files to be ES modules.
    await writeFile(join(staging, "package.json"), '{ "type": "commonjs" }\n');
    await Promise.all(files.map(({ name, bytes }) => writeFile(join(staging, name), bytes)));
    await rename(staging, ownPath("cli", copy));
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (!lstatOrNull(ownPath("cli", copy))) throw error;
  }
  return copy;
}

async function writeScript(name: string, text: string): Promise<void> {
  const path = join(launcherFolder(), name);
  if (readTextOrNull(path) !== text) await writeFileAtomic(path, text, { mode: 0o755 });
}

function shellLauncher(runtime: string, cli: string): string {
  return [
    "#!/bin/sh",
    `runtime=${quoteForShell(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${quoteForShell(cli)} "$@"`,
    "",
  ].join("\n");
}

/** cmd reads a batch file in the console's code page, so the user's name, which may not fit it, is kept out. */
export function batchLauncher(runtime: string, copy: string, home: string): string {
  const isInHome = runtime.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  const escaped = (isInHome ? runtime.slice(home.length) : runtime).replaceAll("%", "%%");
  return [
    "@echo off",
    "setlocal",
    'set "ELECTRON_RUN_AS_NODE=1"',
    `set "runtime=${isInHome ? "%USERPROFILE%" : ""}${escaped}"`,
    // By the PATH alone: cmd would take a project's own node.js or node.cmd for a bare name.
    'if not exist "%runtime%" for %%n in (node.exe) do set "runtime=%%~$PATH:n"',
    `"%runtime%" "%~dp0..\\cli\\${copy}\\cli.js" %*`,
    "",
  ].join("\r\n");
}
