import { isUtf8 } from "node:buffer";
import { MEGABYTE } from "../../base/files/sizes";
import { blobId } from "../../git/objects";
import type { Repository } from "../../git/repository";
import type { TreeEntry } from "../../git/status";
import { type Content, type Scratch, sameEntry } from "../../snapshots/content";
import { type DiskFile, FILE_MODE, LINK_MODE, rawEntryOf, readWhole } from "../../snapshots/disk";
import { mergeTouchingLines } from "../../turns/merge-lines";
import type { ConflictKind } from "./model";
import { decodeWide, encodeWide, type WideEncoding, wideEncodingOf } from "./wide-text";

export type Sides<T> = Readonly<Record<"base" | "saved" | "ours", T>>;

/** `take` is one side as it is, or new content. */
export type Merged = { readonly take: "saved" | "ours" | Content; readonly conflict?: ConflictKind };

export type MergeStyle = {
  /** What conflict markers call the saved side. */
  readonly saved?: string;
  /** Changes to neighbouring lines are both made, where git would see a conflict. */
  readonly joinsTouching?: boolean;
};

export const LARGEST_MERGE = 16 * MEGABYTE;
/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1);

const MARK = /^\xef\xbb\xbf/;

/** A file's lines as Latin-1, which keeps every byte. Those of a wide encoding have been made UTF-8 first. */
type Lines = { readonly text: string; readonly wide: WideEncoding | null };

/**
 * Merges three real files that are in the same form, so that line-end conversion is no difference between them.
 * With `path`, its attributes may say that the files are in a wide encoding.
 */
export async function mergeFile(
  scratch: Scratch,
  sides: Sides<DiskFile | undefined>,
  style: MergeStyle = {},
  path?: string,
): Promise<Merged> {
  const { repo } = scratch;
  const entryOf = (file: DiskFile | undefined): Promise<TreeEntry | null> => rawEntryOf(repo, file);
  const [base, saved, ours] = [await entryOf(sides.base), await entryOf(sides.saved), await entryOf(sides.ours)];
  if (sameEntry(saved, ours) || sameEntry(saved, base)) return { take: "ours" };
  if (sameEntry(ours, base)) return { take: "saved" };
  if (!ours) return { take: "saved", conflict: "deleted-since" };
  if (!saved) return { take: "ours", conflict: "changed-since" };
  const mode = saved.mode === (base?.mode ?? FILE_MODE) ? ours.mode : saved.mode;
  const linesOf = (side: keyof typeof sides): Promise<Lines | null> => readLines(repo, path, sides[side]);
  const [then, theirs, mine] = [await linesOf("base"), await linesOf("saved"), await linesOf("ours")];
  const unmergeable: Merged = { take: "ours", conflict: "unmergeable" };
  if (!then || !theirs || !mine) return unmergeable;

  const merged = await mergeLines(scratch, { base: then.text, saved: theirs.text, ours: mine.text }, style);
  const { wide } = JSON.stringify(theirs.wide) === JSON.stringify(then.wide) ? mine : theirs;
  if (wide && !isUtf8(merged.bytes)) return unmergeable;
  const bytes = wide ? encodeWide(merged.bytes.toString(), wide) : merged.bytes;
  const take: Content = { form: "merged", mode, id: blobId(repo, bytes), bytes };
  return merged.isClean ? { take } : { take, conflict: "marked" };
}

/** Merges three texts whose characters are bytes. */
export async function mergeLines(
  scratch: Scratch,
  { base, saved, ours }: Sides<string>,
  { saved: label = "checkpoint", joinsTouching }: MergeStyle,
): Promise<{ bytes: Buffer; isClean: boolean }> {
  // A byte order mark belongs at the very start, before any conflict marker.
  const changedIn = (has: (text: string) => boolean): string => (has(saved) === has(base) ? ours : saved);
  const [mark = ""] = MARK.exec(changedIn((text) => MARK.test(text))) ?? [];
  // An editor that changed every line end has not changed every line.
  const hasCrlf = (text: string): boolean => text.includes("\r\n");
  const isUniform = [ours, base, saved].every((text) => !hasCrlf(text) || !/(?<!\r)\n/.test(text));
  const files: string[] = [];
  for (const text of [ours, base, saved]) {
    const plain = (isUniform ? text.replaceAll("\r\n", "\n") : text).replace(MARK, "");
    files.push((await scratch.writeBytes(Buffer.from(plain, "latin1"), FILE_MODE)).location);
  }
  const names = ["now", "base", label].flatMap((name) => ["-L", name]);
  const { stdout, exitCode } = await scratch.repo.git.run(["merge-file", "--stdout", ...names, "--", ...files], {
    allowExit: CONFLICT_COUNTS,
  });
  const joined = exitCode > 0 && joinsTouching ? await mergeTouchingLines(scratch, files) : null;
  const merged = mark + (joined ?? stdout).toString("latin1");
  const wantsCrlf = isUniform && hasCrlf(changedIn(hasCrlf));
  return {
    bytes: Buffer.from(wantsCrlf ? merged.replaceAll("\n", "\r\n") : merged, "latin1"),
    isClean: exitCode === 0 || joined !== null,
  };
}

/** Null for what cannot be merged line by line. */
async function readLines(
  repo: Repository,
  path: string | undefined,
  file: DiskFile | undefined,
): Promise<Lines | null> {
  if (!file) return { text: "", wide: null };
  if (file.mode === LINK_MODE || file.size > LARGEST_MERGE) return null;
  const bytes = readWhole(file);
  if (!bytes.includes(0)) return { text: bytes.toString("latin1"), wide: null };
  const wide = await wideEncodingOf(repo, path, bytes);
  const text = wide && decodeWide(bytes, wide);
  return text === null ? null : { text: Buffer.from(text).toString("latin1"), wide };
}
