import { CheckpointError } from "../../base/errors";
import { nameSome } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import type { UnsavedText } from "../../editors/model";
import { judgeOne } from "../../freshness/check";
import { type Project, requireRepository } from "../../project/project";
import { requireStaged } from "../../snapshots/blobs";
import { committed, raw, sameEntry, withScratch } from "../../snapshots/content";
import { lookAtPaths, rawEntryOf } from "../../snapshots/disk";
import { decideLeftOut, type LeftOut } from "../../snapshots/leave-out";
import { type Manifest, type SavedFile, stagedEntries } from "../../snapshots/manifest";
import { readUnsaved } from "../../snapshots/open";
import { readEntries } from "../../snapshots/saved-tree";
import { fileCandidates } from "../../snapshots/take";
import { type SaveRequest, type SaveResult, saveCheckpoint } from "../save/save";
import { applyPlan, type Progress } from "./apply";
import type { Plan } from "./model";
import { type GitState, readGitState, refuseDuringOperation, sameStaged, stagedAt } from "./present";
import { markPaused, pauseChange, sweepAfter } from "./run";
import { withoutSettingsFile } from "./settings-file";
import { type Steps, stepsFor } from "./steps";

export type Paused = SaveResult & {
  readonly plan: Plan;
  /** The unsaved text that is safely stored, so that its editors may be closed. */
  readonly stored: readonly UnsavedText[];
};

/** What a pause would clear, were it made now. */
export async function planPause(project: Project, signal?: AbortSignal): Promise<Plan> {
  const repo = requireRepository(project);
  refuseDuringOperation(repo);
  const present = await readGitState(repo, signal);
  const candidates = await fileCandidates(project, present);
  const reasons = decideLeftOut(project.settings, candidates);
  const held = candidates.flatMap((file) => {
    if (!reasons.has(file)) return [{ path: file.path, work: null }];
    return file.ignored ? [{ path: file.path }] : [];
  });
  const steps = await stepsToHead(project, present, held, signal);
  const leftAlone = [...reasons].map(([{ path }, reason]): LeftOut => ({ path, reason }));
  return withoutSettingsFile({ ...steps, leftAlone, cause: "pause", remarks: [], unsaved: [], closing: [] });
}

/** Saves, reads the snapshot back, and only then clears the tree of exactly what the snapshot holds. */
export async function pauseWork(project: Project, request: SaveRequest, progress: Progress = {}): Promise<Paused> {
  const repo = requireRepository(project);
  const { signal, onProgress } = progress;
  refuseDuringOperation(repo);
  onProgress?.("Saving");
  const { checkpoint, notices } = await saveCheckpoint(project, { ...request, paused: true, signal });
  try {
    onProgress?.("Verifying the snapshot");
    const { manifest } = await openSnapshot(project, checkpoint);
    const stored = await verify(project, manifest, signal);
    const planner = (): Promise<Plan> => planClearing(project, checkpoint, manifest, signal);
    const { plan } = await sweepAfter(project, await applyPlan(project, planner, progress));
    return { checkpoint: await judgeOne(project, checkpoint), notices, plan, stored };
  } catch (error) {
    // The work is still in the tree, so what remains is an ordinary checkpoint.
    if (!(error instanceof CheckpointError && error.code === "interrupted"))
      await markPaused(project, checkpoint, false);
    throw error;
  }
}

/** Every byte must come back out of git and match its id. */
async function verify(project: Project, { files, unsaved }: Manifest, signal?: AbortSignal): Promise<UnsavedText[]> {
  const repo = requireRepository(project);
  const wanted = files.flatMap(({ path, work }) => {
    const content = raw(work);
    return content ? [{ path, content }] : [];
  });
  await withScratch(repo, (scratch) => scratch.write(wanted), { signal });
  await requireStaged(
    repo,
    files.flatMap(({ staged }) => stagedEntries(staged)),
  );
  return readUnsaved(repo, unsaved);
}

async function planClearing(
  project: Project,
  checkpoint: Checkpoint,
  manifest: Manifest,
  signal?: AbortSignal,
): Promise<Plan> {
  const repo = requireRepository(project);
  refuseDuringOperation(repo);
  const present = await readGitState(repo, signal);
  const held = await stillAsSaved(project, present, manifest.files);
  const dirty = new Set(present.entries.map(({ path }) => path));
  const changed = manifest.files.filter((file) => !held.has(file) && dirty.has(file.path)).map(({ path }) => path);
  return withoutSettingsFile({
    ...(await stepsToHead(project, present, [...held], signal)),
    cause: `pause of ${checkpoint.id}`,
    remarks: changed.length > 0 ? [`Left alone as changed after the save: ${nameSome(changed, 10)}.`] : [],
    unsaved: [],
    closing: manifest.unsaved,
    pause: pauseChange(checkpoint, true),
  });
}

/** The saved files whose working and staged versions are exactly what is there now. */
export async function stillAsSaved(
  project: Project,
  present: GitState,
  files: readonly SavedFile[],
): Promise<Set<SavedFile>> {
  const repo = requireRepository(project);
  const look = lookAtPaths(
    repo.root,
    files.map(({ path }) => path),
  );
  const same = new Set<SavedFile>();
  for (const file of files) {
    const { path, work, staged = null } = file;
    if (!sameStaged(staged, stagedAt(present, path))) continue;
    if (work === undefined || sameEntry(work, await rawEntryOf(repo, look(path)))) same.add(file);
  }
  return same;
}

/** A file with no `work` keeps its bytes on disk. */
async function stepsToHead(
  project: Project,
  present: GitState,
  files: readonly SavedFile[],
  signal?: AbortSignal,
): Promise<Steps> {
  const repo = requireRepository(project);
  const head = await readEntries(
    repo,
    present.head,
    files.map(({ path }) => path),
  );
  const desired = files.map(({ path, work }) => ({
    path,
    work: work === undefined ? undefined : committed(present.head, head.get(path)),
    staged: head.get(path) ?? null,
  }));
  return withScratch(repo, (scratch) => stepsFor({ project, present, scratch, signal }, desired), { signal });
}
