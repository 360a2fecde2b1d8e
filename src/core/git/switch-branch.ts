import { CheckpointError } from "../base/errors";
import type { Repository } from "./repository";
import { listWorktrees } from "./worktrees";

/** A local branch. `worktree` is the root of the worktree that has it checked out. */
type BranchHome = { readonly branch: string; readonly worktree: string | null };

/** Null unless a local branch has exactly this name. The name is a note's, so git only lists, and we compare. */
export async function findBranch(repo: Repository, name: string): Promise<BranchHome | null> {
  if (name.startsWith("-")) return null;
  const refs = await repo.git.text(["for-each-ref", "--format=%(refname)", "refs/heads/"]);
  if (!refs.split("\n").includes(`refs/heads/${name}`)) return null;
  const worktree = (await listWorktrees(repo)).find(({ branch }) => branch === name);
  return { branch: name, worktree: worktree?.root ?? null };
}

/** Uncommitted changes come along. Where one of them, or an ignored file, would be overwritten, nothing changes. */
export async function switchBranch(repo: Repository, { branch }: BranchHome): Promise<void> {
  const { exitCode, stderr } = await repo.git.run(["switch", "--no-guess", "--no-overwrite-ignore", "--", branch], {
    allowExit: [1, 128],
    // The user's post-checkout hook inherits the environment.
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  // That hook's exit code becomes git's, although the switch is done.
  if (exitCode === 0 || /^Switched to branch/m.test(stderr)) return;
  const cause = new Error(stderr);
  if (/would be overwritten|would be removed/.test(stderr)) {
    throw new CheckpointError(
      "switch-blocked",
      `Cannot switch to ${branch}: that would overwrite uncommitted work.`,
      "Commit it, or put it away with Checkpoint: Pause Work, and resume again.",
      { cause },
    );
  }
  const reason = /^(?:fatal|error): (.*?)\.?$/m.exec(stderr)?.[1] ?? `git exited with ${exitCode}`;
  throw new CheckpointError("switch-failed", `Cannot switch to ${branch}: ${reason}.`, null, { cause });
}
