import { join } from "node:path";
import { CheckpointError } from "../../base/errors";
import type { JudgedCheckpoint } from "../../freshness/model";
import { blobId, lookUpObjects } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import type { Content } from "../../snapshots/content";
import { lookAt, readWhole } from "../../snapshots/disk";
import { readSnapshot } from "../../snapshots/open";
import { findSnapshotRef } from "../../snapshots/refs";
import { commitAsTree } from "../../snapshots/saved-tree";
import { type CompareRequest, type Comparison, compareSides, type Side, sideOf, sideOfNow } from "../compare/compare";
import { openFork } from "./find";
import type { Fork } from "./marker";

/** With `root`, its uncommitted files are on disk there, and git may not have them. */
export type ForkSide = Side & { readonly root?: string };

type Limits = Pick<CompareRequest, "paths" | "signal">;

/** What a fork has changed since it was made, committed or not. */
export async function compareFork(project: Project, fork: Fork, limits: Limits = {}): Promise<Comparison> {
  const { start, now } = await sidesOfFork(project, fork, limits.signal);
  return compareForkSides(project, start, now, limits);
}

/** Two forks as they are now, or a fork and a checkpoint. */
export async function compareForks(
  project: Project,
  from: Fork | JudgedCheckpoint,
  to: Fork | JudgedCheckpoint,
  limits: Limits = {},
): Promise<Comparison> {
  const side = async (each: Fork | JudgedCheckpoint): Promise<ForkSide> =>
    "isGone" in each ? (await sidesOfFork(project, each, limits.signal)).now : sideOf(project, each);
  return compareForkSides(project, await side(from), await side(to), limits);
}

export async function sidesOfFork(
  project: Project,
  fork: Fork,
  signal?: AbortSignal,
): Promise<{ start: Side; now: ForkSide }> {
  if (fork.isUnfinished) {
    throw new CheckpointError(
      "fork-unfinished",
      `${fork.branch} is not a whole fork yet.`,
      "Wait for it, or remove it if its making was cut off.",
    );
  }
  const repo = requireRepository(project);
  const [head] = await lookUpObjects(repo, [`worktrees/${fork.name}/HEAD`]);
  const start = await startOf(repo, fork, head?.id ?? null);
  if (!fork.isGone)
    return { start, now: { ...(await sideOfNow(openFork(project, fork), start, { signal })), root: fork.root } };
  const message = `The folder of ${fork.branch} is gone, so only its commits count.`;
  const now = head?.id === start.base ? start : commitSide(head?.id ?? null);
  return { start, now: { ...now, notices: [{ code: "fork-gone", message }] } };
}

export async function compareForkSides(
  project: Project,
  before: ForkSide,
  after: ForkSide,
  limits: Limits = {},
): Promise<Comparison> {
  const repo = requireRepository(project);
  const load = ({ root }: ForkSide, path: string, content: Content | null): Content | null => {
    if (root === undefined || content?.form !== "raw") return content;
    const file = lookAt(join(root, path));
    if (file.kind !== "file") return null;
    const bytes = readWhole(file);
    return { form: "merged", mode: file.mode, permissions: file.permissions, id: blobId(repo, bytes), bytes };
  };
  const comparison = await compareSides(project, before, after, limits);
  const differences = comparison.differences.map((difference) => ({
    ...difference,
    before: load(before, difference.path, difference.before),
    after: load(after, difference.path, difference.after),
  }));
  return { ...comparison, differences, withNow: false };
}

async function startOf(repo: Repository, fork: Fork, head: string | null): Promise<Side> {
  const ref = await findSnapshotRef(repo, fork.snapshot ?? undefined);
  if (ref) {
    const { base, files } = (await readSnapshot(repo, ref)).manifest;
    // What the snapshot left out never reached the fork, which began with the committed version.
    return { ...commitSide(base), files };
  }
  const message = `The snapshot that ${fork.branch} began as is gone, so its edits count as the fork's.`;
  const base = fork.base ?? (head && (await commonAncestor(repo, head)));
  return { ...commitSide(base), notices: fork.snapshot === null ? [] : [{ code: "no-snapshot", message }] };
}

export function commitSide(commit: string | null): Side {
  return { ...commitAsTree(commit), unsaved: [], typed: [], notices: [] };
}

/** Where this worktree's history and that commit's part. The commit itself if they share nothing. */
export async function commonAncestor({ git }: Repository, commit: string): Promise<string> {
  return (await git.text(["merge-base", "HEAD", commit], { allowExit: [1, 128] })).trim() || commit;
}
