import { join } from "node:path";
import { readTextOrNull } from "../base/files/read";
import { DAY } from "../base/text/time";
import { hasItsNote, promisedUntil, trashSnapshot } from "../checkpoints/trash";
import type { Repository } from "../git/repository";
import { FORK_MARKER } from "../git/worktrees";
import { automaticFolderOf } from "../notes/locations";
import { type Project, requireRepository } from "../project/project";
import { DEFAULT_SETTINGS } from "../project/settings";
import { dropRefs, listSnapshotRefs, type SnapshotRef, worktreeRootOf } from "../snapshots/refs";
import { relabel } from "../snapshots/relabel";
import { DESTRUCTIVE_DAYS } from "./limits";

/** In each worktree. */
const MOST_SAFETY_SNAPSHOTS = 20;
const MOST_SUPERSEDED = 50;

/** A slip in the settings file brings back the defaults, which may keep less than the user asked for. */
export function knowsItsLimits({ settingsProblems }: Project): boolean {
  return settingsProblems.length === 0;
}

/** Lets go of the refs whose stated time is over. Git frees their objects in its own time. */
export async function sweepStore(project: Project): Promise<void> {
  const repo = requireRepository(project);
  if (!knowsItsLimits(project)) return;
  const refs = await listSnapshotRefs(repo);
  const expired = new Set(expiredRefs(project, refs));
  await dropRefs(repo, [...expired]);
  await recordPromises(
    project,
    refs.filter((ref) => !expired.has(ref)),
  );
  // Nobody chose to lose these, so they get the time in the trash that a deletion gets.
  const days = Math.max(project.settings.keepAutomaticDays, DESTRUCTIVE_DAYS);
  for (const ref of refs) {
    const isPast = ref.kind === "saved" && isAutomaticRef(project, ref) && isOlder(project, ref, days);
    if (isPast && !hasItsNote(repo, ref)) await trashSnapshot(project, ref.id);
  }
}

/** What an earlier release put in the trash has no date, and a branch without the settings file would cut its time. */
async function recordPromises(project: Project, refs: readonly SnapshotRef[]): Promise<void> {
  if (project.settings.recoverableDays <= DEFAULT_SETTINGS.recoverableDays) return;
  const changes = refs.flatMap((from) => {
    const until = from.kind === "trash" ? promisedUntil(project, from) : undefined;
    const isLonger = until !== undefined && until > (from.until ?? 0);
    return isLonger ? [{ from, ref: from.name, label: { ...from, until }, note: null }] : [];
  });
  if (changes.length > 0) await relabel(requireRepository(project), changes);
}

/** Deleted checkpoints and safety snapshots that are past their limits, among refs that come newest first. */
export function expiredRefs(project: Project, refs: readonly SnapshotRef[]): SnapshotRef[] {
  const repo = requireRepository(project);
  if (!knowsItsLimits(project)) return [];
  const isPast = (ref: SnapshotRef): boolean =>
    isOlder(project, ref, project.settings.recoverableDays) && project.now().getTime() > (ref.until ?? 0);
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
      return (isSurplus || isPast(ref)) && !standsInForSnapshot(repo, ref, refs) && !beganFork(repo, ref);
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

/** A fork's changes are measured from the snapshot that it began as, for as long as the fork lives. */
function beganFork({ commonDir }: Repository, { worktree, id }: SnapshotRef): boolean {
  const marker = worktree === null ? null : readTextOrNull(join(commonDir, "worktrees", worktree, FORK_MARKER));
  return marker?.includes(id) ?? false;
}

function isOlder(project: Project, { at }: SnapshotRef, days: number): boolean {
  return project.now().getTime() - at > days * DAY;
}
