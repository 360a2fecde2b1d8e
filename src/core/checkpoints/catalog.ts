import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { errnoOf, type Problem } from "../base/errors";
import { discoverNotes } from "../notes/discover";
import { NOTE_SIZE_LIMIT, type Note, type NoteFile } from "../notes/model";
import { readNote, skimNote, tooLarge, unreadNote } from "../notes/read/read";
import type { Project } from "../project/project";
import { Checkpoint, type Reading } from "./model";

const CHECKPOINT_LIMIT = 10_000;

type Entry = { readonly file: NoteFile; readonly reading: Reading | null };

/** The checkpoints of a project. A listing skims each note, and reads again only those that changed. */
export class Catalog {
  /** What the last listing had to leave out. */
  notices: readonly Problem[] = [];
  private entries = new Map<string, Entry>();

  constructor(private readonly project: Project) {}

  /** Newest first. */
  list(): Checkpoint[] {
    const files = discoverNotes(this.project);
    const excess = files.length - CHECKPOINT_LIMIT;
    if (excess > 0) files.sort((a, b) => b.modifiedAt - a.modifiedAt).length = CHECKPOINT_LIMIT;
    this.notices = excess > 0 ? [overLimit(excess)] : [];
    const entries = files.map((file) => this.entryFor(file));
    this.entries = new Map();
    for (const entry of entries) this.entries.set(entry.file.absolutePath, entry);
    const notes = entries.filter((entry): entry is Entry & { reading: Reading } => entry.reading !== null);
    const idOf = idsFor(
      notes.map(({ file }) => file),
      basename(this.project.repo?.mainRoot ?? ""),
    );
    return notes.map(({ file, reading }) => new Checkpoint(file, idOf(file), reading)).sort(newestFirst);
  }

  private entryFor(file: NoteFile): Entry {
    const known = this.entries.get(file.absolutePath);
    return known?.file.size === file.size && known.file.modifiedAt === file.modifiedAt
      ? known
      : { file, reading: load(file) };
  }
}

export function listCheckpoints(project: Project): Checkpoint[] {
  return new Catalog(project).list();
}

/** The checkpoint that these bytes would be, were they that file's. */
export function checkpointOf(file: NoteFile, bytes: Buffer, id = stemOf(file.path)): Checkpoint {
  const note = readNote(bytes, file.path) ?? notACheckpoint(file);
  return new Checkpoint(file, id, { head: note, note: () => note });
}

/** False for a note that is empty, binary, too large or forbidden. Such a note is listed, and no more. */
export function isReadable({ note }: Checkpoint): boolean {
  return /\S/.test(note.body);
}

/** Whether we created the note, rather than only updated or pinned it. */
export function isOurs({ note }: Checkpoint): boolean {
  return note.state?.savedAt !== undefined;
}

export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
}

function load(file: NoteFile): Reading | null {
  if (file.size > NOTE_SIZE_LIMIT) return unread(file, tooLarge(file.size));
  let source: string | Buffer | Note;
  try {
    source = readSource(file.absolutePath);
  } catch (error) {
    const code = errnoOf(error);
    if (code === "ENOENT") return null;
    return unread(file, { code: "unreadable", message: `The note cannot be opened (${code}).` });
  }
  const head = skimNote(source, file.path);
  const note = (): Note => {
    if (typeof source === "string" || Buffer.isBuffer(source))
      source = readNote(source, file.path) ?? notACheckpoint(file);
    return source;
  };
  return head && { head, note };
}

/** Node reads text twice as fast as bytes. Only the replacement character can stand for bytes that were lost. */
function readSource(path: string): string | Buffer {
  const text = readFileSync(path, "utf8");
  return text.includes("\ufffd") ? readFileSync(path) : text;
}

function unread(file: NoteFile, problem: Problem): Reading {
  const note = unreadNote(file.path, problem);
  return { head: note, note: () => note };
}

function notACheckpoint(file: NoteFile): Note {
  return unreadNote(file.path, { code: "not-a-checkpoint", message: "The file does not read as a checkpoint." });
}

function newestFirst(a: Checkpoint, b: Checkpoint): number {
  return b.instant - a.instant || exactInstantOf(b) - exactInstantOf(a) || (a.id < b.id ? 1 : -1);
}

function exactInstantOf({ note, modifiedAt }: Checkpoint): number {
  return note.state?.savedAt ?? modifiedAt;
}

/** A file's name without `.md`, lengthened by as many folders as it takes to tell it from the others. */
function idsFor(files: readonly NoteFile[], mainCheckout: string): (file: NoteFile) => string {
  const ids = new Map<NoteFile, string>();
  const tail = ({ path, inMainCheckout }: NoteFile, length: number): string =>
    length === 1
      ? stemOf(path)
      : [...(inMainCheckout ? [mainCheckout] : []), ...path.replace(/\.md$/i, "").split("/")].slice(-length).join("/");
  let clashing = files;
  for (let length = 1; clashing.length > 0; length++) {
    const uses = new Map<string, number>();
    const before = clashing.map((file) => ids.get(file));
    for (const file of clashing) {
      const id = tail(file, length);
      ids.set(file, id);
      uses.set(id, (uses.get(id) ?? 0) + 1);
    }
    if (clashing.every((file, index) => ids.get(file) === before[index])) break;
    clashing = clashing.filter((file) => uses.get(ids.get(file) ?? "") !== 1);
  }
  // Only `a.md` beside `a.MD` is still left.
  for (const file of clashing) ids.set(file, file.path);
  return (file) => ids.get(file) ?? file.path;
}

function overLimit(excess: number): Problem {
  const limit = CHECKPOINT_LIMIT.toLocaleString("en");
  return {
    code: "too-many-checkpoints",
    message: `Only the ${limit} most recently changed checkpoints are read, which leaves out ${excess}. Run checkpoint prune.`,
  };
}
