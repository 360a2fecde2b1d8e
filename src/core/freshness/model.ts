import type { Check } from "../checkpoints/checks";
import type { Checkpoint } from "../checkpoints/model";
import type { PathChange } from "../git/log";
import type { FileRef, Fingerprint } from "../notes/model";

export type Verdict = "fresh" | "drifted" | "stale" | "elsewhere" | "unknown";

/** `unknown` is for a file that cannot be compared, such as an ignored one. */
export type FileChange = "unchanged" | "edited" | "renamed" | "modified" | "deleted" | "work-missing" | "unknown";

export type ReasonCode =
  | "head-moved"
  | "files-changed"
  | "files-edited"
  | "work-missing"
  | "branch-mismatch"
  | "history-rewritten"
  | "base-commit-missing"
  | "base-inferred"
  | "expired"
  | "future-date"
  | "changed-elsewhere"
  | "conflict"
  | "cannot-tell";

export type Reason = { readonly code: ReasonCode; readonly message: string };

/** Commits make a region `modified` or `deleted`; an `edited` one has uncommitted changes only. */
export type RegionChange = "unchanged" | "edited" | "work-missing" | "modified" | "moved" | "deleted";

/** A function, class or section that the checkpoint is about. */
export type RegionFreshness = {
  readonly name: string;
  /** Where it starts now, from 1; in `movedTo` when it moved. Null when it is gone. */
  readonly line: number | null;
  readonly change: RegionChange;
  /** The other file that holds it now. */
  readonly movedTo: string | null;
};

export type FileFreshness = {
  readonly path: string;
  readonly change: FileChange;
  readonly renamedTo: string | null;
  /** What this file alone makes of the note. */
  readonly makes: "stale" | "drifted" | null;
  /** Empty for a file that is judged whole. Those of an unchanged file are found only by `withEveryRegion`. */
  readonly regions: readonly RegionFreshness[];
  /** Git has it in conflict now, or the saved edits would conflict if they were brought back. */
  readonly conflict: "now" | "on-restore" | null;
  /** What HEAD and the disk hold under its present name. Absent for a file that is not compared. */
  readonly blobs?: { readonly head: string | null; readonly working: string | null };
};

export type CommitSummary = {
  readonly id: string;
  readonly subject: string;
  readonly author: string;
  readonly at: number;
};

/** A commit, with what it did to files in play. */
export type TouchingCommit = CommitSummary & { readonly changes: readonly PathChange[] };

export type Freshness = {
  readonly verdict: Verdict;
  /** The weightiest first. */
  readonly reasons: readonly Reason[];
  /** The reasons in a few words, for a row: "3 commits since · router.ts changed". Empty when fresh. */
  readonly summary: string;
  /** Commits that touch only notes do not count. Null when there is no base to count from. */
  readonly commitsSince: number | null;
  /** The newest of those commits, at most `LISTED_COMMITS`. */
  readonly commits: readonly CommitSummary[];
  /** Those of any age that touched a file in play, newest first. A file that only changed elsewhere does not count. */
  readonly touching: readonly TouchingCommit[];
  /** All of them were made in this worktree, so the next step may simply be done. */
  readonly madeHere: boolean;
  readonly files: readonly FileFreshness[];
  /** The files whose edits a pause has put away and that are not back, whatever else became of them. */
  readonly putAway: readonly string[];
  /** The id of the paused checkpoint that holds those edits: this one, or a later one of its task. */
  readonly pausedIn: string | null;
  /** The branch that its own was merged into, also by a squash or a rebase. Its task can then be finished. */
  readonly landedIn: string | null;
};

export const LISTED_COMMITS = 20;

/** What the repository made of a note's claims: the state that it is judged against. */
export type Basis = {
  /** A full id; the note's own text where git does not know the commit. */
  readonly baseCommit: string | null;
  readonly baseKnown: boolean;
  readonly baseInferred: boolean;
  /** The commit that it was judged against. */
  readonly head: string | null;
  readonly files: readonly FileRef[];
  readonly fingerprints: readonly Fingerprint[];
};

export type JudgedCheckpoint = Checkpoint & {
  readonly basis: Basis;
  readonly freshness: Freshness;
  readonly checks: readonly Check[];
};
