import { maskCredentials } from "../base/secrets/credentials";
import { endOf } from "../base/text/time";
import type { Note, NoteFile, NoteHead } from "../notes/model";

/** A note's head, and the rest once somebody asks for it. */
export type Reading = { readonly head: NoteHead; readonly note: () => Note };

/** The note is parsed only when one of the getters is first used. */
export class Checkpoint implements NoteFile {
  readonly path: string;
  readonly absolutePath: string;
  readonly inMainCheckout: boolean;
  readonly automatic: boolean;
  readonly size: number;
  readonly modifiedAt: number;
  readonly branch: string | null;
  /** What orders checkpoints: the instant that the note records, else its file's. */
  readonly instant: number;
  readonly #reading: Reading;

  constructor(
    file: NoteFile,
    readonly id: string,
    reading: Reading,
  ) {
    this.path = file.path;
    this.absolutePath = file.absolutePath;
    this.inMainCheckout = file.inMainCheckout;
    this.automatic = file.automatic;
    this.size = file.size;
    this.modifiedAt = file.modifiedAt;
    this.branch = reading.head.branch;
    this.instant = instantOf(reading.head, file);
    this.#reading = reading;
  }

  get note(): Note {
    return this.#reading.note();
  }

  /** The note's title, else its id, with no credential in it. */
  get title(): string {
    return maskCredentials(this.note.title ?? this.id);
  }

  /** `instant`, to the millisecond where we saved the note. */
  get savedAt(): number {
    return this.note.state?.savedAt ?? this.instant;
  }

  get pinned(): boolean {
    return this.note.state?.pinned ?? this.note.expiresAt === "never";
  }

  get paused(): boolean {
    return this.note.state?.paused ?? false;
  }

  /** The same checkpoint with more facts, which shares this one's reading of the note. */
  with<Facts extends object>(facts: Facts): Checkpoint & Facts {
    return Object.assign(new Checkpoint(this, this.id, this.#reading), facts);
  }
}

function instantOf({ createdAt }: NoteHead, { modifiedAt }: NoteFile): number {
  // A note that gives only its day is placed within that day by its file's time.
  const isVague = createdAt?.precision === "day" && modifiedAt >= createdAt.instant && modifiedAt <= endOf(createdAt);
  return createdAt && !isVague ? createdAt.instant : modifiedAt;
}
