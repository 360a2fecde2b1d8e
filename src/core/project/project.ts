import { resolve } from "node:path";
import { CheckpointError, noFolder, type Problem } from "../base/errors";
import { realPathOf } from "../base/files/paths";
import { isFolder } from "../base/files/read";
import { openRepository, type Repository } from "../git/repository";
import type { GitRun } from "../git/run";
import { findWorktreeRoot } from "../git/worktree-root";
import { readSettings, type Settings } from "./settings";

/** What every use case starts from: one worktree, or a plain folder where git cannot be asked. */
export type Project = {
  readonly root: string;
  readonly settings: Settings;
  readonly settingsProblems: readonly Problem[];
  readonly now: () => Date;
} & (
  | { readonly repo: Repository; readonly whyNoRepo: null }
  | { readonly repo: null; readonly whyNoRepo: CheckpointError }
);

export type ProjectOptions = {
  /** False in an untrusted workspace, where a repository's configuration could make git run its code. */
  readonly mayRunGit?: boolean;
  readonly now?: () => Date;
  readonly onGitRun?: (run: GitRun) => void;
  /** The folder's repository, from a caller that has just opened it. */
  readonly repo?: Repository;
};

export async function openProject(folder: string, options: ProjectOptions = {}): Promise<Project> {
  const start = realPathOf(resolve(folder));
  if (!isFolder(start)) throw noFolder(folder);
  const now = options.now ?? ((): Date => new Date());
  try {
    if (options.mayRunGit === false) throw untrusted();
    const repo = options.repo ?? (await openRepository(start, options.onGitRun));
    const { settings, problems } = readSettings([repo.root, repo.mainRoot]);
    return { root: repo.root, settings, settingsProblems: problems, now, repo, whyNoRepo: null };
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    const root = (error.code !== "no-repository" && findWorktreeRoot(start)) || start;
    const { settings, problems } = readSettings([root]);
    return { root, settings, settingsProblems: problems, now, repo: null, whyNoRepo: error };
  }
}

/** The main checkout, which holds the private notes and the settings that a linked worktree falls back on. */
export function mainRootOf({ root, repo }: Pick<Project, "root" | "repo">): string {
  return repo?.mainRoot ?? root;
}

export function requireRepository(project: Project): Repository {
  if (!project.repo) throw project.whyNoRepo;
  return project.repo;
}

function untrusted(): CheckpointError {
  return new CheckpointError(
    "untrusted",
    "Git is not run in an untrusted workspace.",
    "Trust the workspace to check and save checkpoints.",
  );
}
