// Node's own decoder reads Windows-1252 as Latin-1 in some versions.

import { isUtf8 } from "node:buffer";
import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import type { Problem } from "../base/errors";

/** How a note was saved, so that a revision can be saved alike. */
export type NoteEncoding = {
  readonly charset: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
  readonly byteOrderMark: boolean;
  /** The commonest, where they are mixed. */
  readonly lineEnd: "\n" | "\r\n" | "\r";
};

type DecodedNote = {
  readonly text: string;
  readonly encoding: NoteEncoding;
  /** With any of these, the text is not all that the bytes hold, and must not be written back over them. */
  readonly problems: readonly Problem[];
};

const SAMPLE_LENGTH = 4096;

export function decodeNote(bytes: Uint8Array): DecodedNote {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const charset = charsetOf(buffer);
  const decoded = new TextDecoder(charset, { ignoreBOM: true }).decode(buffer);
  const byteOrderMark = decoded.startsWith("\ufeff");
  const raw = byteOrderMark ? decoded.slice(1) : decoded;
  const lineEnd = lineEndOf(raw);
  const encoding = { charset, byteOrderMark, lineEnd };
  const isValid = charset === "utf-8" ? isUtf8(buffer) : charset === "windows-1252" || buffer.length % 2 === 0;
  const hasZeros = raw.includes("\0");
  if ((hasZeros || !isValid || charset === "windows-1252") && isBinary(raw))
    return { text: "", encoding, problems: [BINARY] };
  // A crash can leave a file padded with zeros.
  const whole = hasZeros ? raw.replaceAll("\0", "") : raw;
  const text = whole.includes("\r") ? whole.replace(/\r\r\n|\r\n?/g, "\n") : whole;
  if (hasZeros || !isValid) return { text, encoding, problems: [DAMAGED] };
  return {
    text,
    encoding,
    problems: charset === "windows-1252" && looksLikeAnotherCodePage(text) ? [UNKNOWN_ENCODING] : [],
  };
}

function isBinary(text: string): boolean {
  let end = Math.min(text.length, SAMPLE_LENGTH);
  while (end > 0 && text[end - 1] === "\0") end--;
  let controls = 0;
  for (let index = 0; index < end; index++)
    if (text.charCodeAt(index) < 32 && !"\t\n\f\r\x1b".includes(text.charAt(index))) controls++;
  return end === 0 || controls > end / 20;
}

const BINARY: Problem = { code: "binary", message: "The file is not text." };
const DAMAGED: Problem = {
  code: "damaged-text",
  message: "Some bytes of the file are not valid text; it may have been cut short.",
};
const UNKNOWN_ENCODING: Problem = {
  code: "unknown-encoding",
  message: "The file is not in UTF-8, UTF-16 or Windows-1252, so its letters may show wrongly. Save it as UTF-8.",
};

/** Text that Windows-1252 cannot hold is saved as UTF-8, rather than lost. */
export function encodeNote(text: string, how: NoteEncoding): Buffer {
  const whole = (how.byteOrderMark ? "\ufeff" : "") + text.replaceAll("\n", how.lineEnd);
  switch (how.charset) {
    case "utf-16le":
      return Buffer.from(whole, "utf16le");
    case "utf-16be":
      return Buffer.from(whole, "utf16le").swap16();
    case "windows-1252":
      try {
        return Buffer.from(windows1252fromString(whole));
      } catch {
        return Buffer.from(whole);
      }
    case "utf-8":
      return Buffer.from(whole);
  }
}

function charsetOf(buffer: Buffer): NoteEncoding["charset"] {
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return "utf-16le";
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return "utf-16be";
  const unmarked = buffer.includes(0) ? unmarkedUtf16(buffer) : null;
  if (unmarked) return unmarked;
  if (isUtf8(buffer)) return "utf-8";
  // Accented letters in Windows-1252 almost never form valid UTF-8, so valid sequences mean damaged UTF-8.
  let balance = 0;
  for (const letter of buffer.toString()) if (letter > "\x7f") balance += letter === "\ufffd" ? -1 : 1;
  return balance >= 0 ? "utf-8" : "windows-1252";
}

/** Markdown's spaces, marks and line ends are ASCII in any language, and their zero bytes all fall on one side. */
function unmarkedUtf16(buffer: Buffer): "utf-16le" | "utf-16be" | null {
  let [little, big] = [0, 0];
  const length = Math.min(buffer.length, SAMPLE_LENGTH);
  const isMark = (byte: number | undefined): boolean => byte !== undefined && byte >= 9 && byte < 0x7f;
  for (let index = 0; index + 1 < length; index += 2) {
    if (buffer[index + 1] === 0 && isMark(buffer[index])) little++;
    if (buffer[index] === 0 && isMark(buffer[index + 1])) big++;
  }
  if (Math.max(little, big) < Math.max(length / 20, 4 * Math.min(little, big), 4)) return null;
  return little > big ? "utf-16le" : "utf-16be";
}

function lineEndOf(text: string): NoteEncoding["lineEnd"] {
  if (!text.includes("\r")) return "\n";
  const counts = { "\n": 0, "\r\n": 0, "\r": 0 };
  for (const [end] of text.matchAll(/\r\n|\r|\n/g)) counts[end as keyof typeof counts]++;
  if (counts["\r\n"] >= Math.max(counts["\n"], counts["\r"])) return "\r\n";
  return counts["\r"] > counts["\n"] ? "\r" : "\n";
}

/** Western words have an accent here and there; Cyrillic or Chinese read as Windows-1252 is nothing but accents. */
function looksLikeAnotherCodePage(text: string): boolean {
  return (text.match(/[\xa1-\xff]{4,}/g)?.length ?? 0) >= 2;
}
