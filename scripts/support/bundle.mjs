import { createRequire } from "node:module";
import { resolve } from "node:path";
import { build } from "esbuild";

/**
 * Compiles a module's source, with the TypeScript that it imports, to `out/NAME.cjs`, and gives that path.
 * It lies inside the extension's folder, which is how the host knows whose `vscode` it may require.
 */
export async function bundle(name, source) {
  const outfile = resolve("out", `${name}.cjs`);
  await build({
    stdin: { contents: source, resolveDir: resolve("."), loader: "ts" },
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha", "esbuild", "playwright-core", "@vscode/*"],
    loader: { ".md": "text" },
    sourcemap: true,
    sourcesContent: false,
    logLevel: "error",
  });
  return outfile;
}

/** A path as a literal that source given to `bundle` can import. */
export function specifier(path) {
  return JSON.stringify(resolve(path));
}

/** Loads a TypeScript module into this process. */
export async function load(name, source) {
  const path = await bundle(name, source);
  return createRequire(path)(path);
}
