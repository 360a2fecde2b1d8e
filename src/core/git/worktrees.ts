import { realPathOf } from "../base/files/paths";
import type { Repository } from "./repository";

/** In a linked worktree's own git folder, it says that we made that worktree, and from which snapshot. */
export const FORK_MARKER = "checkpoint-fork.json";

export type Worktree = { readonly root: string; readonly branch: string | null; readonly head: string | null };

/** Every worktree that still exists, this one included, the main checkout first. */
export async function listWorktrees(repo: Repository): Promise<Worktree[]> {
  const output = await repo.git.porcelain((git) => git.raw("worktree", "list", "--porcelain", "-z"));
  return output.split("\0\0").flatMap((block) => {
    const lines = block.split("\0");
    const value = (key: string): string | null => lines.find((line) => line.startsWith(key))?.slice(key.length) ?? null;
    const folder = value("worktree ");
    if (folder === null || value("bare") !== null || value("prunable") !== null) return [];
    const head = value("HEAD ");
    return [
      { root: realPathOf(folder), branch: value("branch refs/heads/"), head: /^0*$/.test(head ?? "") ? null : head },
    ];
  });
}

/** Adds a worktree with no files yet, which stays locked, with this reason, until `unlockWorktree`. */
export async function addLockedWorktree(
  repo: Repository,
  { root, branch, reason }: { readonly root: string; readonly branch: string; readonly reason: string },
  signal?: AbortSignal,
): Promise<void> {
  await repo.git.porcelain(
    (git) => git.raw("worktree", "add", "--no-checkout", "--lock", "--reason", reason, "--", root, branch),
    {
      signal,
    },
  );
}

export async function unlockWorktree(repo: Repository, root: string): Promise<void> {
  await repo.git.porcelain((git) => git.raw("worktree", "unlock", "--", root));
}

/** Removes it with whatever it holds. */
export async function removeWorktree(repo: Repository, root: string, { evenIfLocked = false } = {}): Promise<void> {
  const force = evenIfLocked ? ["--force", "--force"] : ["--force"];
  await repo.git.porcelain((git) => git.raw("worktree", "remove", ...force, "--", root));
}
