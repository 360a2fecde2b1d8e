import { DAY } from "../base/text/time";
import type { Checkpoint } from "../checkpoints/model";
import type { Settings } from "../project/settings";

export const DESTRUCTIVE_DAYS = 14;

/** Anyone's note may lie in the `auto` folder; only one that says that it is automatic ever goes unasked. */
export function isAutomaticSave(checkpoint: Checkpoint): boolean {
  return checkpoint.automatic && checkpoint.note.state?.automatic !== undefined;
}

export function isBeforeDestructive(checkpoint: Checkpoint): boolean {
  return checkpoint.note.state?.automatic?.trigger === "destructive";
}

/** Groups checkpoints by the branch that they name, keeping their order. */
export function byBranch(checkpoints: readonly Checkpoint[]): Map<string | null, Checkpoint[]> {
  const groups = new Map<string | null, Checkpoint[]>();
  for (const checkpoint of checkpoints) {
    const group = groups.get(checkpoint.branch);
    if (group) group.push(checkpoint);
    else groups.set(checkpoint.branch, [checkpoint]);
  }
  return groups;
}

export type RetentionFacts = {
  readonly settings: Pick<Settings, "keepAutomatic" | "keepAutomaticDays">;
  readonly now: Date;
  /** The branches that exist. Each keeps its newest checkpoint, whatever its age. */
  readonly branches: ReadonlySet<string>;
};

/** The automatic checkpoints that are past their limits, among checkpoints that come newest first. */
export function automaticPastLimits(all: readonly Checkpoint[], facts: RetentionFacts): Checkpoint[] {
  const { settings, now, branches } = facts;
  const automatic = all.filter((checkpoint) => isAutomaticSave(checkpoint) && !checkpoint.pinned);
  const isOlder = (checkpoint: Checkpoint, days: number): boolean => now.getTime() - checkpoint.instant > days * DAY;
  const past = automatic.filter((each) => isBeforeDestructive(each) && isOlder(each, DESTRUCTIVE_DAYS));
  for (const [branch, counted] of byBranch(automatic.filter((each) => !isBeforeDestructive(each)))) {
    const sessions = new Set<string>();
    let kept = 0;
    for (const checkpoint of counted) {
      const session = rollingSessionOf(checkpoint);
      const isReplaced = session !== null && sessions.has(session);
      if (session !== null) sessions.add(session);
      const isNewestOfBranch = kept === 0 && branch !== null && branches.has(branch);
      const isWithinLimits = kept < settings.keepAutomatic && !isOlder(checkpoint, settings.keepAutomaticDays);
      if (isNewestOfBranch || (isWithinLimits && !isReplaced)) kept++;
      else past.push(checkpoint);
    }
  }
  return past.filter((checkpoint) => checkpoint !== automatic[0]);
}

/** Whether both are states of one session's rolling checkpoint. */
export function isSameSession(a: Checkpoint, b: Checkpoint): boolean {
  return a.branch === b.branch && rollingSessionOf(a) !== null && rollingSessionOf(a) === rollingSessionOf(b);
}

/** An agent that names no session still has one rolling checkpoint, under its own name. */
function rollingSessionOf({ note }: Checkpoint): string | null {
  return note.state?.automatic?.trigger === "session" ? (note.state.session ?? note.author ?? "") : null;
}
