import { MEGABYTE } from "../../base/files/sizes";
import { blobId } from "../../git/objects";
import type { TreeEntry } from "../../git/status";
import { type Content, type Scratch, sameEntry } from "../../snapshots/content";
import { type DiskFile, FILE_MODE, LINK_MODE, rawEntryOf, readWhole } from "../../snapshots/disk";
import type { ConflictKind } from "./model";

/** Three versions as real files, in the same form, so that line-end conversion is no difference between them. */
export type Sides = Record<"base" | "saved" | "ours", DiskFile | undefined>;

/** `take` is one side as it is, or new content. */
export type Merged = { readonly take: "saved" | "ours" | Content; readonly conflict?: ConflictKind };

const LARGEST_MERGE = 16 * MEGABYTE;
/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1);

export async function mergeFile(scratch: Scratch, sides: Sides, labels: Record<keyof Sides, string>): Promise<Merged> {
  const entryOf = (file: DiskFile | undefined): Promise<TreeEntry | null> => rawEntryOf(scratch.repo, file);
  const [base, saved, ours] = [await entryOf(sides.base), await entryOf(sides.saved), await entryOf(sides.ours)];
  if (sameEntry(saved, ours) || sameEntry(saved, base)) return { take: "ours" };
  if (sameEntry(ours, base)) return { take: "saved" };
  if (!ours) return { take: "saved", conflict: "deleted-since" };
  if (!saved) return { take: "ours", conflict: "changed-since" };
  const mode = saved.mode === (base?.mode ?? FILE_MODE) ? ours.mode : saved.mode;
  const texts = [sides.ours, sides.base, sides.saved].map(readText);
  const [oursText = null, baseText = null, savedText = null] = texts;
  if (oursText === null || baseText === null || savedText === null) return { take: "ours", conflict: "unmergeable" };

  // An editor that changed every line end has not changed every line.
  const isUniform = texts.every((text) => !text?.includes("\r\n") || !/(?<!\r)\n/.test(text));
  const hasCrlf = (text: string): boolean => text.includes("\r\n");
  const wantsCrlf = isUniform && hasCrlf(hasCrlf(savedText) === hasCrlf(baseText) ? oursText : savedText);
  const files: string[] = [];
  for (const text of [oursText, baseText, savedText]) {
    const bytes = Buffer.from(isUniform ? text.replaceAll("\r\n", "\n") : text, "latin1");
    files.push((await scratch.writeBytes(bytes, FILE_MODE)).location);
  }
  const names = [labels.ours, labels.base, labels.saved].flatMap((label) => ["-L", label]);
  const { stdout, exitCode } = await scratch.repo.git.run(["merge-file", "--stdout", ...names, "--", ...files], {
    allowExit: CONFLICT_COUNTS,
  });
  const bytes = wantsCrlf ? Buffer.from(stdout.toString("latin1").replaceAll("\n", "\r\n"), "latin1") : stdout;
  const take: Content = { form: "merged", mode, id: blobId(scratch.repo, bytes), bytes };
  return exitCode === 0 ? { take } : { take, conflict: "marked" };
}

/** As Latin-1, which keeps every byte. Null for what cannot be merged line by line. */
function readText(file: DiskFile | undefined): string | null {
  if (!file) return "";
  if (file.mode === LINK_MODE || file.size > LARGEST_MERGE) return null;
  const bytes = readWhole(file);
  return bytes.includes(0) ? null : bytes.toString("latin1");
}
