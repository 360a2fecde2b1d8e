import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { runOrFail, toolCommand } from "./project.mjs";

const FLAGS = [
  // The bundles hold all that they use.
  "--no-dependencies",
  // With no repository URL, the README's relative links have nothing to be rewritten to.
  "--allow-missing-repository",
  "--no-rewrite-relative-links",
];

/** Packs the built extension, and gives the file's absolute path. */
export function packageExtension(path, { quiet = true } = {}) {
  mkdirSync(dirname(path), { recursive: true });
  const stdio = ["ignore", quiet ? "ignore" : "inherit", "inherit"];
  runOrFail(...toolCommand("@vscode/vsce", "vsce", ["package", ...FLAGS, "--out", path]), { stdio });
  return resolve(path);
}
