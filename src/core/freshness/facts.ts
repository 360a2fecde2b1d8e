import type { Base } from "./bases";
import type { Since } from "./history";
import type { RegionFreshness, TouchingCommit } from "./model";

/** A file in play as blob ids; null where it is absent. */
export type FileFacts = {
  readonly path: string;
  readonly recorded: string | null;
  readonly base: string | null;
  readonly head: string | null;
  readonly working: string | null;
  /** A new path that holds the recorded content. */
  readonly foundAt: string | null;
  /** Where commits since the base have moved it. */
  readonly movedTo: string | null;
  /** `head` and `working` under its present name. */
  readonly blobs: { readonly head: string | null; readonly working: string | null };
  /** The text that an editor held unsaved, which counts as saved work once it is written. */
  readonly unsaved?: string | null;
  /** A merge has left it in conflict since the save. */
  readonly isInConflict: boolean;
  /** The id of the paused checkpoint that holds its saved edits. */
  readonly pausedIn: string | null;
  /** Null for a file that is judged whole. */
  readonly inRegions: RegionFacts | null;
};

/** The last two are found only where commits have changed the file. */
export type RegionFacts = {
  readonly regions: readonly RegionFreshness[];
  /** None of the saved edits is here. */
  readonly editsMissing: boolean;
  /** Some are not here, and commits have changed the lines at or beside them. */
  readonly wouldConflict: boolean;
};

/** All that a verdict rests on. */
export type Facts = {
  /** Why nothing can be compared, or null when something can. */
  readonly uncheckable: string | null;
  readonly base: Base;
  /** Null when there is no base to count from. */
  readonly since: Since | null;
  /** The commits since that touched any of these paths. */
  readonly commitsTouching: (paths: readonly string[]) => TouchingCommit[];
  /** HEAD holds other work than the base, by ancestry. */
  readonly headMoved: boolean;
  /** Though it moved, HEAD has the base's very files, as after a reworded commit. */
  readonly sameTree: boolean;
  readonly noteBranch: string | null;
  readonly branch: string | null;
  /** The note's branch exists, is not checked out here, and is not merged into HEAD. */
  readonly elsewhere: boolean;
  readonly landedIn: string | null;
  readonly isDatedInFuture: boolean;
  readonly expiredAt: number | null;
  readonly paused: boolean;
  readonly files: readonly FileFacts[];
  /** Files in play that have no fingerprint by design, such as ignored ones. */
  readonly uncompared: readonly string[];
  readonly omittedFiles: number;
  readonly now: Date;
};
