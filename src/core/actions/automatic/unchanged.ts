import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../../base/text/time";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot, snapshotRefOf } from "../../checkpoints/snapshot-of";
import { judgeOne } from "../../freshness/check";
import type { Status } from "../../git/status";
import type { AutomaticTrigger } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { isAutomaticSave, isBeforeDestructive } from "../../retention/limits";
import { latestOn } from "../../select/rule";
import { lookAtPaths } from "../../snapshots/disk";
import type { SavedFile } from "../../snapshots/manifest";
import { stagedByStatus } from "../../snapshots/staged";
import { covers, type Digest, hasSameTree, workIn } from "./digest";

/** A run of destructive commands on an unchanged tree shares one checkpoint for this long. */
const SAME_DANGER = 10 * MINUTE;

export type CurrentState = {
  /** Newest first. */
  readonly all: readonly Checkpoint[];
  readonly status: Status;
  readonly digest: Digest;
  readonly trigger: AutomaticTrigger;
};

/** The checkpoint that already holds the current state, for as long as this trigger needs it held. */
export async function findSaveOfSameState(project: Project, current: CurrentState): Promise<Checkpoint | null> {
  const holder = automaticSaveOfSameState(project, current) ?? (await writtenSaveOfSameState(project, current));
  const needsSnapshot = holder !== null && project.settings.snapshots;
  return needsSnapshot && (await snapshotRefOf(project, holder))?.kind !== "saved" ? null : holder;
}

function automaticSaveOfSameState(project: Project, { all, status, digest, trigger }: CurrentState): Checkpoint | null {
  const digestIn = ({ note }: Checkpoint): string | undefined => note.state?.automatic?.digest;
  const automatic = all.filter((each) => each.automatic && each.branch === status.branch && isAutomaticSave(each));
  if (trigger === "destructive") {
    const isRecent = (each: Checkpoint): boolean => project.now().getTime() - each.instant < SAME_DANGER;
    return (
      automatic.find((each) => isBeforeDestructive(each) && isRecent(each) && covers(digestIn(each), digest)) ?? null
    );
  }
  // Two windows on one tree may each hold unsaved text, so the holder need not be the very newest.
  const holder = automatic.find((each) => covers(digestIn(each), digest));
  if (!holder) return null;
  // A time in the future comes from a clock that has since been set back.
  const isLater = (each: Checkpoint): boolean =>
    each.savedAt > holder.savedAt && each.savedAt <= project.now().getTime();
  return automatic.some((each) => isLater(each) && !hasSameTree(digestIn(each), digest)) ? null : holder;
}

/** A written checkpoint has no digest, but its fingerprints say as much. It may be updated or deleted at any time. */
async function writtenSaveOfSameState(
  project: Project,
  { all, status, digest, trigger }: CurrentState,
): Promise<Checkpoint | null> {
  const latest = trigger === "destructive" || digest.unsaved !== null ? null : latestOn(all, status.branch);
  const fingerprints = latest?.note.state?.fingerprints;
  if (!latest || !fingerprints) return null;
  const recorded = new Set(fingerprints.map(({ path }) => path));
  if (!workIn(project, status).every(({ path, isRepository }) => isRepository || recorded.has(path))) return null;
  const { basis, freshness } = await judgeOne(project, latest, status);
  const isAsRecorded = freshness.files.every(({ path, change }) => change === "unchanged" || !recorded.has(path));
  const isSame = basis.baseCommit === status.head && isAsRecorded;
  return isSame && (await holdsModesAndIndex(project, latest, status)) ? latest : null;
}

/** Fingerprints are of the files' text alone. */
async function holdsModesAndIndex(project: Project, checkpoint: Checkpoint, status: Status): Promise<boolean> {
  if (!project.settings.snapshots) return true;
  const snapshot = await openSnapshot(project, checkpoint).catch(() => null);
  if (!snapshot) return false;
  const { files, leftOut } = snapshot.manifest;
  const staged = await stagedByStatus(requireRepository(project), status);
  const known = new Set([...files, ...leftOut].map(({ path }) => path));
  const look = lookAtPaths(project.root, [...known]);
  const isAsSaved = ({ path, work, staged: then }: SavedFile): boolean => {
    const now = look(path);
    const hasSameMode = work === undefined || work?.mode === (now.kind === "file" ? now.mode : undefined);
    return hasSameMode && isDeepStrictEqual(then, staged.get(path));
  };
  return files.every(isAsSaved) && workIn(project, status).every(({ path }) => known.has(path));
}
