import { readFileSync } from "node:fs";
import { errnoOf } from "../base/errors";
import type { FoundFile } from "./discover";
import { isLookalike } from "./lookalikes";
import { NOTE_SIZE_LIMIT, type Note, type NoteFile, type NoteHead } from "./model";
import { readNote, skimNote, tooLarge, unreadNote } from "./read/read";
import { isCheckpoint } from "./read/recognise";

/** A note's head, and the rest once somebody asks for it. */
export type Reading = {
  readonly head: NoteHead;
  readonly note: () => Note;
  /** False where the text shows, with no parse, that it is not. */
  readonly mayBePaused?: boolean;
};

export type Loaded = Reading & { readonly isLookalike: boolean };

/** Null for a file that has gone, or that is plainly no note, such as a blank form. */
export function loadNote(file: FoundFile): Loaded | null {
  const { path, foundBy } = file;
  if (file.size > NOTE_SIZE_LIMIT) return whole(unreadNote(path, tooLarge(file.size)), false);
  let source: string | Buffer;
  try {
    source = readSource(file.absolutePath);
  } catch (error) {
    const code = errnoOf(error);
    if (code === "ENOENT" || foundBy === "habit") return null;
    return whole(unreadNote(path, { code: "unreadable", message: `The note cannot be opened (${code}).` }), false);
  }
  const head = skimNote(source);
  if (head) return onDemand(head, source, file);
  let isOther = false;
  const note = readNote(source, path, (analysis) => {
    if (foundBy === "setting") return true;
    isOther = isLookalike(analysis, file);
    return isCheckpoint(analysis, path);
  });
  // A guess that says nothing, or nothing readable, is no note.
  return note && whole(note, isOther || (foundBy === "habit" && note.body === ""));
}

function whole(note: Note, isLookalike: boolean): Loaded {
  return { head: note, note: () => note, isLookalike };
}

function onDemand(head: NoteHead, text: string | Buffer, file: NoteFile): Loaded {
  let source: string | Buffer | Note = text;
  const note = (): Note => {
    if (typeof source === "string" || Buffer.isBuffer(source))
      source = readNote(source, file.path) ?? notACheckpoint(file);
    return source;
  };
  return { head, note, mayBePaused: text.includes('"paused"'), isLookalike: false };
}

/** Node reads text twice as fast as bytes. Only the replacement character can stand for bytes that were lost. */
function readSource(path: string): string | Buffer {
  const text = readFileSync(path, "utf8");
  return text.includes("\ufffd") ? readFileSync(path) : text;
}

export function notACheckpoint(file: NoteFile): Note {
  return unreadNote(file.path, { code: "not-a-checkpoint", message: "The file does not read as a checkpoint." });
}
