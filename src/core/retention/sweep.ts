import { DAY } from "../base/text/time";
import { hasItsNote, trashSnapshot } from "../checkpoints/trash";
import type { Repository } from "../git/repository";
import { automaticFolderOf } from "../notes/locations";
import { type Project, requireRepository } from "../project/project";
import { dropRefs, listSnapshotRefs, type SnapshotRef, worktreeRootOf } from "../snapshots/refs";
import { DESTRUCTIVE_DAYS } from "./limits";

/** In each worktree. */
const MOST_SAFETY_SNAPSHOTS = 20;
const MOST_SUPERSEDED = 50;

/** Lets go of the refs whose stated time is over. Git frees their objects in its own time. */
export async function sweepStore(project: Project): Promise<void> {
  const repo = requireRepository(project);
  const refs = await listSnapshotRefs(repo);
  await dropRefs(repo, expiredRefs(project, refs));
  // Nobody chose to lose these, so they get the time in the trash that a deletion gets.
  const days = Math.max(project.settings.keepAutomaticDays, DESTRUCTIVE_DAYS);
  for (const ref of refs) {
    const isPast = ref.kind === "saved" && isAutomaticRef(project, ref) && isOlder(project, ref, days);
    if (isPast && !hasItsNote(repo, ref)) await trashSnapshot(project, ref.id);
  }
}

/** Deleted checkpoints and safety snapshots that are past their limits, among refs that come newest first. */
export function expiredRefs(project: Project, refs: readonly SnapshotRef[]): SnapshotRef[] {
  const repo = requireRepository(project);
  const isPast = (ref: SnapshotRef): boolean => isOlder(project, ref, project.settings.recoverableDays);
  const seen = new Map<string, number>();
  const countNewer = ({ kind, worktree }: SnapshotRef): number => {
    const key = `${kind} ${worktree ?? ""}`;
    const newer = seen.get(key) ?? 0;
    seen.set(key, newer + 1);
    return newer;
  };
  return refs.filter((ref) => {
    if (ref.kind === "trash") {
      const isSurplus = ref.cause === "superseded" && countNewer(ref) >= MOST_SUPERSEDED;
      return (isSurplus || isPast(ref)) && !standsInForSnapshot(repo, ref, refs);
    }
    if (ref.kind !== "safety") return false;
    const newer = countNewer(ref);
    const isUndoTarget = newer === 0 && worktreeRootOf(repo, ref.worktree) !== null;
    return !isUndoTarget && (isPast(ref) || newer >= MOST_SAFETY_SNAPSHOTS);
  });
}

export function isAutomaticRef({ settings }: Project, ref: SnapshotRef): boolean {
  return ref.notePath?.startsWith(`${automaticFolderOf(settings)}/`) ?? false;
}

/** A note that came back without us, as from git, finds its snapshot in the trash. */
function standsInForSnapshot(repo: Repository, ref: SnapshotRef, refs: readonly SnapshotRef[]): boolean {
  return hasItsNote(repo, ref) && !refs.some(({ kind, id }) => kind === "saved" && id === ref.id);
}

function isOlder(project: Project, { at }: SnapshotRef, days: number): boolean {
  return project.now().getTime() - at > days * DAY;
}
