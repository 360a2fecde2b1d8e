import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, context, transform } from "esbuild";

const commonJs = {
  platform: "node",
  target: "node20",
  format: "cjs",
  // Turns import() into require(), as the editor loads only CommonJS.
  supported: { "dynamic-import": false },
};

const bundling = {
  ...commonJs,
  entryPoints: { cli: "src/cli/main.ts", extension: "src/vscode/extension.ts" },
  outdir: "dist",
  bundle: true,
  // jsonc-parser's CommonJS build hides its imports from a bundler.
  mainFields: ["module", "main"],
  external: ["vscode"],
  loader: { ".md": "text" },
};

/**
 * What the source imports lazily, and what both entries share, goes into files of its own. esbuild splits only ES
 * modules, so each file is converted afterwards.
 */
async function buildRelease() {
  const splitting = { format: "esm", splitting: true, chunkNames: "[name]-[hash]", supported: {} };
  const { outputFiles } = await build({ ...bundling, ...splitting, minify: true, write: false });
  const files = new Map();
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, { ...commonJs, minifyWhitespace: true, banner: '"use strict";' });
    files.set(basename(path), code);
  }
  mkdirSync("dist", { recursive: true });
  for (const name of readdirSync("dist")) if (!files.has(name)) rmSync(join("dist", name), { recursive: true });
  for (const [name, text] of files)
    writeFileSync(join("dist", name), text, { mode: name === "cli.js" ? 0o755 : 0o644 });
}

const debugging = { ...bundling, sourcemap: true };

if (process.argv.includes("--watch")) await (await context({ ...debugging, logLevel: "info" })).watch();
else if (process.argv.includes("--debug")) await build(debugging);
else await buildRelease();
