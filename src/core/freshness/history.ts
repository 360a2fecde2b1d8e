import type { LoggedCommit, PathChange } from "../git/log";
import { type CommitSummary, LISTED_COMMITS, type TouchingCommit } from "./model";

/** A commit beyond the detailed ones has only its place in the graph, and counts as work. */
export type GraphCommit = Pick<LoggedCommit, "id" | "parents"> & Partial<LoggedCommit>;

/** What lies between a base and HEAD. */
export type Since = {
  readonly isAncestor: boolean;
  /** HEAD is an ancestor of the base, as after a reset. */
  readonly isAhead: boolean;
  readonly count: number;
  readonly commits: readonly CommitSummary[];
  readonly madeHere: boolean;
};

export type HistorySource = {
  readonly head: string | null;
  /** Children before parents. Holds every commit that HEAD or a base reaches and another of them does not. */
  readonly commits: readonly GraphCommit[];
  readonly isNote: (path: string) => boolean;
  readonly madeHere: ReadonlySet<string>;
};

type Step = { readonly position: number; readonly change: PathChange };

/** Answers for many bases from one walk of the graph. A null base stands before the first commit. */
export class History {
  private readonly positions = new Map<string, number>();
  private readonly parents: number[][];
  private readonly isWork: boolean[];
  private readonly fromHead: Uint8Array;
  private readonly reached = new Map<string | null, Uint8Array>();
  private readonly answers = new Map<string | null, Since>();
  /** By the path that was changed or renamed away, oldest first. */
  private readonly steps = new Map<string, Step[]>();
  private readonly newPaths = new Map<string, Step[]>();

  constructor(private readonly source: HistorySource) {
    const { commits, isNote } = source;
    for (const commit of commits) this.positionOf(commit.id);
    this.parents = commits.map((commit) => commit.parents.map((id) => this.positionOf(id)));
    if (source.head !== null) this.positionOf(source.head);
    const touchesWork = ({ path, from }: PathChange): boolean => !isNote(path) || (from !== null && !isNote(from));
    this.isWork = commits.map(({ changes = [] }) => changes.length === 0 || changes.some(touchesWork));
    this.fromHead = this.reachOf(source.head);
    for (let position = commits.length - 1; position >= 0; position--) {
      for (const change of commits[position]?.changes ?? []) {
        const step = { position, change };
        append(this.steps, change.path, step);
        if (change.from !== null) append(this.steps, change.from, step);
        if (change.isNewPath && change.id !== null) append(this.newPaths, change.id, step);
      }
    }
  }

  /** Every path that these commits touched. */
  paths(): Iterable<string> {
    return this.steps.keys();
  }

  since(base: string | null): Since {
    const since = this.answers.get(base) ?? this.measure(base);
    this.answers.set(base, since);
    return since;
  }

  /** The path's name after the renames since the base; null when there were none. */
  renamedTo(base: string | null, path: string): string | null {
    let [name, before] = [path, Infinity];
    for (;;) {
      const rename = this.stepsSince(base, this.steps.get(name)).find(
        ({ position, change }) => position < before && change.from === name,
      );
      if (!rename) return name === path ? null : name;
      [name, before] = [rename.change.path, rename.position];
    }
  }

  /** What the first commit since the base that touched the path made of it; undefined when none did. */
  firstVersion(base: string, path: string, atBase: string | null): string | null | undefined {
    const versions = this.stepsSince(base, this.steps.get(path)).map(({ change }) => change.id);
    // After a rebase, the commits that led up to the base come again, and are not later work.
    return versions[this.since(base).isAncestor || atBase === null ? 0 : versions.indexOf(atBase) + 1];
  }

  /** The last commit since the base that touched the path. */
  lastTouching(base: string, path: string): string | undefined {
    return this.source.commits[this.stepsSince(base, this.steps.get(path)).at(-1)?.position ?? -1]?.id;
  }

  /** What became of a file in the commits right after the base that each also wrote this note, and are not too late. */
  versionWithNote(base: string, path: string, note: string, latest: number): string | undefined {
    const writings = new Map(this.stepsSince(base, this.steps.get(note)).map((step) => [step.position, step.change]));
    let version: string | undefined;
    for (const { position, change } of this.stepsSince(base, this.steps.get(path))) {
      const { parents, at = Infinity } = this.source.commits[position] as GraphCommit;
      const writing = writings.get(position);
      // An old note may be swept into any commit, so its first one counts only when it is the very next.
      if (!writing || at > latest || (writing.isNewPath && parents[0] !== base)) break;
      // A note that names a file was not written with that file gone.
      if (change.path !== path || change.id === null) break;
      version = change.id;
    }
    return version;
  }

  /** Paths that came into being since the base with this content. */
  pathsAddedWith(base: string | null, blob: string): string[] {
    return this.stepsSince(base, this.newPaths.get(blob)).map(({ change }) => change.path);
  }

  /** The other paths of the commits since the base that touched these, and then every path that is new since. */
  *changedWith(base: string | null, paths: readonly string[]): Generator<string> {
    for (const { position } of this.stepsOf(base, paths)) {
      for (const { path, id } of this.source.commits[position]?.changes ?? []) if (id !== null) yield path;
    }
    for (const steps of this.newPaths.values())
      for (const { change } of this.stepsSince(base, steps)) yield change.path;
  }

  /** The commits since the base that changed these paths, newest first. */
  touching(base: string | null, paths: readonly string[]): TouchingCommit[] {
    const commits = new Map<number, TouchingCommit>();
    for (const { position, change } of this.stepsOf(base, paths)) {
      const { id, subject = "", author = "", at = 0 } = this.source.commits[position] as GraphCommit;
      commits.set(position, { id, subject, author, at, changes: [...(commits.get(position)?.changes ?? []), change] });
    }
    return [...commits.values()];
  }

  private stepsOf(base: string | null, paths: readonly string[]): Step[] {
    const steps = new Set(paths.flatMap((path) => this.stepsSince(base, this.steps.get(path))));
    return [...steps].sort((a, b) => a.position - b.position);
  }

  private stepsSince(base: string | null, steps: readonly Step[] = []): Step[] {
    const fromBase = this.reachOf(base);
    return steps.filter(({ position }) => this.fromHead[position] && !fromBase[position]);
  }

  private measure(base: string | null): Since {
    const { head, commits, madeHere } = this.source;
    const fromBase = this.reachOf(base);
    const counted = commits.filter((_, at) => this.fromHead[at] && !fromBase[at] && this.isWork[at]);
    // A merge that brings nothing but notes is no work either.
    const work = counted.some(({ parents }) => parents.length < 2) ? counted : [];
    const reaches = (from: Uint8Array, id: string): boolean => from[this.positions.get(id) ?? -1] === 1;
    return {
      isAncestor: base === null || reaches(this.fromHead, base),
      isAhead: head !== null && head !== base && reaches(fromBase, head),
      count: work.length,
      commits: work
        .slice(0, LISTED_COMMITS)
        .flatMap(({ id, subject, author = "", at = 0 }) =>
          subject === undefined ? [] : [{ id, subject, author, at }],
        ),
      madeHere: work.length > 0 && work.every(({ id }) => madeHere.has(id)),
    };
  }

  private reachOf(start: string | null): Uint8Array {
    const known = this.reached.get(start);
    if (known) return known;
    const reached = new Uint8Array(this.positions.size);
    const first = start === null ? undefined : this.positions.get(start);
    const waiting = first === undefined ? [] : [first];
    for (let position = waiting.pop(); position !== undefined; position = waiting.pop()) {
      if (reached[position]) continue;
      reached[position] = 1;
      for (const parent of this.parents[position] ?? []) waiting.push(parent);
    }
    this.reached.set(start, reached);
    return reached;
  }

  private positionOf(id: string): number {
    const position = this.positions.get(id) ?? this.positions.size;
    this.positions.set(id, position);
    return position;
  }
}

function append(lists: Map<string, Step[]>, key: string, step: Step): void {
  const list = lists.get(key);
  if (list) list.push(step);
  else lists.set(key, [step]);
}
