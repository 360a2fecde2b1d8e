import { rmdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CheckpointError } from "../../base/errors";
import { realPathOf } from "../../base/files/paths";
import { filesIn, lstatOrNull, readTextOrNull } from "../../base/files/read";
import { nameSome } from "../../base/text/words";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { deleteBranch } from "../../git/branches";
import { WORKING_TREE_LOCK, withLock } from "../../git/lock";
import { removeWorktree } from "../../git/worktrees";
import { type Project, requireRepository } from "../../project/project";
import { dropRefs, listSnapshotRefs } from "../../snapshots/refs";
import { type Holdings, holdingsOf } from "./holdings";
import { defaultForkFolder, type Fork, projectAt, readForkMarker, withForksLocked } from "./marker";

export type ForkRemoval = Holdings & { readonly fork: Fork };

/** The worktrees that we made, also those whose folder has been deleted. Starts no process. */
export function listForks(project: Project): Fork[] {
  return filesIn(join(requireRepository(project).commonDir, "worktrees")).flatMap((gitDir) => {
    const [marker, link] = [readForkMarker(gitDir), readTextOrNull(join(gitDir, "gitdir"))?.trim()];
    if (!marker || !link) return [];
    const root = realPathOf(dirname(resolve(gitDir, link)));
    return [{ ...marker, name: basename(gitDir), root, isGone: !lstatOrNull(root) }];
  });
}

/** `query` is a fork's branch, its folder's name, or a path to it from `folder`. */
export function findFork(project: Project, query: string, folder = project.root): Fork {
  const forks = listForks(project);
  const path = realPathOf(resolve(folder, query));
  const fork =
    forks.find(({ root }) => root === path) ??
    forks.find(({ root, branch }) => [branch, basename(root)].includes(query));
  if (fork) return fork;
  const hint =
    forks.length > 0
      ? `The forks are ${nameSome(
          forks.map(({ branch }) => branch),
          8,
        )}.`
      : "This repository has none.";
  throw new CheckpointError("not-found", `"${query}" is not a fork that Checkpoint made.`, hint);
}

export async function planForkRemoval(project: Project, fork: Fork): Promise<ForkRemoval> {
  if (fork.root === project.root) {
    throw new CheckpointError(
      "fork-in-use",
      `${fork.branch} is the worktree that you are in.`,
      "Remove it from another one.",
    );
  }
  return { fork, ...(await holdingsOf(project, fork)) };
}

/** Throws when the fork must be kept. */
export function requireRemovable({ fork, work, ignored }: ForkRemoval, withIgnored: boolean): void {
  if (work.length > 0) {
    throw new CheckpointError(
      "fork-holds-work",
      `${fork.branch} is kept, because it holds ${nameSome(work)}.`,
      "Merge that work elsewhere, or discard it there, and try again.",
    );
  }
  if (ignored.length > 0 && !withIgnored) {
    throw new CheckpointError(
      "fork-holds-ignored",
      `${fork.branch} is kept, because it holds ignored files: ${nameSome(ignored, 8)}.`,
      "No snapshot holds those. To delete them with it, add --with-ignored.",
    );
  }
}

/** Removes its folder and branch, after one more look. Its checkpoints stay recoverable. */
export function removeFork(project: Project, { root }: Fork, { withIgnored = false } = {}): Promise<void> {
  return withForksLocked(requireRepository(project), () => removeNow(project, findFork(project, root), withIgnored));
}

async function removeNow(project: Project, fork: Fork, withIgnored: boolean): Promise<void> {
  const repo = requireRepository(project);
  const there = fork.isGone ? null : projectAt(project, fork.root);
  const remove = async (): Promise<void> => {
    const removal = await planForkRemoval(project, fork);
    requireRemovable(removal, withIgnored);
    if (there) await deleteCheckpoints(there, removal.checkpoints);
    await removeWorktree(repo, fork.root, { evenIfLocked: fork.isUnfinished });
  };
  await (there ? withLock(requireRepository(there), WORKING_TREE_LOCK, remove) : remove());
  await deleteBranch(repo, fork.branch);
  // A later worktree may get the same name, and must not find something to undo.
  const refs = await listSnapshotRefs(repo);
  await dropRefs(
    repo,
    refs.filter(({ kind, worktree }) => kind === "safety" && worktree === fork.name),
  );
  if (dirname(fork.root) === defaultForkFolder(repo)) await rmdir(dirname(fork.root)).catch(() => {});
}
