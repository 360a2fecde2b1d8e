import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { errnoOf, type Problem } from "../errors";
import { discoverNotes } from "../notes/discover";
import { NOTE_SIZE_LIMIT, type Note, type NoteHead } from "../notes/model";
import { readNote, skimNote, tooLarge, unreadNote } from "../notes/read/read";
import type { Project } from "../project";
import { endOf } from "../text/time";
import type { Checkpoint, NoteFile } from "./model";

const CHECKPOINT_LIMIT = 10_000;

/** A note's head, and the rest once somebody asks for it. */
type Reading = { readonly head: NoteHead; readonly note: () => Note };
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
    this.entries = new Map(files.map((file) => [file.absolutePath, this.entryFor(file)]));
    const notes = [...this.entries.values()].flatMap(({ file, reading }) => (reading ? [{ file, reading }] : []));
    const idOf = idsFor(
      notes.map(({ file }) => file),
      basename(this.project.repo?.mainRoot ?? ""),
    );
    return notes.map(({ file, reading }) => assemble(file, idOf(file), reading)).sort(newestFirst);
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
  return assemble(file, id, { head: note, note: () => note });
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
  const unread = (problem: Problem): Reading => {
    const note = unreadNote(file.path, problem);
    return { head: note, note: () => note };
  };
  if (file.size > NOTE_SIZE_LIMIT) return unread(tooLarge(file.size));
  let source: Buffer | Note;
  try {
    source = readFileSync(file.absolutePath);
  } catch (error) {
    const code = errnoOf(error);
    return code === "ENOENT" ? null : unread({ code: "unreadable", message: `The note cannot be opened (${code}).` });
  }
  const head = skimNote(source, file.path);
  const note = (): Note => {
    if (Buffer.isBuffer(source)) source = readNote(source, file.path) ?? notACheckpoint(file);
    return source;
  };
  return head && { head, note };
}

function notACheckpoint(file: NoteFile): Note {
  return unreadNote(file.path, { code: "not-a-checkpoint", message: "The file does not read as a checkpoint." });
}

function assemble(file: NoteFile, id: string, { head, note }: Reading): Checkpoint {
  const { createdAt } = head;
  // A note that gives only its day is placed within that day by its file's time.
  const isVague =
    createdAt?.precision === "day" && file.modifiedAt >= createdAt.instant && file.modifiedAt <= endOf(createdAt);
  return {
    ...file,
    id,
    branch: head.branch,
    instant: createdAt && !isVague ? createdAt.instant : file.modifiedAt,
    get note() {
      return note();
    },
    get title() {
      return note().title ?? id;
    },
    get pinned() {
      return note().state?.pinned ?? note().expiresAt === "never";
    },
    get paused() {
      return note().state?.paused ?? false;
    },
  };
}

function newestFirst(a: Checkpoint, b: Checkpoint): number {
  const exactly = ({ note, modifiedAt }: Checkpoint): number => note.state?.savedAt ?? modifiedAt;
  return b.instant - a.instant || exactly(b) - exactly(a) || (a.id < b.id ? 1 : -1);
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
