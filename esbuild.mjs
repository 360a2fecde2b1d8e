import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, context, transform } from "esbuild";

// Each of these is one file with no more than it needs, so that it starts quickly. `cli` only dispatches.
const light = {
  cli: "src/cli/main.ts",
  hook: "src/cli/hook.ts",
  reading: "src/cli/reading.ts",
  precompile: "src/cli/precompile.ts",
};
const heavy = {
  extension: "src/vscode/extension.ts",
  everything: "src/cli/everything.ts",
  perform: "src/core/actions/hooks/perform.ts",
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

/** Libraries that take milliseconds to load and that a light run seldom calls, with the functions that we take. */
const SELDOM_CALLED = {
  "node:crypto": ["createHash", "randomBytes"],
  "node:timers/promises": ["setTimeout"],
  entities: ["decodeHTMLStrict"],
  "jsonc-parser": ["parse"],
};

const loadOnFirstCall = {
  name: "load-on-first-call",
  setup(builder) {
    const filter = new RegExp(`^(?:${Object.keys(SELDOM_CALLED).join("|")})$`);
    builder.onResolve({ filter }, ({ path, namespace, resolveDir }) =>
      namespace === "library"
        ? undefined
        : { path, namespace: namespace === "stand-in" ? "library" : "stand-in", pluginData: resolveDir },
    );
    builder.onLoad({ filter, namespace: "stand-in" }, ({ path, pluginData: resolveDir }) => ({
      contents: SELDOM_CALLED[path]
        .map((name) => `export const ${name} = (...args) => require("${path}").${name}(...args);`)
        .join("\n"),
      resolveDir,
    }));
    builder.onLoad({ filter, namespace: "library" }, ({ path, pluginData: resolveDir }) => ({
      contents: `export { ${SELDOM_CALLED[path]} } from "${path}";`,
      resolveDir,
    }));
  },
};

/** Nothing that we import is imported for what loading it does, so a file with no export in use is left out. */
const dropUnusedImports = {
  name: "drop-unused-imports",
  setup(builder) {
    builder.onResolve({ filter: /./ }, async ({ path, kind, namespace, resolveDir, pluginData }) => {
      if (kind !== "import-statement" || pluginData === "asked") return undefined;
      const found = await builder.resolve(path, { kind, namespace, resolveDir, pluginData: "asked" });
      return { ...found, sideEffects: false };
    });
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
    build({ ...options, entryPoints: light, plugins: [...options.plugins, loadOnFirstCall, dropUnusedImports] }),
    build({ ...options, ...splitting, entryPoints: heavy }),
  ]);
  const files = new Map(whole.outputFiles.map(({ path, text }) => [basename(path), text]));
  for (const { path, text } of split.outputFiles) {
    const { code } = await transform(text, { ...commonJs, minifyWhitespace: true, banner: '"use strict";' });
    files.set(basename(path), code);
  }
  mkdirSync("dist", { recursive: true });
  for (const name of readdirSync("dist")) if (!files.has(name)) rmSync(join("dist", name), { recursive: true });
  for (const [name, text] of files)
    writeFileSync(join("dist", name), text, { mode: name === "cli.js" ? 0o755 : 0o644 });
  // Where this fails, commands only start more slowly.
  spawnSync(process.execPath, [join("dist", "precompile.js")]);
}

const debugging = { ...bundling, entryPoints: all, sourcemap: true };

if (process.argv.includes("--watch")) await (await context({ ...debugging, logLevel: "info" })).watch();
else if (process.argv.includes("--debug")) await build(debugging);
else await buildRelease();
