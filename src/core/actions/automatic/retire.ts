import { readTextOrNull } from "../../base/files/read";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { unmergedBranches } from "../../git/branches";
import { readTree } from "../../git/objects";
import type { Status } from "../../git/status";
import type { Fingerprint } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { automaticPastLimits, isSameSession } from "../../retention/limits";
import { knowsItsLimits, sweepStore } from "../../retention/sweep";
import { readNoteCopies } from "../../snapshots/open";

const SAVE_TAKES = 5000;

export async function overdueAutomatic(project: Project, all: readonly Checkpoint[]): Promise<Checkpoint[]> {
  const branches = await unmergedBranches(requireRepository(project), null);
  const settings = knowsItsLimits(project)
    ? project.settings
    : { keepAutomatic: Infinity, keepAutomaticDays: Infinity };
  return automaticPastLimits(all, { settings, now: project.now(), branches });
}

/**
 * Moves whatever is past its limits to the trash. A session replaces its checkpoint at every turn, so the trash keeps
 * only so many of those, unless one may hold the last copy of a file or of something typed.
 */
export async function retireAutomatic(project: Project, status: Status, saved: Checkpoint): Promise<void> {
  // It is the newest whatever the clock says.
  const all = [saved, ...listCheckpoints(project).filter(({ absolutePath }) => absolutePath !== saved.absolutePath)];
  const overdue = await overdueAutomatic(project, all);
  const earlierTurns = overdue.filter((checkpoint) => isSameSession(checkpoint, saved));
  const superseded = await supersededAmong(project, await untouchedAmong(project, earlierTurns), status);
  const others = overdue.filter((checkpoint) => !superseded.includes(checkpoint));
  await deleteCheckpoints(project, superseded, "superseded");
  await deleteCheckpoints(project, others, "replaced");
  await sweepStore(project);
}

/** Leaves out the notes that someone has typed in. Only one that was written after its save needs comparing. */
async function untouchedAmong(project: Project, checkpoints: readonly Checkpoint[]): Promise<Checkpoint[]> {
  const repo = requireRepository(project);
  const untouched = checkpoints.filter(({ modifiedAt, instant }) => Math.abs(modifiedAt - instant) < SAVE_TAKES);
  for (const checkpoint of checkpoints.filter((each) => !untouched.includes(each))) {
    const ref = await snapshotRefOf(project, checkpoint);
    const [copy] = ref ? await readNoteCopies(repo, [ref]) : [];
    if (readTextOrNull(checkpoint.absolutePath) === copy?.toString()) untouched.push(checkpoint);
  }
  return untouched;
}

/** Those whose every edit has gone on, in the tree or in commits. */
async function supersededAmong(
  project: Project,
  checkpoints: readonly Checkpoint[],
  status: Status,
): Promise<Checkpoint[]> {
  const editsOf = ({ note }: Checkpoint): Fingerprint[] =>
    (note.state?.fingerprints ?? []).filter(({ recorded, base }) => recorded !== base && recorded !== null);
  const changed = new Set(status.entries.map(({ path }) => path));
  const settled = checkpoints.flatMap(editsOf).flatMap(({ path }) => (changed.has(path) ? [] : [path]));
  const head = status.head === null ? null : await readTree(requireRepository(project), status.head, settled);
  const wentOn = ({ path, base }: Fingerprint): boolean => changed.has(path) || (head?.get(path)?.id ?? null) !== base;
  return checkpoints.filter((checkpoint) => {
    const { fingerprints, omittedFiles } = checkpoint.note.state ?? {};
    return fingerprints !== undefined && !omittedFiles && editsOf(checkpoint).every(wentOn);
  });
}
