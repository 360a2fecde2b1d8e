import { latestOn } from "../checkpoints/find";
import type { Checkpoint } from "../checkpoints/model";
import type { Survey } from "../checkpoints/select";
import { isBeforeDestructive } from "../history/retention";

// Finding a note's session costs a parse, and a session's own checkpoint is among the newest.
const RECENT = 100;

/**
 * The session's own checkpoint, else the branch's latest; an automatic one only where nobody has written any. Work that
 * another session discarded is no place to start.
 */
export function startingPoint({ all, status }: Survey, session: string | null): Checkpoint | null {
  const branch = status?.branch ?? null;
  const isOwn = ({ note }: Checkpoint): boolean => session !== null && note.state?.session === session;
  const recent = all.slice(0, RECENT);
  const automatic = recent.filter((each) => each.automatic && each.branch === branch);
  return (
    latestOn(recent.filter(isOwn), branch) ??
    latestOn(all, branch) ??
    automatic.find(isOwn) ??
    automatic.find((each) => !isBeforeDestructive(each)) ??
    null
  );
}
