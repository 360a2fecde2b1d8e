import { CheckpointError } from "../errors";
import { operationInProgress, type Repository } from "../git/repository";
import { readStatus, type Status, type TreeEntry } from "../git/status";
import { sameEntry } from "../snapshots/content";
import { isConflict, type Staged } from "../snapshots/manifest";
import { stagedIn } from "../snapshots/take";

export type IndexEntry = {
  readonly staged: Staged;
  /** Under either flag, status says nothing of the file on disk. */
  readonly assumeUnchanged: boolean;
  readonly skipWorktree: boolean;
};

/** What git knows of the worktree now. */
export type Present = Status & { readonly index: ReadonlyMap<string, IndexEntry> };

/** Changing files during a merge would let the next commit record that merge without its changes. */
export function refuseDuringOperation(repo: Repository): void {
  const operation = operationInProgress(repo);
  if (!operation) return;
  throw new CheckpointError(
    "operation-in-progress",
    `A ${operation} is in progress, so no file was changed.`,
    `Finish it, or run git ${operation} --abort, and try again.`,
  );
}

export async function readPresent(repo: Repository, signal?: AbortSignal): Promise<Present> {
  const [status, index] = await Promise.all([readStatus(repo, signal), readIndex(repo, signal)]);
  for (const entry of status.entries) {
    const listed = index.get(entry.path);
    // The listing shows neither an intent to add nor the three stages as one.
    if (listed && (entry.conflict || entry.code === " A"))
      index.set(entry.path, { ...listed, staged: stagedIn(entry) });
  }
  return { ...status, index };
}

export async function readIndex(repo: Repository, signal?: AbortSignal): Promise<Map<string, IndexEntry>> {
  const index = new Map<string, IndexEntry>();
  for (const record of (await repo.git.text(["ls-files", "--stage", "-v", "-z"], { signal })).split("\0")) {
    const tab = record.indexOf("\t");
    if (tab === -1) continue;
    const [tag = "", mode = "", id = ""] = record.slice(0, tab).split(" ");
    const flags = { assumeUnchanged: tag !== tag.toUpperCase(), skipWorktree: tag.toUpperCase() === "S" };
    index.set(record.slice(tab + 1), { staged: { mode, id }, ...flags });
  }
  return index;
}

export function stagedAt({ index }: Present, path: string): Staged {
  return index.get(path)?.staged ?? null;
}

export function isPlain(staged: Staged | undefined): staged is TreeEntry | null {
  return staged !== undefined && staged !== "intended" && !isConflict(staged);
}

export function sameStaged(a: Staged, b: Staged): boolean {
  if (isConflict(a) && isConflict(b)) return a.every((entry, stage) => sameEntry(entry, b[stage]));
  return isPlain(a) && isPlain(b) ? sameEntry(a, b) : a === b;
}
