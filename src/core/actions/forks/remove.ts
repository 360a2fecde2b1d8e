import { rmdir } from "node:fs/promises";
import { dirname } from "node:path";
import { CheckpointError } from "../../base/errors";
import { nameSome } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { deleteBranch } from "../../git/branches";
import { WORKING_TREE_LOCK, withLock } from "../../git/lock";
import type { Repository } from "../../git/repository";
import { removeWorktree } from "../../git/worktrees";
import { type Project, requireRepository } from "../../project/project";
import { dropRefs, listSnapshotRefs, worktreeNameOf } from "../../snapshots/refs";
import { relabel } from "../../snapshots/relabel";
import { trashWork, unstorableIn } from "./discard";
import { findFork, openFork, reconnect } from "./find";
import { type Holdings, holdingsOf } from "./holdings";
import { defaultForkFolder, type Fork, withForksLocked } from "./marker";

export type ForkRemoval = Holdings & {
  readonly fork: Fork;
  /** The part of its work that the Trash cannot take, in words. */
  readonly unstorable: readonly string[];
};

export type RemovalOptions = {
  readonly withIgnored?: boolean;
  /** Its work goes to the Trash, instead of keeping the fork. */
  readonly discard?: boolean;
};

export async function planForkRemoval(project: Project, fork: Fork): Promise<ForkRemoval> {
  if (fork.root === project.root) {
    throw new CheckpointError(
      "fork-in-use",
      `${fork.branch} is the worktree that you are in.`,
      "Remove it from another one.",
    );
  }
  const holdings = await holdingsOf(project, fork);
  return { fork, ...holdings, unstorable: await unstorableIn(project, fork, holdings) };
}

/** Throws when the fork must be kept. */
export function requireRemovable(
  { fork, work, ignored, unstorable }: ForkRemoval,
  { withIgnored, discard }: RemovalOptions,
): void {
  if (work.length > 0 && !discard) {
    throw new CheckpointError(
      "fork-holds-work",
      `${fork.branch} is kept, because it holds ${nameSome(work)}.`,
      "To send that work to the Trash, add --discard. If you want it here, run checkpoint adopt first.",
    );
  }
  if (unstorable.length > 0) {
    throw new CheckpointError(
      "fork-holds-work",
      `${fork.branch} is kept, because the Trash cannot take ${nameSome(unstorable, unstorable.length)}.`,
      "Keep that elsewhere, or take it out of the fork, and try again.",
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

/** Removes its folder and branch, after one more look. Gives the checkpoints in the Trash that hold what it discarded. */
export function removeFork(project: Project, { root }: Fork, options: RemovalOptions = {}): Promise<Checkpoint[]> {
  return withForksLocked(requireRepository(project), () =>
    removeNow(project, reconnect(project, findFork(project, root)), options),
  );
}

async function removeNow(project: Project, fork: Fork, options: RemovalOptions): Promise<Checkpoint[]> {
  const repo = requireRepository(project);
  const there = fork.isGone ? null : openFork(project, fork);
  const remove = async (): Promise<Checkpoint[]> => {
    const removal = await planForkRemoval(project, fork);
    requireRemovable(removal, options);
    const discarded = removal.work.length > 0 ? await trashWork(project, fork, removal) : [];
    if (there) await deleteCheckpoints(there, removal.checkpoints);
    await removeWorktree(repo, fork.root, { evenIfLocked: fork.isUnfinished });
    return discarded;
  };
  const discarded = await (there ? withLock(requireRepository(there), WORKING_TREE_LOCK, remove) : remove());
  await deleteBranch(repo, fork.branch);
  await releaseName(repo, fork);
  if (dirname(fork.root) === defaultForkFolder(repo)) await rmdir(dirname(fork.root)).catch(() => {});
  return discarded;
}

/** A later worktree may get the same name. It must find nothing to undo, and must not take this one's Trash with it. */
async function releaseName(repo: Repository, { name }: Fork): Promise<void> {
  const refs = (await listSnapshotRefs(repo)).filter(({ worktree }) => worktree === name);
  await dropRefs(
    repo,
    refs.filter(({ kind }) => kind === "safety"),
  );
  const worktree = worktreeNameOf(repo);
  await relabel(
    repo,
    refs.flatMap((from) =>
      from.kind === "trash" ? [{ from, ref: from.name, label: { ...from, worktree }, note: null }] : [],
    ),
  );
}
