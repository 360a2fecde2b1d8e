import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** Compiling it takes a quarter of the time of a `resume`, so V8's bytecode for it is kept beside it. */
const BUNDLE = "reading.js";

/** Bytecode suits only the runtime that made it. */
export function codeCacheIn(bundles: string): string {
  return join(bundles, `reading-${process.version}-${process.versions.v8}-${process.platform}-${process.arch}.cache`);
}

/** V8 compiles the source as usual where it cannot use `cachedData`. */
export function compileReading(bundles: string, cachedData?: Buffer): Script {
  const source = readFileSync(join(bundles, BUNDLE), "utf8");
  return new Script(`(function (module, require) {${source}\n})`, { filename: BUNDLE, cachedData });
}

export function readCodeCache(bundles: string): Buffer | undefined {
  try {
    return readFileSync(codeCacheIn(bundles));
  } catch {
    return undefined;
  }
}
