import { basename } from "node:path";
import { build, context } from "esbuild";

// `cli` only dispatches. Each of its parts is a bundle of its own, so a run parses no code that it does not need.
const cliParts = {
  program: "src/cli/program.ts",
  hook: "src/cli/hook.ts",
  "agent-work": "src/cli/agent-work.ts",
};
const entryPoints = { extension: "src/vscode/extension.ts", cli: "src/cli/main.ts", ...cliParts };

const loadPartsOnDemand = {
  name: "load-parts-on-demand",
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ kind, path }) =>
      kind === "dynamic-import" && basename(path) in cliParts
        ? { path: `./${basename(path)}.js`, external: true }
        : undefined,
    );
  },
};

const watch = process.argv.includes("--watch");
const debug = watch || process.argv.includes("--debug");
const options = {
  entryPoints,
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  // jsonc-parser's CommonJS build hides its imports from a bundler.
  mainFields: ["module", "main"],
  // Turns import() into require(), which spares each start the ES module loader.
  supported: { "dynamic-import": false },
  external: ["vscode"],
  loader: { ".md": "text" },
  minify: !debug,
  sourcemap: debug,
  logLevel: watch ? "info" : "warning",
  plugins: [loadPartsOnDemand],
};

if (watch) await (await context(options)).watch();
else await build(options);
