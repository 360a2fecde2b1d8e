import { posix } from "node:path";
import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import type { LineSpan } from "../../editors/model";
import { KnownPaths, resolveMentions } from "../../notes/mentions";
import type { FileMention, Fingerprint } from "../../notes/model";
import { mentionsInLine } from "../../notes/read/file-mentions";
import { spansNamedBy } from "../../notes/read/line-numbers";
import type { Lines } from "./in-play";
import { distinctSpans, spansOf, visibleLines } from "./record";

/** The lines that the save recorded, and any more that the note's text names. Null where some may have been lost. */
export function linesInPlay(checkpoint: Checkpoint, file: Fingerprint): Lines | null {
  const { editors, automatic } = checkpoint.note.state ?? {};
  if (automatic?.carried) return file.lines ? { named: file.lines, visible: file.visible ?? [] } : null;
  // A note of an earlier release has only each file's first line, and its editors.
  const recorded = file.lines ?? spansOf([{ line: file.line ?? null }]);
  const visible = file.lines ? file.visible : editors && visibleLines(editors, file.path);
  const isCursor = ([first]: LineSpan): boolean =>
    !file.lines && Boolean(visible?.some(([top, bottom]) => top <= first && first <= bottom));
  return {
    named: distinctSpans([...recorded.filter((span) => !isCursor(span)), ...namedInText(checkpoint, file, recorded)]),
    visible: visible ?? [],
  };
}

/** Fingerprints that say all of that by themselves, for an automatic checkpoint that carries this one's words. */
export function withLinesInPlay(checkpoint: Checkpoint, files: readonly Fingerprint[]): Fingerprint[] {
  return files.map((file) => {
    const lines = linesInPlay(checkpoint, file);
    return lines ? { ...file, lines: lines.named, ...(lines.visible.length > 0 && { visible: lines.visible }) } : file;
  });
}

function namedInText(checkpoint: Checkpoint, { path, line }: Fingerprint, recorded: readonly LineSpan[]): LineSpan[] {
  const { note } = checkpoint;
  // The lines of a file that another tool's note only names were read from its text already.
  if (!note.state?.fingerprints?.some((each) => each.path === path)) return [];
  const [known, text] = [new KnownPaths([path]), note.body.split("\n")];
  const spansIn = (mentions: readonly FileMention[], lineOf: (mention: FileMention) => string): LineSpan[] =>
    resolveMentions(mentions, known, checkpoint.path)
      .flatMap(({ mention }) => spansNamedBy(mention, lineOf(mention)))
      // The list of files repeats the first line or the cursor.
      .filter(([first, last]) => first !== line || last !== line)
      .filter(([first, last]) => !recorded.some((span) => span[0] === first && span[1] === last));
  // Parsing the whole note is what a long list cannot afford, and ours seldom name more than was recorded.
  const name = posix.basename(path);
  const mayNameMore = (each: string): boolean =>
    each.includes(name) &&
    /\d/.test(each.replaceAll(`${path}:${line}\``, "").replaceAll(path, "")) &&
    spansIn(mentionsInLine(each), () => each).length > 0;
  if (isOurs(checkpoint) && !text.some(mayNameMore)) return [];
  return spansIn(note.mentions, ({ at }) => text[at.line - 1] ?? "");
}
