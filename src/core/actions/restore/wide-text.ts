import type { Repository } from "../../git/repository";

/** An encoding whose line ends hold zero bytes, so that its files can be merged only as UTF-8. */
export type WideEncoding = { readonly width: 2 | 4; readonly isBigEndian: boolean };

const MARK = "\ufeff";
// The mark of UTF-32LE begins with that of UTF-16LE.
const ENCODINGS: readonly WideEncoding[] = [
  { width: 4, isBigEndian: false },
  { width: 4, isBigEndian: true },
  { width: 2, isBigEndian: false },
  { width: 2, isBigEndian: true },
];

/** By the file's byte order mark, else by its `working-tree-encoding` attribute. */
export async function wideEncodingOf(
  repo: Repository,
  path: string | undefined,
  bytes: Buffer,
): Promise<WideEncoding | null> {
  const marked = ENCODINGS.find((each) => bytes.subarray(0, each.width).equals(encodeWide(MARK, each)));
  if (marked || path === undefined) return marked ?? null;
  const answer = await repo.git.text(["check-attr", "-z", "working-tree-encoding", "--", path]);
  const [, bits, order] = /^utf-?(16|32)(le|be)/i.exec(answer.split("\0")[2] ?? "") ?? [];
  return bits ? { width: bits === "16" ? 2 : 4, isBigEndian: order?.toLowerCase() === "be" } : null;
}

/** Null unless the bytes are text that would be written back the same. A byte order mark stays in it. */
export function decodeWide(bytes: Buffer, { width, isBigEndian }: WideEncoding): string | null {
  if (bytes.length % width !== 0) return null;
  const little = isBigEndian ? swapped(bytes, width) : bytes;
  const text = width === 2 ? little.toString("utf16le") : fromCodePoints(little);
  return /[\0\p{Surrogate}]/u.test(text) ? null : text;
}

export function encodeWide(text: string, { width, isBigEndian }: WideEncoding): Buffer {
  const little = width === 2 ? Buffer.from(text, "utf16le") : toCodePoints(text);
  return isBigEndian ? swapped(little, width) : little;
}

function swapped(bytes: Buffer, width: WideEncoding["width"]): Buffer {
  return width === 2 ? Buffer.from(bytes).swap16() : Buffer.from(bytes).swap32();
}

/** A number that is no character becomes a zero, which no text holds. */
function fromCodePoints(bytes: Buffer): string {
  const points = Array.from({ length: bytes.length / 4 }, (_, index) => bytes.readUInt32LE(index * 4));
  return points.map((point) => String.fromCodePoint(point > 0x10ffff ? 0 : point)).join("");
}

function toCodePoints(text: string): Buffer {
  const characters = Array.from(text);
  const bytes = Buffer.alloc(characters.length * 4);
  for (const [index, character] of characters.entries()) bytes.writeUInt32LE(character.codePointAt(0) ?? 0, index * 4);
  return bytes;
}
