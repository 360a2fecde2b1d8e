import { basename } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Problem } from "../base/errors";
import { mapYielding } from "../base/yielding";
import { followBranchRenames } from "../git/reflog";
import type { Status } from "../git/status";
import { discoverNotes, discoverYielding, type FoundFile } from "../notes/discover";
import { guessNotes, listTrackedText, usualFolders } from "../notes/guess";
import { idsFor, stemOf } from "../notes/ids";
import { commitTimesOf } from "../notes/last-commits";
import { type Loaded, loadNote, notACheckpoint } from "../notes/load";
import { isHidden } from "../notes/locations";
import type { NoteFile } from "../notes/model";
import { readNote } from "../notes/read/read";
import type { Project } from "../project/project";
import { Checkpoint } from "./model";

export { stemOf };

const CHECKPOINT_LIMIT = 10_000;

type Entry = { readonly file: FoundFile; readonly loaded: Loaded | null };
type LoadedEntry = Entry & { readonly loaded: Loaded };

/** The checkpoints of a project. A listing skims each note, and reads again only those that changed. */
export class Catalog {
  /** What the last listing had to leave out. */
  notices: readonly Problem[] = [];
  private entries = new Map<string, Entry>();

  constructor(private readonly project: Project) {}

  /** The notes in the places kept for notes, newest first. It asks git nothing, so it guesses none. */
  list(): Checkpoint[] {
    const files = this.withinLimit(discoverNotes(this.project));
    return this.checkpointsOf(files.map((file) => this.entryFor(file)));
  }

  /** All notes, newest first, the guessed ones too and each with its true age. Other work runs between notes. */
  async listYielding(reading: Status | null | Promise<Status | null> = null): Promise<Checkpoint[]> {
    const { repo } = this.project;
    // Status takes longest, so all but the untracked notes are read while it runs.
    const [status, { tracked, known }] = await Promise.all([reading, this.entriesWithoutStatus()]);
    const untracked = status?.entries.filter(({ code }) => code === "??").map(({ path }) => path) ?? [];
    const entries = await this.withGuesses(known, untracked);
    const now = this.project.now().getTime();
    const undated = entries
      .filter(isLoaded)
      .filter(({ loaded }) => !loaded.isLookalike && (loaded.head.createdAt?.instant ?? Infinity) > now);
    return this.checkpointsOf(
      entries,
      repo && status ? await commitTimesOf(repo, status, tracked, undated) : undefined,
    );
  }

  private async entriesWithoutStatus(): Promise<{ tracked: string[]; known: Entry[] }> {
    const { root, repo, settings } = this.project;
    const [tracked, placed] = await Promise.all([
      repo ? listTrackedText(repo, settings) : [],
      nextTurn().then(async () => this.entriesFor(this.withinLimit(await discoverYielding(this.project)))),
    ]);
    const maybeIgnored = usualFolders(root).flatMap(({ files }) => files);
    return { tracked, known: await this.withGuesses(placed, [...tracked, ...maybeIgnored]) };
  }

  private async withGuesses(known: readonly Entry[], paths: readonly string[]): Promise<Entry[]> {
    const listed = new Set(known.map(({ file }) => (file.inMainCheckout ? null : file.path)));
    const taken = new Set(known.map(({ file }) => file.realPath));
    const others = paths.filter((path) => !listed.has(path));
    const guesses = guessNotes(this.project, others).filter(({ realPath }) => !taken.has(realPath));
    return [...known, ...(await this.entriesFor(this.withinLimit(guesses, known.length)))];
  }

  private withinLimit(files: FoundFile[], taken = 0): FoundFile[] {
    const room = CHECKPOINT_LIMIT - taken;
    if (taken === 0) this.notices = [];
    if (files.length <= room) return files;
    if (this.notices.length === 0) this.notices = [overLimit(files.length - room)];
    return files.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, room);
  }

  private entriesFor(files: readonly FoundFile[]): Promise<Entry[]> {
    return mapYielding(files, (file) => this.entryFor(file));
  }

  private entryFor(file: FoundFile): Entry {
    const known = this.entries.get(file.absolutePath);
    const isSame = known?.file.size === file.size && known.file.modifiedAt === file.modifiedAt;
    return isSame ? known : { file, loaded: loadNote(file) };
  }

  private checkpointsOf(entries: readonly Entry[], commitTimes?: ReadonlyMap<string, number>): Checkpoint[] {
    const { repo, settings } = this.project;
    this.entries = new Map(entries.map((entry) => [entry.file.absolutePath, entry]));
    // A lookalike or a hidden file in a place kept for notes still takes its id, so that no other note's id changes.
    const named = entries
      .filter(isLoaded)
      .filter(({ file, loaded }) => file.foundBy !== "habit" || !loaded.isLookalike);
    const idOf = idsFor(
      named.map(({ file }) => file),
      basename(repo?.mainRoot ?? ""),
    );
    const [now, branchNow] = [this.project.now().getTime(), followBranchRenames(repo)];
    return named
      .filter(({ file, loaded }) => !loaded.isLookalike && !isHidden(settings, file.path))
      .map(({ file, loaded }) => {
        const [guessed, committedAt] = [file.foundBy === "habit", commitTimes?.get(file.absolutePath)];
        return new Checkpoint({ ...file, guessed, committedAt, now, branchNow }, idOf(file), loaded);
      })
      .sort(newestFirst);
  }
}

function isLoaded(entry: Entry): entry is LoadedEntry {
  return entry.loaded !== null;
}

/** Without the guessed notes, which nothing prunes, carries on or rewrites unasked. `survey` has them all. */
export function listCheckpoints(project: Project): Checkpoint[] {
  return new Catalog(project).list();
}

/** The checkpoint that these bytes would be, were they that file's. */
export function checkpointOf(file: NoteFile, bytes: Buffer, id = stemOf(file.path)): Checkpoint {
  const note = readNote(bytes, file.path, () => true) ?? notACheckpoint(file);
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

/** A note's date gives no more than the second. Telling the order within one costs a parse. */
function newestFirst(a: Checkpoint, b: Checkpoint): number {
  const seconds = Math.floor(b.instant / 1000) - Math.floor(a.instant / 1000);
  return seconds || exactInstantOf(b) - exactInstantOf(a) || (a.id < b.id ? 1 : -1);
}

function exactInstantOf({ note, instant, modifiedAt, hasOwnDate, isDatedInFuture }: Checkpoint): number {
  return (isDatedInFuture ? null : note.state?.savedAt) ?? (hasOwnDate ? modifiedAt : instant);
}

function overLimit(excess: number): Problem {
  const limit = CHECKPOINT_LIMIT.toLocaleString("en");
  return {
    code: "too-many-checkpoints",
    message: `Only the ${limit} most recently changed checkpoints are read, which leaves out ${excess}. Run checkpoint prune.`,
  };
}
