import { join } from "node:path";
import { filesIn } from "../../base/files/read";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { listWorktrees, type Worktree } from "../../git/worktrees";
import { type Project, requireRepository } from "../../project/project";
import { latestOn } from "../../select/rule";
import { projectAt, readForkMarker } from "./marker";

export type OtherWorktree = Worktree & {
  readonly isFork: boolean;
  /** The latest checkpoint of its branch: who saved there last, when, and the next step. */
  readonly latest: Checkpoint | null;
};

/** One process, and none in a repository that has no linked worktree. */
export async function describeOtherWorktrees(project: Project): Promise<OtherWorktree[]> {
  if (!project.repo || filesIn(join(project.repo.commonDir, "worktrees")).length === 0) return [];
  const others = (await listWorktrees(project.repo)).filter(({ root }) => root !== project.root);
  return others.map((worktree) => {
    const there = projectAt(project, worktree.root);
    const isFork = readForkMarker(requireRepository(there).gitDir) !== null;
    return { ...worktree, isFork, latest: latestOn(listCheckpoints(there), worktree.branch) };
  });
}
