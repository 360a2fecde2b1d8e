// Runs on a fresh clone, before any package is installed: it and what it imports use Node's own modules only.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** A failure whose message says all that the developer needs. */
export class SetupError extends Error {}

/** Runs an entry script's work from the project's root, with the packages installed and the bundles built. */
export async function inPreparedProject(root, work) {
  process.chdir(fileURLToPath(root));
  try {
    if (!packagesAreInstalled(".")) installPackages();
    runOrFail(process.execPath, ["esbuild.mjs"]);
    await work();
  } catch (error) {
    console.error(error instanceof SetupError ? `Error: ${error.message}` : error);
    process.exit(2);
  }
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Whether each package that the lockfile requires is there at its version. Optional ones differ by platform. */
export function packagesAreInstalled(root) {
  return Object.entries(readJson(join(root, "package-lock.json")).packages).every(([folder, locked]) => {
    if (folder === "" || locked.optional) return true;
    const manifest = join(root, folder, "package.json");
    return existsSync(manifest) && readJson(manifest).version === locked.version;
  });
}

function installPackages() {
  if (lstatSync("node_modules", { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new SetupError("node_modules is out of date, and is a link. Run npm ci in the checkout that owns it.");
  }
  console.log("Installing packages…");
  // An npm that runs this as a script passes down its own options, which may say to install globally or elsewhere.
  const here = ["--global=false", "--location=project", "--prefix", resolve(".")];
  runOrFail(...npmCommand(["ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]));
}

/** The program and arguments that run npm. On Windows `npm` is a batch file, which only a shell can start. */
export function npmCommand(args) {
  if (process.platform !== "win32") return ["npm", args];
  const script = process.env.npm_execpath ?? resolve(process.execPath, "../node_modules/npm/bin/npm-cli.js");
  return [process.execPath, [script, ...args]];
}

/** The program and arguments that run an installed package's command. */
export function toolCommand(name, command, args) {
  const folder = resolve("node_modules", name);
  return [process.execPath, [join(folder, readJson(join(folder, "package.json")).bin[command]), ...args]];
}

export function runOrFail(program, args, options) {
  const { status, signal, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (status === 0) return;
  throw new SetupError(`${[program, ...args].join(" ")} failed: ${error?.message ?? signal ?? `exit code ${status}`}`);
}
