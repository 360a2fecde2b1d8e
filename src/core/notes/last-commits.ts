import { lstatOrNull } from "../base/files/read";
import { findLastChanges, type LoggedCommit, readLog } from "../git/log";
import { type Repository, shallowEdges } from "../git/repository";
import type { Status } from "../git/status";
import type { Loaded } from "./load";
import type { NoteFile } from "./model";

type Kept = { readonly key: string; readonly commits: Map<string, LoggedCommit | null> };

// A note's age and its base both rest on this, and it changes only with HEAD.
const lastRead = new WeakMap<Repository, Kept>();

/** The commit that last changed each of these tracked paths, with all else that it changed. Two processes at most. */
export async function lastCommitsTouching(
  repo: Repository,
  head: string,
  paths: readonly string[],
): Promise<Map<string, LoggedCommit>> {
  if (paths.length === 0) return new Map();
  const key = [head, ...shallowEdges(repo)].join();
  const earlier = lastRead.get(repo);
  const kept: Kept = earlier?.key === key ? earlier : { key, commits: new Map() };
  lastRead.set(repo, kept);
  const wanted = new Set(paths.filter((path) => !kept.commits.has(path)));
  if (wanted.size > 0) {
    // A clone with no trees cannot say.
    for (const commit of await readLastChanges(repo, head, [...wanted]).catch(() => [])) {
      for (const { path } of commit.changes) if (wanted.delete(path)) kept.commits.set(path, commit);
    }
    for (const path of wanted) kept.commits.set(path, null);
  }
  return new Map(
    paths.flatMap((path) => {
      const commit = kept.commits.get(path);
      return commit ? [[path, commit]] : [];
    }),
  );
}

async function readLastChanges(repo: Repository, head: string, paths: readonly string[]): Promise<LoggedCommit[]> {
  const options = ["--raw", "--no-renames"];
  if (paths.length === 1) return readLog(repo, [head], [...options, "--full-diff", "--max-count=1"], paths);
  const commits = await findLastChanges(repo, head, paths);
  return commits.length > 0 ? readLog(repo, commits, [...options, "--no-walk=unsorted"]) : [];
}

/** When each of these notes was last committed, by its absolute path, unless its words have changed since. */
export async function commitTimesOf(
  repo: Repository,
  { head, entries }: Status,
  trackedPaths: readonly string[],
  notes: readonly { readonly file: NoteFile; readonly loaded: Loaded }[],
): Promise<Map<string, number>> {
  if (head === null || notes.length === 0) return new Map();
  const [tracked, changes] = [new Set(trackedPaths), new Map(entries.map((entry) => [entry.path, entry]))];
  const committed = notes.filter(({ file, loaded }) => {
    if (file.inMainCheckout || !tracked.has(file.path)) return false;
    const change = changes.get(file.path);
    return !change || (change.head !== null && loaded.note().state !== null && isBackdated(file));
  });
  const paths = committed.map(({ file }) => file.path);
  const commits = await lastCommitsTouching(repo, head, paths);
  return new Map(committed.map(({ file }) => [file.absolutePath, commits.get(file.path)?.at ?? Infinity]));
}

/** A pin or a new title changes a note's file, and then sets its time back to when its words were written. */
export function isBackdated({ absolutePath, modifiedAt }: NoteFile): boolean {
  return (lstatOrNull(absolutePath)?.ctimeMs ?? 0) > modifiedAt + 50;
}
