import type { Checkpoint } from "../checkpoints/model";
import { isBeforeDestructive } from "../retention/limits";
import { latestOn, taskOf } from "./by-name";
import type { Survey } from "./select";

// Finding a note's session costs a parse, and a session's own checkpoint is among the newest.
const RECENT = 100;

/**
 * The session's own checkpoint, else the branch's latest, else its newest automatic one. Work that another session
 * discarded is no place to start.
 */
export function startingPoint(found: Survey, session: string | null): Checkpoint | null {
  const written = writtenBy(found, session);
  if (written) return written;
  const branch = found.status?.branch ?? null;
  const latest = latestOn(found.all, branch);
  const automatic = found.all.slice(0, RECENT).filter((each) => each.automatic && each.branch === branch);
  const own = automatic.find((each) => isOf(session, each));
  if (own && (!latest || isAnotherTask(found, latest, own))) return own;
  return latest ?? automatic.find((each) => !isBeforeDestructive(each)) ?? null;
}

/** The newest checkpoint that this session wrote on this branch. */
export function writtenBy({ all, status }: Survey, session: string | null): Checkpoint | null {
  const own = all
    .filter((each) => !each.automatic)
    .slice(0, RECENT)
    .filter((each) => isOf(session, each));
  return latestOn(own, status?.branch ?? null);
}

function isOf(session: string | null, { note }: Checkpoint): boolean {
  return session !== null && note.state?.session === session;
}

/** Whether someone else has begun a task since the session's automatic checkpoint. */
function isAnotherTask({ all }: Survey, latest: Checkpoint, own: Checkpoint): boolean {
  // An agent does not always pass its session on when it saves.
  const mayBeOwn = latest.note.state?.session === undefined && latest.note.author === own.note.author;
  const carried = own.note.state?.automatic?.carried?.from;
  return latest.savedAt > own.savedAt && !mayBeOwn && !taskOf(all, latest).some(({ id }) => id === carried);
}
