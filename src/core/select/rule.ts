import { isReadable } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import { isMine } from "../checkpoints/owner";
import { taskOf } from "../checkpoints/task";
import { isBeforeDestructive } from "../retention/limits";

/** What is about to be done with the checkpoint. */
export type Purpose = "read" | "rewrite-note" | "change-files";

export type Asker = {
  readonly purpose: Purpose;
  /** The agent session that asks. A person has none. */
  readonly session?: string | null;
};

// Finding a note's session costs a parse, and a session's own checkpoint is among the newest.
const RECENT = 100;

/**
 * The one rule for which checkpoint is meant when none is named; null when this branch has none that fits. `all` is
 * what this worktree lists, newest first.
 */
export function defaultCheckpoint<C extends Checkpoint>(
  all: readonly C[],
  branch: string | null,
  { purpose, session = null }: Asker,
): C | null {
  const isOwn = ({ note }: Checkpoint): boolean => session !== null && note.state?.session === session;
  // Asking this parses the note, so no list is filtered by it whole.
  const isWritten = (each: Checkpoint): boolean => isWrittenOn(each, branch);
  const written =
    session === null
      ? []
      : all
          .filter((each) => countsFor(each, branch))
          .slice(0, RECENT)
          .filter(isWritten);
  const automatic = all.filter((each) => each.automatic && each.branch === branch).slice(0, RECENT);
  const latest = all.find((each) => !each.guessed && isWritten(each) && isMine(each)) ?? null;

  const own =
    written.find(isOwn) ?? automatic.find((each) => isOwn(each) && (!latest || isAnotherTask(all, latest, each)));
  if (purpose === "rewrite-note")
    return own?.automatic ? (written.find(({ id }) => id === carriedFrom(own)) ?? null) : (own ?? latest);
  // A pause puts away the whole worktree's edits, the session's among them.
  if (own) return written.find((each) => each.savedAt > own.savedAt && each.paused) ?? own;
  // A guessed note or another person's can be read, but nothing is done with it unless it is named.
  const isNewerGuess = (each: Checkpoint): boolean =>
    each.guessed && isWritten(each) && isMine(each) && displaces(each, latest);
  const toRead = purpose === "read" ? (all.find(isNewerGuess) ?? latest ?? all.find(isWritten)) : latest;
  // Work that somebody else discarded is no place to start.
  return toRead ?? automatic.find((each) => !isBeforeDestructive(each)) ?? null;
}

/** The written checkpoint of a branch that the rule gives a person to read. */
export function latestOn<C extends Checkpoint>(all: readonly C[], branch: string | null): C | null {
  const meant = defaultCheckpoint(all, branch, { purpose: "read" });
  return meant?.automatic ? null : meant;
}

/** A note that names no branch counts for every branch. */
export function isWrittenOn(checkpoint: Checkpoint, branch: string | null): boolean {
  return countsFor(checkpoint, branch) && isReadable(checkpoint);
}

function countsFor(checkpoint: Checkpoint, branch: string | null): boolean {
  return !checkpoint.automatic && (checkpoint.branch ?? branch) === branch;
}

/** What to show where the rule gives nothing. */
export function standIn(all: readonly Checkpoint[], branch: string | null): Checkpoint | null {
  return (
    all.find((each) => !each.automatic && isReadable(each)) ??
    all.find((each) => each.automatic && each.branch === branch) ??
    all[0] ??
    null
  );
}

/** A file's time says little of a guessed note, which a tool may touch at any moment. Only its own date counts. */
function displaces({ hasOwnDate, note }: Checkpoint, latest: Checkpoint | null): boolean {
  return !latest || (hasOwnDate && (note.createdAt?.instant ?? 0) > latest.instant);
}

/** Whether someone else has begun a task since a session's automatic checkpoint. */
function isAnotherTask(all: readonly Checkpoint[], latest: Checkpoint, own: Checkpoint): boolean {
  // An agent does not always pass its session on when it saves.
  const mayBeOwn = latest.note.state?.session === undefined && latest.note.author === own.note.author;
  return latest.savedAt >= own.savedAt && !mayBeOwn && !taskOf(all, latest).some(({ id }) => id === carriedFrom(own));
}

function carriedFrom({ note }: Checkpoint): string | undefined {
  return note.state?.automatic?.carried?.from;
}
