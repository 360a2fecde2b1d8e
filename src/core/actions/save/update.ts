import { readFileSync, statSync, utimesSync } from "node:fs";
import { CheckpointError, errnoOf, type Problem, writeFailure } from "../../base/errors";
import { replaceFile } from "../../base/files/write";
import { maskCredentials } from "../../base/secrets/credentials";
import { momentOf } from "../../base/text/time";
import { nameSome, oneLine } from "../../base/text/words";
import { checkpointOf, isOurs, isReadable, listCheckpoints } from "../../checkpoints/catalog";
import { type Item, itemsIn } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine } from "../../checkpoints/owner";
import { readUser } from "../../checkpoints/people";
import { holdsEdits } from "../../checkpoints/snapshot-of";
import { taskOf } from "../../checkpoints/task";
import { trashSnapshot } from "../../checkpoints/trash";
import { judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { atPresentPlaces } from "../../freshness/places/in-text";
import { missingWork } from "../../freshness/reasons";
import { waitForWorkingTree, withLock } from "../../git/lock";
import { checksIn, mergeChecks } from "../../notes/check-lines";
import { type Revision, WORD_LISTS } from "../../notes/model";
import { reviseNote } from "../../notes/write/revise";
import { type Project, requireRepository } from "../../project/project";
import { newSnapshotId, replaceNoteCopy, takeSnapshot } from "../../snapshots/take";
import { opaqueEditNotices } from "../../snapshots/unsaved";
import { placesNow, stepsOfTask } from "./inherit";
import { type ItemChanges, type ItemRevision, reviseItems } from "./items";
import { observe } from "./observe";
import { keepWordsOnFailure } from "./partial";
import { type SaveResult, snapshotFailed, type WriteRequest } from "./save";
import { expiryAfter, filesNamedIn, givenWords, missingFileNotices, validChecks } from "./user-input";

export type Revised = { readonly checkpoint: Checkpoint; readonly notices: readonly Problem[] };

/** What an update can replace instead of adding to. */
export const REPLACEABLE = [...WORD_LISTS, "checks"] as const;

export type UpdateRequest = WriteRequest &
  Pick<ItemChanges, "done"> & {
    /** The lists whose given items take the place of the old ones, also where none is given. */
    readonly replace?: readonly (typeof REPLACEABLE)[number][];
  };

/** Brings a checkpoint to the present. Every typed word stays, and old checks are marked with their commit. */
export async function updateCheckpoint(
  project: Project,
  old: JudgedCheckpoint,
  request: UpdateRequest = {},
): Promise<SaveResult> {
  await refuseUnlessUpdatable(project, old);
  const now = project.now();
  const pinned = request.pinned ?? (old.pinned && !request.expiresInDays);
  const keepsNever = old.note.expiresAt === "never" && request.expiresInDays === undefined;
  const expiresAt = expiryAfter(
    now,
    pinned || keepsNever ? 0 : (request.expiresInDays ?? project.settings.expiresInDays),
  );
  const added = validChecks(project, request.checks);
  const words = givenWords(request.words);
  const changes = { ...request, words, replace: request.replace?.filter((list) => list !== "checks") };
  // A misspelt item is refused at once, as other bad input is.
  if (request.done?.length) reviseItems(taskEndingIn(project, old), changes);
  return keepWordsOnFailure(project, request, async () => {
    // Without git, new words would stand beside the old commit and lose their snapshot.
    if (old.note.state?.fingerprints) requireRepository(project);
    const { signal, editors = null, files = [] } = request;
    if (project.repo && !request.status) await waitForWorkingTree(project.repo, signal);
    const named = [...files, ...filesNamedIn(project, words), ...(await placesNow(project, old))];
    const moved = words.next ? undefined : await movedLines(project, old);
    const {
      status,
      observed,
      state: seen,
    } = await observe(project, { named, editors, status: request.status, signal, session: request.session });
    const id = status && (request.snapshot ?? project.settings.snapshots) ? newSnapshotId() : undefined;
    const isUnowned = isOurs(old) && !old.note.state?.owner && isMine(old);
    const user = isUnowned && project.repo ? await readUser(project.repo) : null;

    return exclusively(project, async () => {
      const { bytes: before, checkpoint: current } = reread(old);
      const { omittedFiles: _outdated, paused: _over, scaffold, ...kept } = current.note.state ?? {};
      const { emptied, ...items } = await reviseItemsOf(project, current, changes);
      const replacesChecks = request.replace?.includes("checks");
      const checks = mergeChecks(replacesChecks ? [] : checksIn(current.note), added);
      const revise = (snapshot: string | undefined): ReturnType<typeof reviseNote> =>
        reviseNote(before, old.path, {
          title: request.title?.trim() || (scaffold && current.title),
          createdAt: momentOf(now),
          expiresAt: current.note.expiresAt === null && request.expiresInDays === undefined ? undefined : expiresAt,
          author: request.author ?? undefined,
          ...items,
          moved,
          checks: replacesChecks || added.length > 0 ? checks : undefined,
          observed,
          markChecks: { commit: old.basis.baseInferred ? null : old.basis.baseCommit },
          state: {
            ...kept,
            ...seen,
            snapshot,
            emptied,
            owner: kept.owner ?? user ?? undefined,
            savedAt: isOurs(current) ? now.getTime() : undefined,
            pinned: pinned || expiresAt === "never" ? pinned : undefined,
            session: request.session ?? kept.session,
          },
        });
      let revised = revise(id);
      const notices = [...revised.notices, ...missingFileNotices(project, files), ...keptStepNotices(old, items)];
      let replaced = kept.snapshot;
      if (id !== undefined && status) {
        const [note, unsaved] = [{ path: old.path, bytes: revised.bytes }, editors?.unsaved ?? []];
        try {
          notices.push(...(await takeSnapshot(project, { id, status, unsaved, note, signal })).notices);
          notices.push(...opaqueEditNotices(editors));
        } catch (error) {
          if (signal?.aborted) throw error;
          [revised, replaced] = [revise(undefined), undefined];
          notices.push(snapshotFailed(error));
        }
      }
      const checkpoint = await overwrite(old, before, revised.bytes);
      if (replaced !== undefined && project.repo) {
        await trashSnapshot(project, replaced, "updated");
        notices.push(...lostWorkNotices(project, old));
      }
      return { checkpoint: await judgeOne(project, checkpoint, status), notices };
    });
  });
}

export async function renameCheckpoint(project: Project, checkpoint: Checkpoint, title: string): Promise<Revised> {
  if (title.trim() === "") throw new CheckpointError("bad-title", "A title cannot be empty.", "Type a few words.");
  return reviseCheckpoint(project, checkpoint, ({ note: { state } }) => ({
    title: title.trim(),
    // Unlike a title that is typed into a scaffold, this one leaves it in its task.
    state: state?.scaffold && { ...state, scaffold: { title: oneLine(maskCredentials(title)) } },
  }));
}

/** Ticks an item off. Unlike an update it vouches for nothing else, so the note keeps its date and its verdict. */
export function closeItem(
  project: Project,
  checkpoint: Checkpoint,
  item: Pick<Item, "kind" | "text">,
): Promise<Revised> {
  return changeItems(project, checkpoint, { words: {}, done: [item] });
}

/** Records what the work waits for, or with no text that it waits no more. It too keeps the date and the verdict. */
export function setBlocker(project: Project, checkpoint: Checkpoint, blocked: string): Promise<Revised> {
  return changeItems(project, checkpoint, { words: {}, blocked });
}

function changeItems(project: Project, checkpoint: Checkpoint, changes: ItemChanges): Promise<Revised> {
  return reviseCheckpoint(project, checkpoint, async (current) => {
    const { emptied, ...revision } = await reviseItemsOf(project, current, changes);
    const { state } = current.note;
    return { ...revision, state: state ? { ...state, emptied } : undefined };
  });
}

/** Steps that come into the note from an earlier one counted their lines in that one's code. */
async function reviseItemsOf(project: Project, checkpoint: Checkpoint, changes: ItemChanges): Promise<ItemRevision> {
  const task = taskEndingIn(project, checkpoint);
  const revision = reviseItems(task, changes);
  const { next } = revision.words;
  if (!next || changes.words.next) return revision;
  const [then, now] = [itemsIn(task, "next").map(({ text }) => text), await stepsOfTask(project, task)];
  return { ...revision, words: { ...revision.words, next: next.map((step) => now[then.indexOf(step)] ?? step) } };
}

function taskEndingIn(project: Project, last: Checkpoint): [Checkpoint, ...Checkpoint[]] {
  return last.note.state?.continues === undefined ? [last] : [last, ...taskOf(listCheckpoints(project), last).slice(1)];
}

/** A pinned checkpoint never expires and is never pruned. Unpinning starts its time afresh. */
export function pinCheckpoint(project: Project, checkpoint: Checkpoint, pinned: boolean): Promise<Revised> {
  const expiresAt = expiryAfter(project.now(), pinned ? 0 : project.settings.expiresInDays);
  return reviseCheckpoint(project, checkpoint, ({ note }) => ({
    expiresAt: note.expiresAt === null ? undefined : expiresAt,
    state: { ...note.state, pinned },
  }));
}

/** Changes a note in place, and its snapshot's copy with it. `revisionOf` gets the note as it is on disk now. */
export function reviseCheckpoint(
  project: Project,
  checkpoint: Checkpoint,
  revisionOf: (current: Checkpoint) => Revision | Promise<Revision>,
): Promise<Revised> {
  return exclusively(project, async () => {
    const { bytes: before, checkpoint: current } = reread(checkpoint);
    const { bytes, notices } = reviseNote(before, checkpoint.path, await revisionOf(current));
    // The file's time dates a note that has no date or commit. It moves by just enough for a listing to notice.
    const revised = await overwrite(checkpoint, before, bytes, statSync(checkpoint.absolutePath).mtimeMs + 2);
    const id = revised.note.state?.snapshot;
    if (id !== undefined) await replaceNoteCopy(project, id, { path: checkpoint.path, bytes });
    return { checkpoint: revised, notices };
  });
}

export async function refuseUnlessUpdatable(project: Project, checkpoint: JudgedCheckpoint): Promise<void> {
  const { id, freshness } = checkpoint;
  const refuse = (why: string, hint: string): never => {
    throw new CheckpointError("cannot-update", `${id} ${why}.`, hint);
  };
  if (checkpoint.automatic) refuse("is an automatic checkpoint", "Save a new checkpoint instead.");
  if (freshness.verdict === "elsewhere") {
    refuse(`belongs to ${checkpoint.branch}`, "Switch to that branch first, or save a new checkpoint here.");
  }
  if (checkpoint.paused && (await holdsEdits(project, checkpoint))) {
    refuse(
      "is paused, and an update would replace the work in its snapshot",
      "Restore its snapshot first. To go on without some of that work, save a new checkpoint.",
    );
  }
}

function keptStepNotices(
  { freshness, note }: JudgedCheckpoint,
  { words, closed, dropped }: Omit<ItemRevision, "emptied">,
): Problem[] {
  const isAddressed = words.next !== undefined || [...closed, ...dropped].some(({ list }) => list === "next");
  const isInDoubt = freshness.verdict !== "fresh" && note.words.next.length > 0 && !isAddressed;
  const message = "The next step is kept as it was. If it no longer holds, update again and give the next step.";
  return isInDoubt ? [{ code: "next-step-kept", message }] : [];
}

function lostWorkNotices({ settings }: Project, old: JudgedCheckpoint): Problem[] {
  const missing = missingWork(old.freshness);
  const message = `The snapshot before this one held edits to ${nameSome(missing)} that are not here. It stays recoverable for ${settings.recoverableDays} days.`;
  return missing.length > 0 ? [{ code: "work-missing", message }] : [];
}

/** The note's lines that name a `path:line` which is now elsewhere, each with what it would say today. */
async function movedLines(project: Project, checkpoint: JudgedCheckpoint): Promise<Map<string, string>> {
  const lines = checkpoint.note.body.split("\n").filter((line) => /[:#]L?\d|\blines? \d/i.test(line));
  const now = await atPresentPlaces(project, checkpoint, lines);
  return new Map(lines.flatMap((line, at) => (now[at] === line ? [] : [[line, now[at] ?? line]])));
}

/** Two writers of one note would each drop the other's words. */
function exclusively<T>({ repo }: Project, work: () => Promise<T>): Promise<T> {
  return repo ? withLock(repo, "notes", work) : work();
}

function reread(known: Checkpoint): { bytes: Buffer; checkpoint: Checkpoint } {
  const cannot = (): CheckpointError =>
    new CheckpointError(
      "unreadable",
      `${known.path} cannot be read as a note, so it was left alone.`,
      "Open it as text.",
    );
  if (!isReadable(known)) throw cannot();
  try {
    const bytes = readFileSync(known.absolutePath);
    return { bytes, checkpoint: checkpointOf(known, bytes, known.id) };
  } catch (error) {
    if (errnoOf(error) !== "ENOENT") throw cannot();
    throw new CheckpointError("not-found", `${known.path} is no longer there.`, "Put it back with checkpoint recover.");
  }
}

async function overwrite(known: Checkpoint, before: Buffer, bytes: Buffer, modifiedAt?: number): Promise<Checkpoint> {
  // People and other tools take no lock.
  if (!reread(known).bytes.equals(before)) {
    throw new CheckpointError("changed-meanwhile", `${known.path} was just changed by someone else.`, "Try again.");
  }
  await replaceFile(known.absolutePath, bytes).catch((error: unknown) => {
    throw writeFailure(error, known.path);
  });
  if (modifiedAt !== undefined) utimesSync(known.absolutePath, new Date(), modifiedAt / 1000);
  return checkpointOf(
    { ...known, size: bytes.length, modifiedAt: statSync(known.absolutePath).mtimeMs },
    bytes,
    known.id,
  );
}
