import { join } from "node:path";
import { filesIn } from "../../base/files/read";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { listWorktrees, type Worktree } from "../../git/worktrees";
import type { Project } from "../../project/project";
import { latestOn } from "../../select/rule";
import { listForks } from "./find";
import { projectAt } from "./marker";

export type OtherWorktree = Worktree & {
  readonly isFork: boolean;
  /** The latest checkpoint of its branch: who saved there last, when, and the next step. */
  readonly latest: Checkpoint | null;
};

/** One process, and none in a repository that has no linked worktree. */
export async function describeOtherWorktrees(project: Project): Promise<OtherWorktree[]> {
  if (!project.repo || filesIn(join(project.repo.commonDir, "worktrees")).length === 0) return [];
  const [known, forks] = [await listWorktrees(project.repo), listForks(project)];
  // Git has lost track of a fork that moved with the repository.
  const moved = forks.filter(({ root, isMoved }) => isMoved && !known.some((worktree) => worktree.root === root));
  const all = [...known, ...moved.map(({ root, branch }) => ({ root, branch, head: null }))];
  return all
    .filter(({ root }) => root !== project.root)
    .map((worktree) => ({
      ...worktree,
      isFork: forks.some(({ root }) => root === worktree.root),
      latest: latestOn(listCheckpoints(projectAt(project, worktree.root)), worktree.branch),
    }));
}
