import type { Problem } from "../../base/errors";
import { NO_WORDS, type Revision, type SavedState, type Words } from "../model";
import {
  findStateComment,
  generatedDigests,
  isFromNewerVersion,
  renderStateComment,
  splitStateComment,
} from "../state-comment";
import { Cleaner } from "./clean";
import { fitState, lengthNotices, requireRoom } from "./fit";
import { describeBranch, gitStateOf } from "./generated";
import { textsOf } from "./lay-out";
import { markChecks } from "./mark-checks";
import { NoteText } from "./note-text";
import { reviseChecks } from "./revise-checks";
import {
  reviseAuthor,
  reviseBranch,
  reviseCommit,
  reviseCreatedAt,
  reviseExpiry,
  reviseTitle,
  setField,
} from "./revise-facts";
import { afterOwnEdit, reviseGenerated } from "./revise-generated";
import { moveSteps, retireItem, reviseWords } from "./revise-words";

type RevisedNote = { readonly bytes: Buffer; readonly notices: readonly Problem[] };

const NEWER_STATE: Problem = {
  code: "state-newer",
  message: "A newer version of Checkpoint saved this note's state, so only its text was changed.",
};

/** Changes what the revision names, in anyone's note. Every typed word, the encoding and the line ends stay. */
export function reviseNote(bytes: Uint8Array, path: string, revision: Revision): RevisedNote {
  const note = new NoteText(bytes, path);
  const original = note.text;
  const comment = findStateComment(original);
  const oldState = splitStateComment(original).state;
  const cleaner = new Cleaner();
  const digests = generatedDigests(comment);
  const generated = reviseText(note, revision, cleaner, digests, oldState?.savedAt !== undefined);
  const checks = revision.checks && cleaner.checks(revision.checks);
  if (checks) reviseChecks(note, checks);

  const isNewer = comment !== null && isFromNewerVersion(comment);
  const asked = checks ? { ...(revision.state ?? oldState), checks: checks[0] && checks } : revision.state;
  const state = isNewer ? null : asked ? cleaner.state(asked) : generated && oldState;
  const write = (fitted: SavedState): Buffer => {
    putStateComment(note, renderStateComment(fitted, { replaced: comment, generated }));
    return note.encode();
  };
  if (comment && !findStateComment(note.text)) putStateComment(note, original.slice(comment.start, comment.end));
  const result = state ? fitState(state, write) : { bytes: note.encode(), notices: [] };
  requireRoom(result.bytes);
  return {
    bytes: result.bytes,
    notices: [
      ...cleaner.notices,
      ...result.notices,
      ...note.encodingNotices(result.bytes),
      ...(isNewer && asked ? [NEWER_STATE] : []),
      ...(revision.words ? lengthNotices(note.analysis.format, splitStateComment(note.text).body) : []),
    ],
  };
}

/** Gives the digests of the generated lines, where those changed. */
function reviseText(
  note: NoteText,
  revision: Revision,
  cleaner: Cleaner,
  digests: ReadonlySet<string>,
  isOurs: boolean,
): string[] | undefined {
  const title = cleaner.line(revision.title ?? "", "the title");
  const author = cleaner.line(revision.author ?? "", "the author's name");
  const branch = cleaner.branch(revision.branch ?? "");
  const observed = revision.observed && cleaner.observations(revision.observed);
  const words = cleaner.words(revision.words ?? {});

  for (const item of revision.closed ?? []) retireItem(note, item, true);
  for (const item of revision.dropped ?? []) retireItem(note, item, false);
  if (revision.moved?.size) moveSteps(note, revision.moved);
  if (revision.markChecks) markChecks(note, revision.markChecks.commit);
  for (const field of Object.keys(NO_WORDS) as (keyof Words)[]) {
    if (revision.words?.[field] !== undefined) reviseWords(note, field, textsOf(words, field));
  }
  if (title) reviseTitle(note, title);
  if (revision.createdAt) reviseCreatedAt(note, revision.createdAt);
  if (revision.expiresAt) reviseExpiry(note, revision.expiresAt);
  if (author) reviseAuthor(note, author, isOurs);
  const generated = observed && reviseGenerated(note, observed, digests);
  if (observed?.inRepository) {
    reviseBranch(note, describeBranch(observed), false);
    reviseCommit(note, observed.baseCommit);
    if (note.analysis.outline.parts.some(({ name }) => name === "git_state")) {
      setField(note, "git_state", gitStateOf(observed));
    }
  }
  if (!branch) return generated;
  const line = note.analysis.facts.branch?.at?.line ?? -1;
  const before = note.line(line);
  reviseBranch(note, branch, true);
  return digests.size === 0 ? generated : afterOwnEdit(note, new Set(generated ?? digests), before, note.line(line));
}

/** In the place of the one that is there, or else at the end. */
function putStateComment(note: NoteText, comment: string): void {
  const { text } = note;
  const old = findStateComment(text);
  if (!old) {
    const lines = text.split("\n");
    const end = lines.at(-1) === "" ? lines.length - 1 : lines.length;
    note.insertApart(end, end === lines.length ? [comment, ""] : [comment]);
    return;
  }
  const above = text.slice(0, old.start).split("\n");
  const first = above.length - 1;
  const further = text.slice(old.start, old.end).split("\n").slice(1);
  const [after] = text.slice(old.end).split("\n", 1);
  note.setLine(first, `${above.at(-1)}${comment}${after}`);
  note.remove(further.map((_, offset) => first + 1 + offset));
}
