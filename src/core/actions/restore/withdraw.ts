import { lstatOrNull } from "../../base/files/read";
import type { Checkpoint } from "../../checkpoints/model";
import { putBack } from "../../checkpoints/put-back";
import { listRecoverable } from "../../checkpoints/recoverable";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import { removeNoteFile } from "../../checkpoints/trash";
import { type Project, requireRepository } from "../../project/project";
import { dropRefs } from "../../snapshots/refs";

/** Takes back a save that began at `startedAt`, as if it had never been made. `made` is absent if it did not finish. */
export async function withdrawSave(project: Project, startedAt: number, made?: Checkpoint): Promise<void> {
  if (made) {
    const ref = await snapshotRefOf(project, made);
    await removeNoteFile(made);
    await dropRefs(requireRepository(project), ref ? [ref] : []);
  }
  // A save in a format with one note for each topic has sent the earlier one to the Trash.
  const displaced = (await listRecoverable(project, [])).find(
    ({ reason, ref, checkpoint }) =>
      reason === "replaced" && ref.at >= startedAt && !lstatOrNull(checkpoint.absolutePath),
  );
  if (displaced) await putBack(project, displaced);
}
