/** Lines and columns count from 0, as in the editor. */
export type Position = { readonly line: number; readonly column: number };
export type Selection = { readonly anchor: Position; readonly active: Position };

/** The first and the last of some lines. These count from 1, as people read them. */
export type LineSpan = readonly [first: number, last: number];

/** Short hashes of a line and its neighbours. It finds the line again after edits, and holds none of its text. */
export type Landmark = string;

export type Tab = {
  readonly path: string;
  readonly pinned?: boolean;
  /** The editor that showed it, when that was not the text editor: a notebook's or a custom editor's view type. */
  readonly viewType?: string;
  readonly selections?: readonly Selection[];
  /** Taken at the first selection's active line. */
  readonly landmark?: Landmark;
  /** The first and the last line that were in view. */
  readonly topLine?: number;
  readonly bottomLine?: number;
};

export type TabGroup = { readonly tabs: readonly Tab[]; readonly activeTab: number | null };

/** The grid of editor groups, in the shape of VS Code's `getEditorLayout`. */
export type Layout = { readonly orientation?: number; readonly size?: number; readonly groups?: readonly Layout[] };

export type Breakpoint = {
  readonly path: string;
  readonly line: number;
  readonly landmark?: Landmark;
  readonly enabled: boolean;
  readonly condition?: string;
  readonly hitCondition?: string;
  readonly logMessage?: string;
};

/** `folder` is a path in the repository, or empty for its root. */
export type Terminal = { readonly name: string; readonly folder: string };

/** What a checkpoint keeps of a window. Every path is relative to the repository. */
export type EditorState = {
  readonly layout: Layout | null;
  readonly groups: readonly TabGroup[];
  readonly activeGroup: number;
  readonly breakpoints: readonly Breakpoint[];
  readonly terminals: readonly Terminal[];
};

/** Text that is in an editor and not on disk. It goes into the snapshot, never into the note. */
export type UnsavedText = {
  /** Null for an untitled editor. */
  readonly path: string | null;
  readonly name: string;
  readonly language: string;
  readonly text: string;
};

/** An error in the Problems panel. Its line counts from 1, as people read it. */
export type EditorError = { readonly path: string; readonly line: number; readonly message: string };

/** All that a window tells a save. */
export type EditorCapture = {
  readonly state: EditorState;
  readonly unsaved: readonly UnsavedText[];
  /** The files with unsaved edits in an editor that gives no text, such as a notebook's. */
  readonly opaque?: readonly string[];
  readonly errors: readonly EditorError[];
};
