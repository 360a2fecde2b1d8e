import { readFileSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { CheckpointError, errnoOf, writeFailure } from "../base/errors";
import { readTextOrNull } from "../base/files/read";
import { DAY } from "../base/text/time";
import type { Repository } from "../git/repository";
import { type Project, requireRepository } from "../project/project";
import {
  dropRefs,
  findSnapshotRef,
  listSnapshotRefs,
  placesOfNote,
  refName,
  type SnapshotRef,
  worktreeNameOf,
} from "../snapshots/refs";
import { type Relabelling, relabel } from "../snapshots/relabel";
import { newSnapshotId } from "../snapshots/take";
import type { Checkpoint } from "./model";

/** `superseded` is an earlier state of an agent session's rolling checkpoint, of which only so many are kept. */
export type TrashCause = "deleted" | "pruned" | "finished" | "updated" | "replaced" | "superseded";

/**
 * Moves notes, with their snapshots, to the trash, from which `putBack` takes them. The copy is stored before the note
 * goes, so a kill loses nothing. The number of processes does not grow with the checkpoints.
 */
export async function deleteCheckpoints(
  project: Project,
  checkpoints: readonly Checkpoint[],
  cause: TrashCause = "deleted",
): Promise<void> {
  if (checkpoints.length === 0) return;
  if (!project.repo) {
    throw new CheckpointError(
      project.whyNoRepo.code,
      `Nothing was deleted, because a deleted checkpoint is kept in git for a while. ${project.whyNoRepo.message}`,
      "Delete the note's file yourself if you will not want it back.",
    );
  }
  const { repo } = project;
  const refs = await listSnapshotRefs(repo);
  const saved = new Map(refs.filter(({ kind }) => kind === "saved").map((ref) => [ref.id, ref]));
  const doomed = checkpoints.flatMap((checkpoint) => {
    const note = readNoteBytes(checkpoint);
    return note ? [{ checkpoint, note, from: saved.get(checkpoint.note.state?.snapshot ?? "") ?? null }] : [];
  });
  await relabel(
    repo,
    doomed.map(({ checkpoint, note, from }) => {
      const worktree = checkpoint.inMainCheckout ? null : worktreeNameOf(repo);
      const label = { worktree, notePath: checkpoint.path, cause, noteTime: checkpoint.modifiedAt };
      // An automatic checkpoint is kept for its code, and must be able to make room for the next.
      return { ...toTrash(project, from, label), note, needsCopy: !checkpoint.automatic };
    }),
  );
  for (const { checkpoint, note } of doomed) {
    // What someone wrote into the note meanwhile is not in the copy, so that note stays.
    if (readNoteBytes(checkpoint)?.equals(note)) await removeNoteFile(checkpoint);
  }
  await dropRefs(
    repo,
    doomed.flatMap(({ from }) => (from && !hasItsNote(repo, from) ? [from] : [])),
  );
}

/** Keeps no copy, so it is for a note that has one already, or whose user has agreed to lose it. */
export async function removeNoteFile({ absolutePath, path }: Checkpoint): Promise<void> {
  await rm(absolutePath, { force: true }).catch((error: unknown) => {
    throw writeFailure(error, path);
  });
}

/** For a snapshot whose note is lost, or names another after an update. It stays recoverable with the note as it was. */
export async function trashSnapshot(project: Project, id: string, cause: TrashCause = "replaced"): Promise<void> {
  const repo = requireRepository(project);
  const ref = await findSnapshotRef(repo, id);
  if (ref?.kind !== "saved" || hasItsNote(repo, ref)) return;
  await relabel(repo, [toTrash(project, ref, { ...ref, cause, noteTime: ref.at })]);
  await dropRefs(repo, [ref]);
}

/** Whether the note that the ref was made for is in its place, in whichever worktree, and still names it. */
export function hasItsNote(repo: Repository, ref: SnapshotRef): boolean {
  return placesOfNote(repo, ref).some((file) => readTextOrNull(file)?.includes(ref.id));
}

function toTrash(
  project: Project,
  from: SnapshotRef | null,
  label: Pick<SnapshotRef, "worktree" | "notePath" | "cause" | "noteTime">,
): Relabelling {
  // Copies of a note share its snapshot's id, so each deletion gets a name of its own.
  const ref = `${refName("trash", from?.id ?? newSnapshotId())}-${newSnapshotId()}`;
  const at = project.now().getTime();
  return { from, ref, label: { ...label, at, until: promisedUntil(project, { ...label, at }) }, note: null };
}

/** How long today's settings keep it. Nothing is promised for the superseded, which go by their number. */
export function promisedUntil(
  { settings }: Project,
  { at, cause }: Pick<SnapshotRef, "at" | "cause">,
): number | undefined {
  return cause === "superseded" ? undefined : at + settings.recoverableDays * DAY;
}

/** For a copy of the note, which must be no easier to read than the note was. */
export function permissionsOf({ absolutePath }: Checkpoint): number | undefined {
  const stats = statSync(absolutePath, { throwIfNoEntry: false });
  return stats && stats.mode & 0o777;
}

function readNoteBytes({ absolutePath, path }: Checkpoint): Buffer | null {
  try {
    return readFileSync(absolutePath);
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return null;
    throw new CheckpointError("unreadable", `Cannot read ${path}, so it was not deleted.`, "Check its permissions.", {
      cause: error,
    });
  }
}
