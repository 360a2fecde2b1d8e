import { realPathOf } from "../base/files/paths";
import type { Repository } from "./repository";

export type Worktree = { readonly root: string; readonly branch: string | null; readonly head: string | null };

/** Every worktree that still exists, this one included, the main checkout first. */
export async function listWorktrees(repo: Repository): Promise<Worktree[]> {
  const output = await repo.git.text(["worktree", "list", "--porcelain", "-z"]);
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
