import { maskCredentials } from "../base/secrets/credentials";
import { endOf, MINUTE, type Moment } from "../base/text/time";
import type { Reading } from "../notes/load";
import type { Note, NoteFile } from "../notes/model";
import { retypedTitle } from "../notes/state-scaffold";

const CLOCKS_DIFFER = 5 * MINUTE;

/** A note's file, with what a listing learnt of it. */
export type ListedFile = NoteFile & {
  readonly guessed?: boolean;
  /** When the commit was made that last changed it, for a note with no date that is as it was committed. */
  readonly committedAt?: number;
  /** When it was listed. */
  readonly now?: number;
  /** What a branch of that name at that time is called today. */
  readonly branchNow?: (branch: string, at: number) => string;
};

/** The note is parsed only when one of the getters is first used. */
export class Checkpoint implements NoteFile {
  readonly path: string;
  readonly absolutePath: string;
  readonly inMainCheckout: boolean;
  readonly automatic: boolean;
  readonly size: number;
  readonly modifiedAt: number;
  readonly branch: string | null;
  /** Only its name and its words suggest that it is a note: it lies in no place that is kept for notes. */
  readonly guessed: boolean;
  /** A wrong clock or a slip of the pen must not make it the latest for good, so its date is not believed. */
  readonly isDatedInFuture: boolean;
  /** Its text or its name says when it was written. */
  readonly hasOwnDate: boolean;
  /** What orders checkpoints: the instant that the note records, else its last commit's, else its file's. */
  readonly instant: number;
  readonly #reading: Reading;

  constructor(
    file: ListedFile,
    readonly id: string,
    reading: Reading,
  ) {
    this.path = file.path;
    this.absolutePath = file.absolutePath;
    this.inMainCheckout = file.inMainCheckout;
    this.automatic = file.automatic;
    this.size = file.size;
    this.modifiedAt = file.modifiedAt;
    this.guessed = file.guessed ?? false;
    const { createdAt, branch } = reading.head;
    this.isDatedInFuture = createdAt !== null && createdAt.instant > (file.now ?? Infinity) + CLOCKS_DIFFER;
    this.hasOwnDate = createdAt !== null && !this.isDatedInFuture;
    this.instant = instantOf(this.hasOwnDate ? createdAt : null, file);
    this.branch = branch && (file.branchNow?.(branch, this.instant) ?? branch);
    this.#reading = reading;
  }

  get note(): Note {
    return this.#reading.note();
  }

  /** The note's title, else its id, with no credential in it. */
  get title(): string {
    return maskCredentials(retypedTitle(this.note.body, this.note.state) ?? this.note.title ?? this.id);
  }

  /** `instant`, to the millisecond where we saved the note. */
  get savedAt(): number {
    return (this.isDatedInFuture ? null : this.note.state?.savedAt) ?? this.instant;
  }

  get pinned(): boolean {
    return this.note.state?.pinned ?? this.note.expiresAt === "never";
  }

  get paused(): boolean {
    return this.#reading.mayBePaused !== false && this.note.state?.paused === true;
  }

  /** The same checkpoint with more facts, which shares this one's reading of the note. */
  with<Facts extends object>(facts: Facts): Checkpoint & Facts {
    return Object.assign(new Checkpoint(this, this.id, this.#reading), this, facts);
  }
}

function instantOf(
  createdAt: Moment | null,
  { modifiedAt, committedAt = Infinity, now = Infinity }: ListedFile,
): number {
  // A clone or a checkout makes a file look new.
  if (!createdAt) return Math.min(modifiedAt, committedAt, now);
  // A note that gives only its day is placed within that day by its file's time.
  const isVague = createdAt.precision === "day" && modifiedAt >= createdAt.instant && modifiedAt <= endOf(createdAt);
  return isVague ? modifiedAt : createdAt.instant;
}
