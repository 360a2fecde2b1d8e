import { CheckpointError } from "../base/errors";
import { GitFailure } from "./failures";
import type { Repository } from "./repository";
import { listWorktrees } from "./worktrees";

/** The local branches that are not ancestors of this commit; all of them when there is no commit. */
export async function unmergedBranches(repo: Repository, head: string | null): Promise<Set<string>> {
  const filter = head === null ? [] : [`--no-merged=${head}`];
  const names = await repo.git.text(["for-each-ref", "--format=%(refname:lstrip=2)", ...filter, "refs/heads/"]);
  return new Set(names.split("\n").filter(Boolean));
}

export async function listBranches(repo: Repository): Promise<string[]> {
  const names = await repo.git.porcelain((git) => git.raw("branch", "--list", "--no-column", "--format=%(refname)"));
  // A detached HEAD has a line too.
  return names.split("\n").flatMap((name) => /^refs\/heads\/(.+)/.exec(name)?.[1] ?? []);
}

/** A local branch. `worktree` is the root of the worktree that has it checked out. */
type BranchHome = { readonly branch: string; readonly worktree: string | null };

/** Null unless a local branch has exactly this name. The name is a note's, so git only lists, and we compare. */
export async function findBranch(repo: Repository, name: string): Promise<BranchHome | null> {
  if (name.startsWith("-") || !(await listBranches(repo)).includes(name)) return null;
  const worktree = (await listWorktrees(repo)).find(({ branch }) => branch === name);
  return { branch: name, worktree: worktree?.root ?? null };
}

/** Fails if the name is taken. */
export async function createBranch(repo: Repository, name: string, commit: string): Promise<void> {
  await repo.git.porcelain((git) => git.branch(["--no-track", "--", name, commit]));
}

/** Leaves one that is gone, or that a worktree has checked out. */
export async function deleteBranch(repo: Repository, name: string): Promise<void> {
  await repo.git.porcelain((git) => git.raw("branch", "--delete", "--force", "--", name), { allowExit: [1] });
}

export function switchBranch(repo: Repository, { branch }: BranchHome): Promise<void> {
  return switchWith(repo, branch, ["--", branch]);
}

/** Where HEAD stands. It is detached with no branch, and before the first commit with no commit. */
export type HeadPlace = { readonly branch: string | null; readonly commit: string | null };

/** The branch is made at that commit, or moved there. */
export function switchTo(repo: Repository, { branch, commit }: HeadPlace): Promise<void> {
  if (commit === null) return switchWith(repo, `${branch}`, [`--orphan=${branch}`]);
  const how = branch === null ? ["--detach"] : ["--no-track", `--force-create=${branch}`];
  return switchWith(repo, branch ?? commit, [...how, "--no-recurse-submodules", commit]);
}

/** Uncommitted changes come along. Where one of them, or an ignored file, would be overwritten, nothing changes. */
async function switchWith(repo: Repository, branch: string, args: readonly string[]): Promise<void> {
  try {
    await repo.git.porcelain((git) => git.raw("switch", "--no-guess", "--no-overwrite-ignore", ...args));
  } catch (cause) {
    if (!(cause instanceof GitFailure)) throw cause;
    // The exit code of the user's post-checkout hook becomes git's, although the switch is done.
    if (/^Switched to branch/m.test(cause.stderr)) return;
    if (/would be overwritten|would be removed/.test(cause.stderr)) {
      throw new CheckpointError(
        "switch-blocked",
        `Cannot switch to ${branch}: that would overwrite uncommitted work.`,
        "Commit it, or put it away with Checkpoint: Pause Work, and resume again.",
        { cause },
      );
    }
    const reason = /^(?:fatal|error): (.*?)\.?$/m.exec(cause.stderr)?.[1] ?? "git gave no reason";
    throw new CheckpointError("switch-failed", `Cannot switch to ${branch}: ${reason}.`, null, { cause });
  }
}

export async function isBranchName({ git }: Repository, name: string): Promise<boolean> {
  if (/^-|\0|^(?:HEAD|@)$/.test(name)) return false;
  return (await git.run(["check-ref-format", `refs/heads/${name}`], { allowExit: [1] })).exitCode === 0;
}
