import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Compiling it takes a quarter of the time of a `resume`, so V8's bytecode for it is kept beside it. */
const BUNDLE = "reading.js";
const CHECKSUM_BYTES = 4;

type CodeCache = { readonly source: Buffer; readonly bytecode?: Buffer };

/** Bytecode suits only the runtime that made it. */
export function codeCacheIn(bundles: string): string {
  return join(bundles, `reading-${process.version}-${process.versions.v8}-${process.platform}-${process.arch}.cache`);
}

export function readBundle(bundles: string): Buffer {
  return readFileSync(join(bundles, BUNDLE));
}

/** The bundle as a function of `module` and `require`. */
export function compileBundle({ source, bytecode }: CodeCache): Script {
  return new Script(`(function (module, require) {${source}\n})`, { filename: BUNDLE, cachedData: bytecode });
}

/** V8 checks only lengths: it crashes on damaged bytecode, and runs that of another source. */
function checksumOf(source: Buffer, bytecode: Buffer): number {
  return crc32(bytecode, crc32(source));
}

export function encodeCodeCache(source: Buffer, bytecode: Buffer): Buffer {
  const file = Buffer.concat([bytecode, Buffer.alloc(CHECKSUM_BYTES)]);
  file.writeUInt32LE(checksumOf(source, bytecode), bytecode.length);
  return file;
}

/** Null unless it is there, whole and of this very bundle. Before Node 20.15, which brought `crc32`, it never is. */
export function readCodeCache(bundles: string): CodeCache | null {
  try {
    const file = readFileSync(codeCacheIn(bundles));
    const [source, bytecode] = [readBundle(bundles), file.subarray(0, -CHECKSUM_BYTES)];
    return file.readUInt32LE(bytecode.length) === checksumOf(source, bytecode) ? { source, bytecode } : null;
  } catch {
    return null;
  }
}
