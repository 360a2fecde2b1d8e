import type { TreeEntry } from "../../git/status";
import type { Content } from "../../snapshots/content";
import type { DiskEntry } from "../../snapshots/disk";
import type { LeftOut } from "../../snapshots/leave-out";
import type { PauseChange, SavedText, Staged } from "../../snapshots/manifest";

/**
 * `marked`: the file has conflict markers. `unmergeable`: binary or a link, so it stays as it is. `deleted-since`: the
 * saved version is back. `changed-since`: the saved deletion was not made. `blocked`: something stands in its place.
 * `staged`: the edit was in the index alone, and does not merge.
 */
export type ConflictKind = "marked" | "unmergeable" | "deleted-since" | "changed-since" | "blocked" | "staged";
export type Conflict = { readonly path: string; readonly kind: ConflictKind };

/** What a path should become. A part that is absent stays as it is. */
export type DesiredFile = {
  readonly path: string;
  readonly work?: Content | null;
  readonly staged?: Staged;
  readonly conflict?: ConflictKind;
  /** We wrote this file, so it is work like a tracked one, whatever its size. */
  readonly tracked?: boolean;
  /** The bytes of a staged version that git does not have yet. */
  readonly stagedBytes?: Buffer;
};

/** A desired file that differs from the present one, with what it would replace. */
export type Step = DesiredFile & {
  readonly found: DiskEntry;
  readonly workBefore: TreeEntry | null;
  readonly stagedBefore: Staged;
};

/** All that an operation would do to this worktree. Making one writes nothing in the repository. */
export type Plan = {
  /** Completes "Undo the …", such as "restore of auth-2". */
  readonly cause: string;
  readonly head: string | null;
  readonly branch: string | null;
  readonly steps: readonly Step[];
  readonly conflicts: readonly Conflict[];
  readonly leftAlone: readonly LeftOut[];
  /** What the user should know before saying yes. */
  readonly remarks: readonly string[];
  /** Unsaved text that an editor should bring back. */
  readonly unsaved: readonly SavedText[];
  /** Unsaved text that an editor is about to close, which undo brings back. */
  readonly closing: readonly SavedText[];
  readonly pause?: PauseChange;
};

/** Makes the plan for the tree as it is now. It is called again before the plan is applied. */
export type Planner = (signal?: AbortSignal) => Promise<Plan>;
