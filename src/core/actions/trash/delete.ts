import type { Checkpoint } from "../../checkpoints/model";
import type { Recoverable } from "../../checkpoints/recoverable";
import { deleteCheckpoints, trashSnapshot } from "../../checkpoints/trash";
import type { Project } from "../../project/project";
import { sweepStore } from "../../retention/sweep";

export const PAUSED_WARNING = "It is paused, so its snapshot may be the only copy of that work.";

/** Moves one checkpoint to the trash, or with `lost` the snapshot that is all there is of it. */
export async function moveToTrash(project: Project, checkpoint: Checkpoint, lost?: Recoverable): Promise<void> {
  await (lost ? trashSnapshot(project, lost.ref.id, "deleted") : deleteCheckpoints(project, [checkpoint]));
  // Should this fail, the next operation does it.
  await sweepStore(project).catch(() => {});
}
