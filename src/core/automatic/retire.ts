import { rm } from "node:fs/promises";
import { listCheckpoints } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import { readTextOrNull } from "../files/read";
import { unmergedBranches } from "../git/branches";
import { readTree } from "../git/objects";
import type { Status } from "../git/status";
import { automaticPastLimits } from "../history/retention";
import { sweepStore } from "../history/sweep";
import type { Fingerprint } from "../notes/model";
import { type Project, requireRepository } from "../project";
import { readNoteCopies } from "../snapshots/open";
import { dropRefs, listSnapshotRefs, pickSnapshotRef, type SnapshotRef } from "../snapshots/refs";
import { deleteCheckpoints } from "../snapshots/trash";

const SAVE_TAKES = 5000;

export async function overdueAutomatic(project: Project, all: readonly Checkpoint[]): Promise<Checkpoint[]> {
  const branches = await unmergedBranches(requireRepository(project), null);
  return automaticPastLimits(all, { settings: project.settings, now: project.now(), branches });
}

/**
 * Applies the limits. A checkpoint whose work has gone on, in the tree or in commits, simply goes. One that may hold
 * the last copy of something goes to the trash, where it can be put back.
 */
export async function retireAutomatic(project: Project, status: Status, saved: Checkpoint): Promise<void> {
  const repo = requireRepository(project);
  // It is the newest whatever the clock says.
  const all = [saved, ...listCheckpoints(project).filter(({ absolutePath }) => absolutePath !== saved.absolutePath)];
  const [overdue, refs] = await Promise.all([overdueAutomatic(project, all), listSnapshotRefs(repo)]);
  const superseded = await supersededAmong(project, await untouchedAmong(project, overdue, refs), status);
  await deleteCheckpoints(
    project,
    overdue.filter((checkpoint) => !superseded.has(checkpoint)),
  );
  // The note goes first: a ref without its note is still whole, and a later sweep finds it.
  for (const { absolutePath } of superseded) await rm(absolutePath, { force: true });
  const paths = new Map(Array.from(superseded, ({ note, path }) => [note.state?.snapshot, path]));
  const dropped = refs.filter(({ kind, id, notePath }) => kind === "saved" && paths.get(id) === notePath);
  await dropRefs(repo, dropped);
  await sweepStore(
    project,
    refs.filter((ref) => !dropped.includes(ref)),
  );
}

/** Leaves out the notes that someone has typed in. Only one that was written after its save needs comparing. */
async function untouchedAmong(
  project: Project,
  checkpoints: readonly Checkpoint[],
  refs: readonly SnapshotRef[],
): Promise<Checkpoint[]> {
  const untouched = checkpoints.filter(({ modifiedAt, instant }) => Math.abs(modifiedAt - instant) < SAVE_TAKES);
  const doubtful = checkpoints.flatMap((checkpoint) => {
    const ref = untouched.includes(checkpoint) ? null : pickSnapshotRef(refs, checkpoint.note.state?.snapshot);
    return ref ? [{ checkpoint, ref }] : [];
  });
  const copies = await readNoteCopies(
    requireRepository(project),
    doubtful.map(({ ref }) => ref),
  );
  const asStored = doubtful.filter(
    ({ checkpoint }, index) => readTextOrNull(checkpoint.absolutePath) === copies[index]?.toString(),
  );
  return [...untouched, ...asStored.map(({ checkpoint }) => checkpoint)];
}

async function supersededAmong(
  project: Project,
  checkpoints: readonly Checkpoint[],
  status: Status,
): Promise<Set<Checkpoint>> {
  const editsOf = ({ note }: Checkpoint): Fingerprint[] =>
    (note.state?.fingerprints ?? []).filter(({ recorded, base }) => recorded !== base && recorded !== null);
  const changed = new Set(status.entries.map(({ path }) => path));
  const settled = checkpoints.flatMap(editsOf).flatMap(({ path }) => (changed.has(path) ? [] : [path]));
  const head = status.head === null ? null : await readTree(requireRepository(project), status.head, settled);
  const wentOn = ({ path, base }: Fingerprint): boolean => changed.has(path) || (head?.get(path)?.id ?? null) !== base;
  return new Set(
    checkpoints.filter((checkpoint) => {
      const { fingerprints, omittedFiles } = checkpoint.note.state ?? {};
      return fingerprints !== undefined && !omittedFiles && editsOf(checkpoint).every(wentOn);
    }),
  );
}
