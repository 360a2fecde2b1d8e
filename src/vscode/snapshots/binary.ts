import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { formatBytes } from "../../core/base/text/words";

/** As far as VS Code looks. */
const SNIFFED_BYTES = 512;

/** VS Code's own rule: a zero byte near the start, unless the file is plainly UTF-16. */
export function seemsBinary(bytes: Buffer): boolean {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const hasMark = ["fffe", "feff"].includes(start.toString("hex", 0, 2));
  const alternates = [0, 1].some((side) => start.every((byte, index) => (byte === 0) === (index % 2 === side)));
  return start.includes(0) && !hasMark && !alternates;
}

/** Null for text, and for what cannot be read. */
export function sizeIfBinary(location: string): number | null {
  try {
    const descriptor = openSync(location, "r");
    try {
      const start = Buffer.alloc(SNIFFED_BYTES);
      return seemsBinary(start.subarray(0, readSync(descriptor, start))) ? fstatSync(descriptor).size : null;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return null;
  }
}

export function describeBinary(size: number, side: string): Buffer {
  return Buffer.from(`Binary file, ${formatBytes(size)} ${side}\n`);
}
