import { CheckpointError } from "../../base/errors";
import { nameSome } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import type { UnsavedText } from "../../editors/model";
import { judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { type Project, requireRepository } from "../../project/project";
import { requireStaged } from "../../snapshots/blobs";
import { committed, raw, sameEntry, withScratch } from "../../snapshots/content";
import { lookAtPaths, rawEntryOf } from "../../snapshots/disk";
import { decideLeftOut, type LeftOut } from "../../snapshots/leave-out";
import { type Manifest, type SavedFile, stagedEntries } from "../../snapshots/manifest";
import { readUnsaved } from "../../snapshots/open";
import { readEntries } from "../../snapshots/saved-tree";
import { fileCandidates } from "../../snapshots/take";
import { sortUnsaved } from "../../snapshots/unsaved";
import { type SaveRequest, type SaveResult, saveCheckpoint } from "../save/save";
import type { Progress } from "./apply";
import type { Plan } from "./model";
import { notesIn } from "./notes";
import { type Planning, unsavedNow, withPlanning } from "./planning";
import { type GitState, refuseDuringOperation, sameStaged, stagedAt } from "./present";
import { applyChange, markPaused, pauseChange } from "./run";
import { withoutSettingsFile } from "./settings-file";
import { planFiles } from "./steps";
import { withTexts } from "./texts";
import { withdrawSave } from "./withdraw";

export type Paused = SaveResult & { readonly plan: Plan };

export type PauseOptions = Progress & {
  /** Runs once the work is saved. If it fails, nothing is cleared. */
  readonly beforeClearing?: (saved: JudgedCheckpoint) => Promise<void>;
};

/** What a snapshot holds, and so what a pause may clear. A file with no `work` keeps its bytes on disk. */
type Held = { readonly files: readonly SavedFile[]; readonly texts: readonly UnsavedText[] };

/** What a pause would clear, were it made now. */
export function planPause(project: Project, signal?: AbortSignal): Promise<Plan> {
  return withPlanning(project, signal, async (planning) => {
    const candidates = await fileCandidates(project, planning.present);
    const reasons = decideLeftOut(project.settings, candidates);
    const files = candidates.flatMap((file) => {
      if (!reasons.has(file)) return [{ path: file.path, work: null }];
      return file.ignored ? [{ path: file.path }] : [];
    });
    const { held: texts, unheld } = await sortUnsaved(project, planning.present, unsavedNow(planning));
    const plan = await planClearing(planning, "pause", { files: files.filter(({ path }) => !unheld.has(path)), texts });
    const leftOut = [...[...reasons].map(([{ path }, reason]) => [path, reason] as const), ...unheld];
    return { ...plan, leftAlone: [...new Map(leftOut)].map(([path, reason]): LeftOut => ({ path, reason })) };
  });
}

/** Saves, reads the snapshot back, and only then clears the tree and the editors of exactly what the snapshot holds. */
export async function pauseWork(
  project: Project,
  request: SaveRequest,
  { beforeClearing, ...progress }: PauseOptions = {},
): Promise<Paused> {
  const repo = requireRepository(project);
  const { signal, onProgress } = progress;
  await refuseDuringOperation(repo);
  onProgress?.("Saving");
  const startedAt = project.now().getTime();
  let made: Checkpoint | undefined;
  try {
    const { checkpoint, notices } = await saveCheckpoint(project, { ...request, paused: true, signal });
    made = checkpoint;
    onProgress?.("Verifying the snapshot");
    const { manifest } = await openSnapshot(project, checkpoint);
    const held = { files: manifest.files, texts: await verify(project, manifest, signal) };
    await beforeClearing?.(checkpoint);
    const planner = (): Promise<Plan> =>
      withPlanning(project, signal, (now) => planSavedClearing(now, checkpoint, held));
    const { plan } = await applyChange(project, planner, progress);
    return { checkpoint: await judgeOne(project, checkpoint), notices, plan };
  } catch (error) {
    // Unless it stopped half-way, the work is still in the tree. After a failure the typed words are worth keeping.
    const code = error instanceof CheckpointError ? error.code : null;
    if (code === "cancelled") await withdrawSave(project, startedAt, made);
    else if (made && code !== "interrupted") await markPaused(project, made, false);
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

async function planSavedClearing(planning: Planning, checkpoint: Checkpoint, { files, texts }: Held): Promise<Plan> {
  const { project, present } = planning;
  const typed = new Set(unsavedNow(planning).flatMap((text) => (isAmong(texts, text) ? [] : [text.path])));
  const untyped = files.filter(({ path }) => !typed.has(path));
  const same = await stillAsSaved(project, present, untyped);
  const dirty = new Set(present.entries.map(({ path }) => path));
  const changed = files.filter((file) => !same.has(file) && dirty.has(file.path)).map(({ path }) => path);
  const plan = await planClearing(planning, `pause of ${checkpoint.id}`, { files: [...same], texts });
  const remarks = changed.length > 0 ? [`Left alone as changed after the save: ${nameSome(changed, 10)}.`] : [];
  return { ...plan, remarks: [...remarks, ...plan.remarks], pause: pauseChange(checkpoint, true) };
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

async function planClearing(planning: Planning, cause: string, { files, texts }: Held): Promise<Plan> {
  const { project, present, scratch } = planning;
  const isNote = notesIn(project, present);
  const isCleared = (text: UnsavedText): boolean => isAmong(texts, text) && (text.path === null || !isNote(text.path));
  const head = await readEntries(
    scratch.repo,
    present.head,
    files.map(({ path }) => path),
  );
  const desired = files
    .filter(({ path }) => !isNote(path))
    .map(({ path, work }) => ({
      path,
      work: work === undefined ? undefined : committed(present.head, head.get(path)),
      staged: head.get(path) ?? null,
    }));
  const plan = withoutSettingsFile(await planFiles(planning, cause, desired));
  return withTexts(planning, plan, { saved: [], replaces: isCleared });
}

function isAmong(texts: readonly UnsavedText[], { path, text }: UnsavedText): boolean {
  return texts.some((stored) => stored.path === path && stored.text === text);
}
