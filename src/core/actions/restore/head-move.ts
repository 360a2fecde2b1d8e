import { CheckpointError } from "../../base/errors";
import { count, nameSome, shellWord, shortCommit, showPath } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import { deleteBranch, findBranch, type HeadPlace, switchTo } from "../../git/branches";
import { lookUpObjects } from "../../git/objects";
import { findUpstream, listRemotes, setUpstream, type Upstream } from "../../git/remotes";
import type { Repository } from "../../git/repository";
import type { Status } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import type { HeadSwitch, Manifest } from "../../snapshots/manifest";
import { readCommitChanges } from "../../snapshots/saved-tree";

type Head = Pick<Status, "head" | "branch">;

/** A hook could come from the very commits that have just arrived. */
export function withoutHooks(project: Project): Project {
  return project.repo ? { ...project, repo: { ...project.repo, git: project.repo.git.withoutHooks() } } : project;
}

/** How to get onto a received checkpoint's branch, with its commits. Null when HEAD is there already. */
export async function planSwitch(project: Project, checkpoint: Checkpoint, present: Head): Promise<HeadSwitch | null> {
  const repo = requireRepository(project);
  const received = checkpoint.note.state?.received;
  if (!received) {
    const hint = "Run git switch, and restore it there.";
    throw new CheckpointError(
      "not-received",
      `${checkpoint.id} was not received, so a restore does not switch for it.`,
      hint,
    );
  }
  const { base, branch } = (await openSnapshot(project, checkpoint)).manifest;
  if (base === null) return null;
  const from = { branch: present.branch, commit: present.head };
  if (branch === null) {
    const isHere = present.head !== null && (await countCommits(repo, base, present.head)) === 0;
    return isHere ? null : { from, to: { branch, commit: base }, tip: null, isFirst: true };
  }
  const tip = await tipOf(repo, branch);
  const isBehind = tip === null || (await countCommits(repo, base, tip)) > 0;
  if (isBehind && tip !== null && (await countCommits(repo, tip, base)) > 0) {
    const message = `${branch} here has diverged from the one that was sent, and is never forced.`;
    throw new CheckpointError(
      "diverged",
      message,
      `Open the work beside yours: checkpoint fork ${shellWord(checkpoint.id)}`,
    );
  }
  if (!isBehind && branch === present.branch) return null;
  await refuseOtherWorktree(repo, branch);
  return {
    from,
    to: { branch, commit: isBehind ? base : tip },
    tip: isBehind ? { branch, from: tip, to: base } : null,
    upstream: tip === null ? await upstreamFor(repo, branch, received.upstream) : undefined,
    isFirst: true,
  };
}

/** The remote may have got the branch since this clone last fetched, and then only receiving saw it there. */
async function upstreamFor(repo: Repository, branch: string, seen?: Upstream): Promise<Upstream | undefined> {
  return seen && (await listRemotes(repo)).includes(seen.remote) ? seen : findUpstream(repo, branch);
}

/** The way back, unless HEAD or the branch has moved on since. A branch that is merely returned to is taken as it is now. */
export async function planSwitchBack(repo: Repository, { move }: Manifest, present: Head): Promise<HeadSwitch | null> {
  if (!move || move.to.branch !== present.branch || move.to.commit !== present.head) return null;
  const back = reversed(move);
  const { tip } = back;
  if (tip && (await tipOf(repo, tip.branch)) !== tip.from) return null;
  const { branch } = move.from;
  if (branch !== null) await refuseOtherWorktree(repo, branch);
  const commit = branch === null || branch === tip?.branch ? null : await tipOf(repo, branch);
  return { ...back, to: { branch, commit: commit ?? move.from.commit } };
}

/** As git does, a switch takes uncommitted changes along and overwrites none. */
export async function refuseBlockedSwitch(
  repo: Repository,
  { from, to }: HeadSwitch,
  dirty: readonly string[],
): Promise<void> {
  const changed = new Set((await readCommitChanges(repo, from.commit, to.commit)).paths);
  const blocked = dirty.filter((path) => changed.has(path));
  if (blocked.length === 0) return;
  throw new CheckpointError(
    "switch-blocked",
    `Nothing was changed, because going to ${nameOf(to)} would overwrite your uncommitted changes to ${nameSome(blocked.map(showPath))}.`,
    "Commit them, or put them away with checkpoint pause, and try again.",
  );
}

export async function moveHead(repo: Repository, { to, tip, upstream }: HeadSwitch): Promise<void> {
  const quiet = { ...repo, git: repo.git.withoutHooks() };
  // Git makes an unborn branch only under a free name.
  if (to.commit === null && tip?.branch === to.branch) await switchTo(quiet, { branch: null, commit: tip.from });
  if (to.commit !== null) await switchTo(quiet, to);
  if (tip?.to === null) await deleteBranch(quiet, tip.branch);
  else if (tip && tip.branch !== to.branch)
    await quiet.git.run(["update-ref", `refs/heads/${tip.branch}`, tip.to, tip.from ?? ""]);
  if (to.commit === null) await switchTo(quiet, to);
  if (upstream && tip?.from === null) await setUpstream(quiet, tip.branch, upstream);
}

export function reversed({ from, to, tip, upstream, isFirst }: HeadSwitch): HeadSwitch {
  const back = tip && { branch: tip.branch, from: tip.to, to: tip.from };
  return { from: to, to: from, tip: back, upstream, isFirst: !isFirst };
}

export async function describeMove(repo: Repository, { from, to, tip, upstream }: HeadSwitch): Promise<string> {
  const goes = from.branch !== null && from.branch === to.branch ? [] : [`switches to ${nameOf(to)}`];
  const tracks = upstream && tip?.from === null ? `, tracking ${upstream.remote}/${tip.branch}` : "";
  const parts = !tip ? goes : [(await describeTip(repo, tip)) + tracks, ...goes];
  return `This ${parts.join(", and ")}.`;
}

async function describeTip(repo: Repository, { branch, from, to }: NonNullable<HeadSwitch["tip"]>): Promise<string> {
  if (to === null) return `removes the branch ${branch}`;
  if (from === null) return `creates the branch ${branch} at ${shortCommit(to)}`;
  const gained = await countCommits(repo, to, from);
  return gained > 0
    ? `fast-forwards ${branch} by ${count(gained, "commit")}`
    : `returns ${branch} to ${shortCommit(to)}`;
}

function nameOf({ branch, commit }: HeadPlace): string {
  return branch ?? `commit ${shortCommit(commit ?? "")}`;
}

async function tipOf(repo: Repository, branch: string): Promise<string | null> {
  return (await lookUpObjects(repo, [`refs/heads/${branch}`]))[0]?.id ?? null;
}

/** How many commits the first has that the second lacks. */
async function countCommits({ git }: Repository, of: string, notIn: string): Promise<number> {
  return Number(await git.text(["rev-list", "--count", of, `^${notIn}`, "--"]));
}

async function refuseOtherWorktree(repo: Repository, branch: string): Promise<void> {
  const worktree = (await findBranch(repo, branch))?.worktree;
  if (!worktree || worktree === repo.root) return;
  throw new CheckpointError(
    "switch-blocked",
    `${branch} is checked out in ${worktree}.`,
    "Work there, or switch that worktree to another branch.",
  );
}
