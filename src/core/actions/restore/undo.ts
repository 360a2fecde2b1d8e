import { CheckpointError } from "../../base/errors";
import { describeAge } from "../../base/text/time";
import { nameSome } from "../../base/text/words";
import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import { raw, sameEntry, withScratch } from "../../snapshots/content";
import type { Manifest } from "../../snapshots/manifest";
import { readSnapshot } from "../../snapshots/open";
import { listSnapshotRefs, type SnapshotRef, worktreeNameOf } from "../../snapshots/refs";
import { readEntries } from "../../snapshots/saved-tree";
import type { DesiredFile, Plan, Step } from "./model";
import { type GitState, readGitState, refuseDuringOperation } from "./present";
import { stepsFor } from "./steps";

/** This worktree's safety snapshots, newest first. */
export async function listUndoPoints(repo: Repository): Promise<SnapshotRef[]> {
  const refs = await listSnapshotRefs(repo);
  return refs.filter(({ kind, worktree }) => kind === "safety" && worktree === worktreeNameOf(repo));
}

/** Returns the paths of one operation, by default the last, to what they were before it. No other path is touched. */
export async function planUndo(project: Project, id?: string, signal?: AbortSignal): Promise<Plan> {
  const repo = requireRepository(project);
  refuseDuringOperation(repo);
  const ref = choosePoint(await listUndoPoints(repo), id);
  const { manifest } = await readSnapshot(repo, ref);
  const present = await readGitState(repo, signal);
  const hasMoved = manifest.base !== present.head;
  const paths = hasMoved ? manifest.files.map(({ path }) => path) : [];
  const [base, head] = [await readEntries(repo, manifest.base, paths), await readEntries(repo, present.head, paths)];
  const desired = manifest.files.map(
    ({ path, work, staged }): DesiredFile => ({
      path,
      tracked: true,
      work: work === undefined ? undefined : raw(work),
      // The old index entry of a file that has been committed since would stage that commit's reversal.
      staged: sameEntry(base.get(path), head.get(path)) ? staged : undefined,
    }),
  );
  const steps = await withScratch(repo, (scratch) => stepsFor({ project, present, scratch, signal }, desired), {
    signal,
  });
  const cause = ref.cause ?? "restore";
  const edited = editedSince(manifest, present, steps.steps);
  return {
    ...steps,
    cause: cause.startsWith(UNDO_OF) ? cause.slice(UNDO_OF.length) : `${UNDO_OF}${cause}`,
    remarks: [
      `This undoes the ${cause}, made ${describeAge(ref.at, project.now())}.`,
      ...(hasMoved ? ["HEAD has moved since. The commits stay, and these files go back to what they were."] : []),
      ...(edited.length > 0 ? [`This also takes back your later edits to ${nameSome(edited)}.`] : []),
    ],
    unsaved: manifest.unsaved,
    closing: [],
    pause: manifest.pause && { ...manifest.pause, paused: !manifest.pause.paused },
  };
}

/** The files about to be replaced that hold neither what the operation left nor what is committed. */
function editedSince({ files }: Manifest, present: GitState, steps: readonly Step[]): string[] {
  const left = new Map(files.map((file) => [file.path, file.left]));
  const dirty = new Set(present.entries.map(({ path }) => path));
  const isEdited = ({ path, work, workBefore }: Step): boolean =>
    work !== undefined &&
    workBefore !== null &&
    dirty.has(path) &&
    left.get(path) !== undefined &&
    left.get(path) !== workBefore.id;
  return steps.filter(isEdited).map(({ path }) => path);
}

const UNDO_OF = "undo of the ";

function choosePoint(points: readonly SnapshotRef[], id: string | undefined): SnapshotRef {
  const matches = id === undefined ? points.slice(0, 1) : points.filter((point) => point.id.startsWith(id));
  if (matches[0] && matches.length === 1) return matches[0];
  if (id === undefined)
    throw new CheckpointError("nothing-to-undo", "There is no restore or pause to undo in this worktree.");
  throw new CheckpointError(
    "no-such-undo",
    `"${id}" names ${matches.length === 0 ? "no" : "more than one"} safety snapshot.`,
    "Run checkpoint undo --list to see them.",
  );
}
