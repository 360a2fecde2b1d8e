import { join } from "node:path";
import { lstatOrNull } from "../base/files/read";
import { pathspecFor } from "./objects";
import type { Repository } from "./repository";
import type { TreeEntry } from "./status";

/** Git matches every pathspec against every entry, so past a few it is quicker to list them all. */
const MOST_PATHSPECS = 48;

export type IndexEntry = TreeEntry & {
  /** Either flag makes `git status` blind to the file. */
  readonly assumedUnchanged: boolean;
  readonly skipsWorktree: boolean;
};

export type IndexListing = { readonly entries: Map<string, IndexEntry>; readonly isWhole: boolean };

/** The index: all of it, or at least the entries among `paths`. */
export async function readIndex(repo: Repository, paths?: readonly string[]): Promise<IndexListing> {
  const pathspec = paths && paths.length <= MOST_PATHSPECS ? pathspecFor(paths) : [];
  const output = await repo.git.text(["ls-files", "-z", "--stage", "-v", "--", ...pathspec]);
  const entries = new Map<string, IndexEntry>();
  for (const record of output.split("\0")) {
    const tab = record.indexOf("\t");
    if (tab === -1) continue;
    const tag = record.charAt(0);
    entries.set(record.slice(tab + 1), {
      mode: record.slice(2, 8),
      id: record.slice(9, tab - 2),
      assumedUnchanged: tag >= "a",
      skipsWorktree: tag === "S" || tag === "s",
    });
  }
  return { entries, isWhole: pathspec.length === 0 };
}

const flagged = new Map<string, { readonly stamp: string; readonly paths: Promise<string[]> }>();

/** The paths under assume-unchanged or skip-worktree. Git is asked once for each version of the index. */
export function listFlagged({ git, gitDir }: Repository): Promise<string[]> {
  const stats = lstatOrNull(join(gitDir, "index"));
  const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  const known = flagged.get(gitDir);
  if (known?.stamp === stamp) return known.paths;
  const paths = git
    .text(["ls-files", "-z", "-v", "--sparse"])
    .then((output) => Array.from(`\0${output}`.matchAll(/\0[a-zS] ([^\0]*[^\0/])(?=\0)/g), ([, path = ""]) => path));
  flagged.set(gitDir, { stamp, paths });
  paths.catch(() => flagged.delete(gitDir));
  return paths;
}
