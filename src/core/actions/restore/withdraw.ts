import type { Checkpoint } from "../../checkpoints/model";
import { putBack } from "../../checkpoints/put-back";
import { listRecoverable } from "../../checkpoints/recoverable";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import { removeNoteFile } from "../../checkpoints/trash";
import { type Project, requireRepository } from "../../project/project";
import { dropRefs } from "../../snapshots/refs";

/** Takes away a checkpoint whose save began at `startedAt`, as if it had never been made. */
export async function withdrawCheckpoint(project: Project, checkpoint: Checkpoint, startedAt: number): Promise<void> {
  const ref = await snapshotRefOf(project, checkpoint);
  await removeNoteFile(checkpoint);
  await dropRefs(requireRepository(project), ref ? [ref] : []);
  // A save in a format with one note for each topic has sent the earlier one to the trash.
  const displaced = (await listRecoverable(project, [])).find(
    ({ ref: { kind, notePath, at } }) => kind === "trash" && notePath === checkpoint.path && at >= startedAt,
  );
  if (displaced) await putBack(project, displaced);
}
