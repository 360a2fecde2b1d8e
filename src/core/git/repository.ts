import { basename, dirname, join } from "node:path";
import { CheckpointError } from "../base/errors";
import { isHome } from "../base/files/home";
import { realPathOf } from "../base/files/paths";
import { entriesOf, readTextOrNull } from "../base/files/read";
import { Git } from "./gateway";
import type { GitRun } from "./run";

/** One worktree of a repository. Every path is absolute, with symlinks resolved. */
export type Repository = {
  readonly root: string;
  /** This worktree's own git folder: HEAD, the index, a rebase in progress. */
  readonly gitDir: string;
  /** The folder that all worktrees share: objects and refs. */
  readonly commonDir: string;
  /** The main checkout, which is `root` unless this is a linked worktree. */
  readonly mainRoot: string;
  readonly objectFormat: "sha1" | "sha256";
  readonly refFormat: "files" | "reftable";
  readonly git: Git;
};

export async function openRepository(folder: string, onRun?: (run: GitRun) => void): Promise<Repository> {
  const git = new Git(folder, onRun);
  const questions = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format"];
  // A git that knows no reftable repeats the last question.
  const answer = await git.text(["rev-parse", "--path-format=absolute", ...questions, "--show-ref-format"]);
  const [top = "", own = "", common = "", format, refs] = answer.split("\n");
  const [root, gitDir, commonDir] = [realPathOf(top), realPathOf(own), realPathOf(common)];
  if (isHome(root) && !isHome(folder) && (await git.text(["ls-files"])) === "") throw onlyHomeRepository();
  const isLinked = gitDir !== commonDir && basename(commonDir) === ".git";
  return {
    root,
    gitDir,
    commonDir,
    mainRoot: isLinked ? dirname(commonDir) : root,
    objectFormat: format === "sha256" ? "sha256" : "sha1",
    refFormat: refs === "reftable" ? "reftable" : "files",
    git: git.at(root),
  };
}

function onlyHomeRepository(): CheckpointError {
  return new CheckpointError(
    "no-repository",
    "This folder is not in a git repository, except your home folder's, which tracks nothing here.",
    "Run git init in the project's folder.",
  );
}

/** The environment for a question that needs no index, which in a large repository takes longer to load than to ask. */
export function withoutIndex({ gitDir }: Repository): Record<string, string> {
  return { GIT_INDEX_FILE: join(gitDir, "no-such-index") };
}

/** A rebase detaches HEAD, yet its user is still working on the branch. */
export function branchBeingRebased(repo: Repository): string | null {
  const name =
    readTextOrNull(join(repo.gitDir, "rebase-merge", "head-name")) ??
    readTextOrNull(join(repo.gitDir, "rebase-apply", "head-name"));
  return /^refs\/heads\/(.+)/.exec(name ?? "")?.[1] ?? null;
}

/** A partial clone lacks objects that it could fetch, and we never let it. */
export function isPartialClone(repo: Repository): boolean {
  return entriesOf(join(repo.commonDir, "objects", "pack")).some(({ name }) => name.endsWith(".promisor"));
}

/** The commits at which a shallow clone's history is cut off. */
export function shallowEdges(repo: Repository): Set<string> {
  return new Set(readTextOrNull(join(repo.commonDir, "shallow"))?.split("\n").filter(Boolean));
}
