import type { TextChange } from "../../editors/window-client";
import type { Content } from "../../snapshots/content";
import type { DiskEntry } from "../../snapshots/disk";
import type { LeftOut } from "../../snapshots/leave-out";
import type { HeadSwitch, PauseChange, SavedText, Staged, WorkEntry } from "../../snapshots/manifest";

/**
 * `marked`: the file has conflict markers. `unmergeable`: binary or a link, so it stays as it is. `deleted-since`: the
 * saved version is back. `changed-since`: the saved deletion was not made. `blocked`: something stands in its place.
 * `staged`: the edit was in the index alone, and does not merge. `stays-deleted`: the file to be changed is gone.
 */
export type ConflictKind =
  "marked" | "unmergeable" | "deleted-since" | "stays-deleted" | "changed-since" | "blocked" | "staged";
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
  /** It goes back outside the sparse checkout, where git does not miss it. */
  readonly sparse?: boolean;
};

/** A desired file that differs from the present one, with what it would replace. */
export type Step = DesiredFile & {
  readonly found: DiskEntry;
  readonly workBefore: WorkEntry | null;
  readonly stagedBefore: Staged;
  readonly sparseBefore: boolean;
};

/** All that an operation would do to this worktree. Making one writes nothing in the repository. */
export type Plan = {
  /** Completes "Undo the …", such as "restore of auth-2". */
  readonly cause: string;
  readonly head: string | null;
  readonly branch: string | null;
  readonly steps: readonly Step[];
  /** What happens to the unsaved text in the open window. */
  readonly texts: readonly TextChange[];
  readonly conflicts: readonly Conflict[];
  readonly leftAlone: readonly LeftOut[];
  /** What the user should know before saying yes. */
  readonly remarks: readonly string[];
  /** The stored text that is to come back. It does so only where a window is open: it is never written to disk. */
  readonly unsaved: readonly SavedText[];
  readonly hasEditors: boolean;
  readonly pause?: PauseChange;
  /** Only the restore of a received checkpoint has one, and its undo. */
  readonly move?: HeadSwitch;
};

/** Each file once, whether it changes on disk, in the index or in its editor; and the name of each untitled editor. */
export function changedPaths({ steps, texts }: Plan): string[] {
  const paths = new Set([...steps, ...texts].flatMap(({ path }) => path ?? []));
  return [...paths, ...texts.flatMap(({ path, name }) => (path === null ? [name] : []))];
}

/** Whether it would change no file and no editor, and leave HEAD alone. */
export function isEmpty({ steps, texts, move }: Plan): boolean {
  return steps.length + texts.length === 0 && !move;
}

/** Makes the plan for the tree as it is now. It is called again before the plan is applied. */
export type Planner = (signal?: AbortSignal) => Promise<Plan>;
