import { decodeNote } from "../../notes/encoding";
import type { Scratch } from "../../snapshots/content";
import { type DiskFile, LINK_MODE, readWhole } from "../../snapshots/disk";
import { LARGEST_MERGE, type MergeStyle, mergeLines, type Sides } from "./merge";

/** Text as an editor shows it, with plain line ends. */
export type Shown = {
  readonly text: string;
  /** `guessed`: a file in an old code page. `none`: a file that is no text, for which `text` merely stands. */
  readonly reading: "sure" | "guessed" | "none";
};

export type MergedText = Shown & { readonly isClean: boolean };

export function withPlainEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function shownText(text: string): Shown {
  return { text: withPlainEnds(text), reading: "sure" };
}

export function shownFile(file: DiskFile | undefined): Shown {
  if (!file) return shownText("");
  if (file.size > LARGEST_MERGE) return { text: `\0${file.location}`, reading: "none" };
  const bytes = readWhole(file);
  const { text, encoding, problems } = decodeNote(bytes);
  if (file.mode === LINK_MODE || problems.length > 0) return { text: `\0${bytes.toString("latin1")}`, reading: "none" };
  return { text, reading: encoding.charset === "windows-1252" ? "guessed" : "sure" };
}

/** The merge of a file, for an editor's text. Null when the sides cannot be merged line by line. */
export async function mergeText(scratch: Scratch, sides: Sides<Shown>, style: MergeStyle): Promise<MergedText | null> {
  const { base, saved, ours } = sides;
  if (saved.text === base.text || saved.text === ours.text) return { ...ours, isClean: true };
  if (ours.text === base.text) return { ...saved, isClean: true };
  if (!isReadAlike([base, saved, ours])) return null;
  const asBytes = ({ text }: Shown): string => Buffer.from(text).toString("latin1");
  const merged = await mergeLines(scratch, { base: asBytes(base), saved: asBytes(saved), ours: asBytes(ours) }, style);
  return { ...shownText(merged.bytes.toString()), isClean: merged.isClean };
}

/** A guess at a code page holds only if the editor shows the same letters. Otherwise saving would write wrong ones. */
function isReadAlike(sides: readonly Shown[]): boolean {
  if (sides.some(({ reading }) => reading === "none")) return false;
  const lettersIn = (wanted: Shown["reading"]): Set<string> =>
    new Set(sides.flatMap(({ text, reading }) => (reading === wanted && text.match(/[^\0-\x7f]/g)) || []));
  const guessed = lettersIn("guessed");
  if (guessed.size === 0) return true;
  const shown = lettersIn("sure");
  return [...guessed].every((letter) => shown.has(letter));
}
