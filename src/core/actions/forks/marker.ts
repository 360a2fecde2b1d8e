import { join, resolve } from "node:path";
import { realPathOf } from "../../base/files/paths";
import { readTextOrNull } from "../../base/files/read";
import { parseObject } from "../../base/text/json";
import { withLock } from "../../git/lock";
import { isObjectId } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { FORK_MARKER } from "../../git/worktrees";
import { type Project, requireRepository } from "../../project/project";
import { readSettings } from "../../project/settings";

const UNFINISHED = "Checkpoint is making this fork: ";

export type ForkMarker = {
  readonly version: 1;
  /** The branch that was made for it. */
  readonly branch: string;
  /** The id of the snapshot that it began as, if there was one. */
  readonly snapshot: string | null;
  /** The commit that it began on. An earlier release recorded neither this nor `place`. */
  readonly base?: string;
  /** The way to it from the main checkout, by which it is found after both have moved. */
  readonly place?: string;
};

export type Fork = ForkMarker & {
  /** The worktree's name in git. */
  readonly name: string;
  readonly root: string;
  /** Its folder was deleted by hand, and git still lists it. */
  readonly isGone: boolean;
  /** It or the repository has moved, so git's links between them lead nowhere. */
  readonly isMoved: boolean;
  /** It is still being made, or whoever made it was killed. Its `snapshot` is then its source's. */
  readonly isUnfinished: boolean;
};

/** Beside the main checkout, where VS Code puts worktrees too, so that no search or build meets a second copy. */
export function defaultForkFolder(repo: Repository): string {
  return realPathOf(`${repo.mainRoot}.worktrees`);
}

/** Git stores the reason for a worktree's lock before all else, so this marks a fork from its first moment. */
export function unfinishedReason(marker: ForkMarker): string {
  return `${UNFINISHED}${JSON.stringify(marker)}`;
}

export function readForkMarker(gitDir: string): (ForkMarker & Pick<Fork, "isUnfinished">) | null {
  const reason = readTextOrNull(join(gitDir, "locked")) ?? "";
  const isUnfinished = reason.startsWith(UNFINISHED);
  const text = isUnfinished ? reason.slice(UNFINISHED.length) : readTextOrNull(join(gitDir, FORK_MARKER));
  const { version, branch, snapshot, base, place } = parseObject(text ?? "") ?? {};
  if (version !== 1 || typeof branch !== "string") return null;
  return {
    version,
    branch,
    snapshot: typeof snapshot === "string" ? snapshot : null,
    base: typeof base === "string" && isObjectId(base) ? base : undefined,
    place: typeof place === "string" ? place : undefined,
    isUnfinished,
  };
}

/** Forks are made and removed one call at a time, from whichever worktree. */
export function withForksLocked<T>(repo: Repository, run: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return withLock({ ...repo, gitDir: repo.commonDir }, "forks", run, signal);
}

/** Where the `.git` file in this folder leads. Null if there is no such file. */
export function gitDirNamedIn(root: string): string | null {
  const link = /^gitdir: (.+)/.exec(readTextOrNull(join(root, ".git")) ?? "")?.[1];
  return link ? realPathOf(resolve(root, link.trim())) : null;
}

/** Another worktree of the same repository, opened without starting git. */
export function projectAt(project: Project, root: string): Project {
  const repo = requireRepository(project);
  const gitDir = gitDirNamedIn(root) ?? repo.commonDir;
  const { settings, problems } = readSettings([root, repo.mainRoot]);
  const other = { ...repo, root, gitDir, git: repo.git.at(root) };
  return { root, settings, settingsProblems: problems, now: project.now, repo: other, whyNoRepo: null };
}
