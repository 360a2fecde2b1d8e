import { join } from "node:path";
import { lstatOrNull } from "../base/files/read";
import { DAY, endOf } from "../base/text/time";
import type { Checkpoint } from "../checkpoints/model";
import { listHeadMoves } from "../git/head";
import { type LoggedCommit, readLog } from "../git/log";
import { type Repository, shallowEdges } from "../git/repository";
import { isBackdated, lastCommitsTouching } from "../notes/last-commits";
import { NOTE_SIZE_LIMIT, type Note } from "../notes/model";
import { readNote } from "../notes/read/read";
import { readBlobsWithin } from "../snapshots/blobs";
import type { WorkingTree } from "../snapshots/working-tree";

export type Inference = {
  readonly commit: string;
  /** The paths that came in the same commit as the note; null when the base is the last commit before it. */
  readonly broughtWith: ReadonlySet<string> | null;
};

type Point = Pick<LoggedCommit, "id" | "at">;

/** The latest time at which the note can have been written. A copy or a checkout makes a file look newer. */
export function latestWritingTime(checkpoint: Checkpoint): number {
  const { createdAt } = checkpoint.note;
  return Math.min(checkpoint.modifiedAt, createdAt ? endOf(createdAt) : Infinity);
}

/** Bases for notes that name no commit. A note is left out when nothing can be said. */
export async function inferBases(tree: WorkingTree, notes: readonly Checkpoint[]): Promise<Map<Checkpoint, Inference>> {
  const inferred = new Map<Checkpoint, Inference>();
  const { repo, status } = tree;
  if (status.head === null || notes.length === 0) return inferred;
  const committed = new Set(await withCommittedWords(tree, notes));
  const bringers = await bringersOf(tree, [...committed]);
  const edges = shallowEdges(repo);
  const dated: Checkpoint[] = [];
  for (const note of notes) {
    const bringer = bringers.get(note);
    const { createdAt } = note.note;
    // An old note may be added late, but whoever edits one may well leave its date line as it was.
    const isAdded = bringer?.changes.some(({ path, isNewPath }) => path === note.path && isNewPath);
    const isLater = bringer && createdAt && isAdded && bringer.at > endOf(createdAt);
    if (!committed.has(note) || isLater) dated.push(note);
    else if (bringer && !edges.has(bringer.id)) inferred.set(note, broughtBy(bringer));
  }
  // The reflog knows where HEAD stood, whatever was pulled or rebased since. A committed note may be from elsewhere.
  const moves = (await listHeadMoves(repo)).flatMap(({ to, at }) => (/^0+$/.test(to) ? [] : [{ id: to, at }]));
  const fromReflog = (note: Checkpoint): string | null =>
    committed.has(note) ? null : lastBy(repo, moves, latestWritingTime(note));
  const line = await mainLineSince(repo, status.head, dated.filter((note) => !fromReflog(note)).map(latestWritingTime));
  for (const note of dated) {
    const [bringer, time] = [bringers.get(note), latestWritingTime(note)];
    const commit = fromReflog(note) ?? lastBy(repo, line, time);
    if (commit === null) continue;
    // Written, then committed with the work that it describes.
    const cameNext = bringer?.parents[0] === commit && bringer.at <= time + DAY;
    inferred.set(note, cameNext ? broughtBy(bringer) : { commit, broughtWith: null });
  }
  return inferred;
}

/** The commit that last changed each of these notes. */
async function bringersOf(
  { repo, status }: WorkingTree,
  committed: readonly Checkpoint[],
): Promise<Map<Checkpoint, LoggedCommit>> {
  const paths = committed.map(({ path }) => path);
  const commits = status.head === null ? null : await lastCommitsTouching(repo, status.head, paths);
  return new Map(
    committed.flatMap((note) => {
      const commit = commits?.get(note.path);
      return commit ? [[note, commit]] : [];
    }),
  );
}

/** A pin or a new title changes a note's file, but not when its words were written. */
async function withCommittedWords(tree: WorkingTree, notes: readonly Checkpoint[]): Promise<Checkpoint[]> {
  const own = notes.filter((note) => !note.inMainCheckout);
  await tree.lookUp(own.map(({ path }) => path));
  const tracked = own.filter(({ path }) => tree.head(path) !== null);
  const doubtful = tracked.filter((note) => tree.changes.has(note.path) && isBackdated(note));
  const blobs = doubtful.map(({ path }) => tree.head(path) ?? "");
  const before = await readBlobsWithin(tree.repo, blobs, NOTE_SIZE_LIMIT);
  const gist = (note: Note | null | undefined): string =>
    JSON.stringify([note?.createdAt, note?.words, note?.sections.map(({ text }) => text)]);
  return [
    ...tracked.filter(({ path }) => !tree.changes.has(path)),
    ...doubtful.filter(({ note, path }, index) => gist(before[index] && readNote(before[index], path)) === gist(note)),
  ];
}

function broughtBy(commit: LoggedCommit): Inference {
  return { commit: commit.id, broughtWith: new Set(commit.changes.map(({ path }) => path)) };
}

/** HEAD's first parents, back to the last one before the earliest of these times. */
async function mainLineSince(repo: Repository, head: string, times: readonly number[]): Promise<Point[]> {
  if (times.length === 0) return [];
  const earliest = times.reduce((least, time) => Math.min(least, time));
  // A second to spare, for a commit in the same second as the note.
  const date = `@${Math.max(0, Math.floor(earliest / 1000) - 1)} +0000`;
  const spans = await Promise.all([
    readLog(repo, [head], ["--first-parent", `--since=${date}`]),
    readLog(repo, [head], ["--first-parent", `--until=${date}`, "--max-count=1"]),
  ]);
  return spans.flat();
}

function lastBy(repo: Repository, newestFirst: readonly Point[], time: number): string | null {
  const isBefore = ({ id, at }: Point): boolean =>
    at <= time && (time - at >= 1000 || exactTimeOf(repo, id, at) <= time);
  return newestFirst.find(isBefore)?.id ?? null;
}

/** Git keeps whole seconds, but a commit that is still a loose file shows when in its second it was made. */
function exactTimeOf(repo: Repository, id: string, at: number): number {
  const written = lstatOrNull(join(repo.commonDir, "objects", id.slice(0, 2), id.slice(2)))?.mtimeMs ?? at;
  return written - at < 2000 ? written : at;
}
