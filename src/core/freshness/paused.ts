import { lazy } from "../base/lazy";
import { listCheckpoints } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import type { Project } from "../project/project";
import type { FileFacts } from "./facts";

/**
 * Gives the paused checkpoint that holds a file's saved edits: the checkpoint itself, or a later one, since a pause
 * also puts away what the earlier checkpoints of its task recorded.
 */
export function findPauses(
  project: Project,
  all: readonly Checkpoint[] | undefined,
): (checkpoint: Checkpoint, file: FileFacts) => Checkpoint | null {
  const pauses = lazy(() => (all ?? listCheckpoints(project)).filter(({ automatic, paused }) => paused && !automatic));
  return (checkpoint, { path, recorded, base, working, head }) => {
    if (checkpoint.paused) return checkpoint;
    if (recorded === base || working === recorded || working !== head || head === recorded) return null;
    const id = checkpoint.note.state?.automatic?.carried?.from ?? checkpoint.id;
    const holdsIt = ({ savedAt, branch, note: { state } }: Checkpoint): boolean => {
      const held = state?.fingerprints?.find((each) => each.path === path && each.recorded !== each.base);
      const isSameTask = state?.continues === id || state?.ancestors?.includes(id) === true;
      const isLater = savedAt >= checkpoint.savedAt && branch === checkpoint.branch;
      return held !== undefined && isLater && (held.recorded === recorded || isSameTask);
    };
    return pauses().find(holdsIt) ?? null;
  };
}
