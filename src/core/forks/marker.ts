import { join, resolve } from "node:path";
import { realPathOf } from "../files/paths";
import { readTextOrNull } from "../files/read";
import type { Repository } from "../git/repository";
import { type Project, requireRepository } from "../project";
import { readSettings } from "../settings/settings";
import { parseObject } from "../snapshots/manifest";

/** In a linked worktree's own git folder, it says that we made that worktree. */
export const FORK_MARKER = "checkpoint-fork.json";

export type ForkMarker = {
  readonly version: 1;
  /** The branch that was made for it. */
  readonly branch: string;
  /** The id of the snapshot that it began as, if there was one. */
  readonly snapshot: string | null;
};

export type Fork = ForkMarker & {
  /** The worktree's name in git. */
  readonly name: string;
  readonly root: string;
  /** Its folder was deleted by hand, and git still lists it. */
  readonly isGone: boolean;
};

/** Beside the main checkout, where VS Code puts worktrees too, so that no search or build meets a second copy. */
export function defaultForkFolder(repo: Repository): string {
  return realPathOf(`${repo.mainRoot}.worktrees`);
}

export function readForkMarker(gitDir: string): ForkMarker | null {
  const { version, branch, snapshot } = parseObject(readTextOrNull(join(gitDir, FORK_MARKER)) ?? "") ?? {};
  if (version !== 1 || typeof branch !== "string") return null;
  return { version, branch, snapshot: typeof snapshot === "string" ? snapshot : null };
}

/** Another worktree of the same repository, opened without starting git. */
export function projectAt(project: Project, root: string): Project {
  const repo = requireRepository(project);
  const link = /^gitdir: (.+)/.exec(readTextOrNull(join(root, ".git")) ?? "")?.[1];
  const gitDir = link ? realPathOf(resolve(root, link.trim())) : repo.commonDir;
  const { settings, problems } = readSettings([root, repo.mainRoot]);
  const other = { ...repo, root, gitDir, git: repo.git.at(root) };
  return { root, settings, settingsProblems: problems, now: project.now, repo: other, whyNoRepo: null };
}
