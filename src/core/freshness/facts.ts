import type { Base } from "./bases";
import type { Since } from "./history";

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
};

/** All that a verdict rests on. */
export type Facts = {
  /** Why nothing can be compared, or null when something can. */
  readonly uncheckable: string | null;
  readonly base: Base;
  /** Null when there is no base to count from. */
  readonly since: Since | null;
  /** HEAD holds other work than the base, by ancestry. */
  readonly headMoved: boolean;
  /** Though it moved, HEAD has the base's very files, as after a reworded commit. */
  readonly sameTree: boolean;
  readonly noteBranch: string | null;
  readonly branch: string | null;
  /** The note's branch exists, is not checked out here, and is not merged into HEAD. */
  readonly elsewhere: boolean;
  readonly expiredAt: number | null;
  readonly paused: boolean;
  readonly files: readonly FileFacts[];
  /** Files in play that have no fingerprint by design, such as ignored ones. */
  readonly uncompared: readonly string[];
  readonly omittedFiles: number;
  readonly now: Date;
};
