import { CheckpointError } from "../../base/errors";
import { type IndexEntry, readIndex } from "../../git/index-entries";
import { describeOperation, howToAbort, readOperation } from "../../git/operation";
import type { Repository } from "../../git/repository";
import { readStatus, type Status, type TreeEntry } from "../../git/status";
import { sameEntry } from "../../snapshots/content";
import { isConflict, type Staged } from "../../snapshots/manifest";
import { stagedByStatus } from "../../snapshots/staged";

/** What git knows of the worktree now. */
export type GitState = Status & {
  readonly index: ReadonlyMap<string, IndexEntry>;
  /** For the paths that status lists. The index's own listing shows neither an intent to add nor a conflict. */
  readonly staged: ReadonlyMap<string, Staged>;
};

/** Changing files during a merge would let the next commit record that merge without its changes. */
export async function refuseDuringOperation(repo: Repository): Promise<void> {
  const operation = await readOperation(repo);
  if (!operation) return;
  throw new CheckpointError(
    "operation-in-progress",
    `${describeOperation(operation)}, so no file was changed.`,
    `Finish it, or run ${howToAbort(operation)}, and try again.`,
  );
}

export async function readGitState(repo: Repository, signal?: AbortSignal): Promise<GitState> {
  const [status, { entries: index }] = await Promise.all([readStatus(repo, signal), readIndex(repo)]);
  return { ...status, index, staged: await stagedByStatus(repo, status) };
}

export function stagedAt({ index, staged }: GitState, path: string): Staged {
  const [entry, special] = [index.get(path), staged.get(path)];
  if (special !== undefined && !isPlain(special)) return special;
  return entry ? { mode: entry.mode, id: entry.id } : null;
}

export function isPlain(staged: Staged | undefined): staged is TreeEntry | null {
  return staged !== undefined && staged !== "intended" && !isConflict(staged);
}

export function sameStaged(a: Staged, b: Staged): boolean {
  if (isConflict(a) && isConflict(b)) return a.every((entry, stage) => sameEntry(entry, b[stage]));
  return isPlain(a) && isPlain(b) ? sameEntry(a, b) : a === b;
}
