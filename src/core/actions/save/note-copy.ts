import { readFileSync } from "node:fs";
import { checkpointOf, isReadable } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { withLock } from "../../git/lock";
import type { Project } from "../../project/project";
import { findSnapshotRef } from "../../snapshots/refs";
import { replaceNoteCopy } from "../../snapshots/take";

/** Brings the snapshot's copy of a note up to date with words that were typed into the file. */
export async function copyTypedWords(project: Project, checkpoint: Checkpoint): Promise<void> {
  const { repo } = project;
  const id = checkpoint.note.state?.snapshot;
  if (!repo || id === undefined) return;
  await withLock(repo, "notes", async () => {
    const bytes = readFileSync(checkpoint.absolutePath);
    const typed = checkpointOf(checkpoint, bytes, checkpoint.id);
    // A note that was emptied, or a duplicate of it under another name, must not cost the copy that could restore it.
    if (!isReadable(typed) || typed.note.state?.snapshot !== id) return;
    if ((await findSnapshotRef(repo, id))?.notePath !== checkpoint.path) return;
    await replaceNoteCopy(project, id, { path: checkpoint.path, bytes });
  });
}
