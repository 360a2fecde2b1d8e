import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, context, transform } from "esbuild";

// `cli` only dispatches, and `hook` runs before each of an agent's commands: each is one small file.
const light = { cli: "src/cli/main.ts", hook: "src/cli/hook.ts" };
const heavy = {
  extension: "src/vscode/extension.ts",
  program: "src/cli/program.ts",
  perform: "src/core/agents/hooks/perform.ts",
  server: "src/mcp/server.ts",
};
const all = { ...light, ...heavy };

/** An import() of one of these loads its bundle, so a run parses no code that it does not need. */
const loadBundlesOnDemand = {
  name: "load-bundles-on-demand",
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ kind, path }) =>
      kind === "dynamic-import" && basename(path) in all
        ? { path: `./${basename(path)}.js`, external: true }
        : undefined,
    );
  },
};

const commonJs = {
  platform: "node",
  target: "node20",
  format: "cjs",
  // Turns import() into require(), which spares each start the ES module loader.
  supported: { "dynamic-import": false },
};

const bundling = {
  ...commonJs,
  outdir: "dist",
  bundle: true,
  // jsonc-parser's CommonJS build hides its imports from a bundler.
  mainFields: ["module", "main"],
  external: ["vscode"],
  loader: { ".md": "text" },
  plugins: [loadBundlesOnDemand],
};

/**
 * The heavy bundles keep their common code in shared files, or the package would hold the core four times. esbuild
 * splits only ES modules, which the editor cannot load, so each file is converted afterwards.
 */
async function buildRelease() {
  const options = { ...bundling, minify: true, write: false };
  const splitting = { format: "esm", splitting: true, chunkNames: "shared-[hash]", supported: {} };
  const [whole, split] = await Promise.all([
    build({ ...options, entryPoints: light }),
    build({ ...options, ...splitting, entryPoints: heavy }),
  ]);
  const files = new Map(whole.outputFiles.map(({ path, text }) => [basename(path), text]));
  for (const { path, text } of split.outputFiles) {
    const { code } = await transform(text, { ...commonJs, minifyWhitespace: true, banner: '"use strict";' });
    files.set(basename(path), code);
  }
  mkdirSync("dist", { recursive: true });
  for (const [name, text] of files)
    writeFileSync(join("dist", name), text, { mode: name === "cli.js" ? 0o755 : 0o644 });
  for (const name of readdirSync("dist")) if (!files.has(name)) rmSync(join("dist", name), { recursive: true });
}

const debugging = { ...bundling, entryPoints: all, sourcemap: true };

if (process.argv.includes("--watch")) await (await context({ ...debugging, logLevel: "info" })).watch();
else if (process.argv.includes("--debug")) await build(debugging);
else await buildRelease();
