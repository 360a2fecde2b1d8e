import type { Basis, Freshness } from "../freshness/model";
import type { Note } from "../notes/model";

/** A note on disk. */
export type NoteFile = {
  /** From the project's root, with forward slashes; from the main checkout's when `inMainCheckout`. */
  readonly path: string;
  readonly absolutePath: string;
  /** It lives in the main checkout's `.private/`, and this is a linked worktree. */
  readonly inMainCheckout: boolean;
  /** It lives in the `auto` folder. */
  readonly automatic: boolean;
  readonly size: number;
  readonly modifiedAt: number;
};

/** A listing parses a note only when its `note`, `title`, `pinned` or `paused` is first asked for. */
export type Checkpoint = NoteFile & {
  readonly id: string;
  readonly branch: string | null;
  /** The note's title, else its id. */
  readonly title: string;
  /** What orders checkpoints: the instant that the note records, else its file's. */
  readonly instant: number;
  readonly pinned: boolean;
  readonly paused: boolean;
  readonly note: Note;
};

export type JudgedCheckpoint = Checkpoint & { readonly basis: Basis; readonly freshness: Freshness };
