import { CheckpointError } from "../base/errors";
import { type Project, requireRepository } from "../project/project";
import { readSnapshot, type Snapshot } from "../snapshots/open";
import { findSnapshotRef, type SnapshotRef } from "../snapshots/refs";
import type { Checkpoint } from "./model";

/** The ref of a checkpoint's snapshot, whose `edits` says how much it holds. Null when there is none. */
export async function snapshotRefOf(project: Project, checkpoint: Checkpoint): Promise<SnapshotRef | null> {
  return project.repo && findSnapshotRef(project.repo, checkpoint.note.state?.snapshot);
}

/** Whether its snapshot is in this repository, and has something to bring back. */
export async function holdsEdits(project: Project, checkpoint: Checkpoint): Promise<boolean> {
  return Boolean((await snapshotRefOf(project, checkpoint))?.edits);
}

export async function openSnapshot(project: Project, checkpoint: Checkpoint): Promise<Snapshot> {
  const repo = requireRepository(project);
  const ref = await snapshotRefOf(project, checkpoint);
  if (ref) return readSnapshot(repo, ref);
  throw new CheckpointError(
    "no-snapshot",
    `${checkpoint.id} has no snapshot${checkpoint.note.state?.snapshot ? " in this repository" : ""}.`,
    checkpoint.note.state?.snapshot
      ? "A clone or a push does not carry snapshots. Work in the repository where it was saved, or resume the note."
      : "It is a note alone, so there are no files to bring back. You can still resume it.",
  );
}
