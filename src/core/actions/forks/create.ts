import { mkdir, readFile, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import { throwIfCancelled, writeFailure } from "../../base/errors";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { makeFolder, replaceFile } from "../../base/files/write";
import type { Checkpoint } from "../../checkpoints/model";
import { makeRoomForNote } from "../../checkpoints/put-back";
import { permissionsOf } from "../../checkpoints/trash";
import { createBranch } from "../../git/branches";
import { addLockedWorktree, FORK_MARKER, removeWorktree, unlockWorktree } from "../../git/worktrees";
import { isNotePath, PRIVATE_FOLDER } from "../../notes/locations";
import { reviseNote } from "../../notes/write/revise";
import { type Project, requireRepository } from "../../project/project";
import { readNoteCopies } from "../../snapshots/open";
import { dropRefs, refName, worktreeNameOf } from "../../snapshots/refs";
import { relabel } from "../../snapshots/relabel";
import { newSnapshotId } from "../../snapshots/take";
import { applyPlan, type Progress } from "../restore/apply";
import { planRestore } from "../restore/plan-restore";
import { listUndoPoints } from "../restore/safety";
import { blame, checkOutFork } from "./check-out";
import { copyIncluded } from "./included";
import { type ForkMarker, projectAt, unfinishedReason, withForksLocked } from "./marker";
import { type ForkPlan, type ForkSite, freeSites } from "./plan";

export type CreatedFork = ForkSite & { readonly notePath: string };

type Reversal = () => Promise<unknown>;

/** Makes all the forks or none: each thing that it creates is noted, and taken away again after a failure. */
export function createForks(project: Project, plan: ForkPlan, progress: Progress = {}): Promise<CreatedFork[]> {
  return withForksLocked(requireRepository(project), () => createAll(project, plan, progress), progress.signal);
}

async function createAll(project: Project, plan: ForkPlan, { signal, onProgress }: Progress): Promise<CreatedFork[]> {
  const repo = requireRepository(project);
  const reversals: Reversal[] = [];
  const forks: CreatedFork[] = [];
  try {
    const note = await readNote(project, plan);
    // Another fork may have taken the planned names meanwhile.
    for (const site of await freeSites(repo, plan.into, plan.checkpoint.title, plan.sites.length)) {
      throwIfCancelled(signal);
      onProgress?.(`Making ${site.branch}`);
      await addWorktree(project, plan, site, reversals, signal);
      const fork = requireRepository(projectAt(project, site.root));
      await checkOutFork(repo, fork, plan, signal);
      // Opened again, since only now does it have its settings file.
      forks.push({ ...site, notePath: await fill(projectAt(project, site.root), plan, site, note, reversals, signal) });
      await copyIncluded(fork, plan.included, signal);
      await unlockWorktree(repo, site.root);
    }
    return forks;
  } catch (error) {
    for (const reverse of reversals.reverse()) await reverse().catch(() => {});
    throw writeFailure(blame(error), plan.into);
  }
}

async function readNote(project: Project, { checkpoint, snapshot }: ForkPlan): Promise<Buffer> {
  const isLost = snapshot && !readTextOrNull(checkpoint.absolutePath)?.includes(snapshot.ref.id);
  const [copy] = isLost ? await readNoteCopies(requireRepository(project), [snapshot.ref]) : [];
  return copy ?? readFile(checkpoint.absolutePath);
}

async function addWorktree(
  project: Project,
  { base, snapshot }: ForkPlan,
  { root, branch }: ForkSite,
  reversals: Reversal[],
  signal?: AbortSignal,
): Promise<void> {
  const repo = requireRepository(project);
  const newFolders: string[] = [];
  for (let folder = dirname(root); !lstatOrNull(folder); folder = dirname(folder)) newFolders.unshift(folder);
  for (const folder of newFolders) if (await makeFolder(folder)) reversals.push(() => rmdir(folder));
  // Both fail if the name has been taken meanwhile, so a reversal never removes what is someone else's.
  await mkdir(root);
  reversals.push(() => rm(root, { recursive: true, force: true, maxRetries: 3 }));
  await createBranch(repo, branch, base);
  reversals.push(() => repo.git.run(["update-ref", "-d", `refs/heads/${branch}`, base]));
  reversals.push(() => removeWorktree(repo, root, { evenIfLocked: true }));
  const reason = unfinishedReason({ version: 1, branch, snapshot: snapshot?.ref.id ?? null });
  await addLockedWorktree(repo, { root, branch, reason }, signal);
}

/** Restores the snapshot there, and gives the fork a note and a snapshot of its own. Returns the note's path. */
async function fill(
  fork: Project,
  { checkpoint, snapshot, base }: ForkPlan,
  { branch }: ForkSite,
  note: Buffer,
  reversals: Reversal[],
  signal?: AbortSignal,
): Promise<string> {
  const repo = requireRepository(fork);
  const id = snapshot && newSnapshotId();
  const marker: ForkMarker = { version: 1, branch, snapshot: id, base, place: relative(repo.mainRoot, repo.root) };
  await writeFile(join(repo.gitDir, FORK_MARKER), `${JSON.stringify(marker)}\n`);
  if (snapshot) {
    // Keeping edits spares whatever a post-checkout hook has just made.
    await applyPlan(fork, () => planRestore(fork, checkpoint, { mode: "keep-edits", isFork: true }, signal), {
      signal,
    }).finally(async () => dropRefs(repo, await listUndoPoints(repo)));
  }
  const path = notePathIn(fork, checkpoint);
  const { state } = checkpoint.note;
  const own = state ? { ...state, snapshot: id ?? undefined, paused: undefined, automatic: undefined } : undefined;
  const { bytes } = reviseNote(note, checkpoint.path, { branch, state: own });
  await replaceFile(await makeRoomForNote(fork, path), bytes, permissionsOf(checkpoint) ?? snapshot?.ref.noteMode);
  if (snapshot && id) {
    const ref = refName("saved", id);
    reversals.push(() => dropRefs(repo, [{ name: ref }]));
    const label = { worktree: worktreeNameOf(repo), at: fork.now().getTime(), notePath: path, cause: null };
    await relabel(repo, [{ from: snapshot.ref, ref, label, note: bytes }]);
  }
  return path;
}

/** An automatic checkpoint is never the latest, and the private folder is the main checkout's. */
function notePathIn({ settings }: Project, { path, automatic }: Checkpoint): string {
  const isMovable = automatic || path.startsWith(`${PRIVATE_FOLDER}/`) || !isNotePath(settings, path);
  return isMovable ? `${settings.folder}/${posix.basename(path)}` : path;
}
