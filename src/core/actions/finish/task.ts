import { CheckpointError } from "../../base/errors";
import { isOurs, isReadable } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { otherOwnerOf } from "../../checkpoints/owner";
import { continuedBy, taskOf } from "../../checkpoints/task";
import { isAutomaticSave, isBeforeDestructive } from "../../retention/limits";

export type Staying = { readonly checkpoint: Checkpoint; readonly because: string };

export type WholeTask = {
  /** Its written checkpoints, oldest first. */
  readonly written: readonly Checkpoint[];
  /** Those of them that are summarised but stay where they are. */
  readonly staying: readonly Staying[];
  /** The automatic checkpoints that carry its words, and would go on showing its next step. */
  readonly automatic: readonly Checkpoint[];
};

/** The task that a checkpoint belongs to, from its first checkpoint to its last on that branch. */
export function wholeTaskOf(all: readonly Checkpoint[], chosen: Checkpoint): WholeTask {
  const named = writtenFor(all, chosen);
  const continuations = new Map<string, Checkpoint[]>();
  for (const later of all) {
    const earlier = later.automatic ? null : continuedBy(all, later)?.absolutePath;
    if (earlier) continuations.set(earlier, [...(continuations.get(earlier) ?? []), later]);
  }
  const after = ({ absolutePath }: Checkpoint): Checkpoint[] => continuations.get(absolutePath) ?? [];
  const chain = new Map(
    taskOf(all, named)
      .reverse()
      .map((each) => [each.absolutePath, each]),
  );
  const isNext = (each: Checkpoint): boolean => each.branch === named.branch && !chain.has(each.absolutePath);
  for (let next = after(named).find(isNext); next; next = after(next).find(isNext)) chain.set(next.absolutePath, next);
  const written = [...chain.values()].filter((each) => !each.automatic);
  refusePaused(written.at(-1) ?? named);

  const lastShared = written.findLastIndex((each) => after(each).some(({ absolutePath }) => !chain.has(absolutePath)));
  const staying = written.flatMap((checkpoint, index) => {
    const isAsked = checkpoint.absolutePath === named.absolutePath;
    const because = whyItStays(checkpoint, isAsked, index <= lastShared);
    return because ? [{ checkpoint, because }] : [];
  });
  const ids = new Set(written.map(({ id }) => id));
  const automatic = all.filter((each) => {
    const state = each.automatic && isAutomaticSave(each) && !isBeforeDestructive(each) ? each.note.state : null;
    return state !== null && !each.pinned && ids.has(state.automatic?.carried?.from ?? "");
  });
  return { written, staying, automatic };
}

function whyItStays(checkpoint: Checkpoint, isAsked: boolean, isShared: boolean): string | null {
  if (checkpoint.paused) return "it holds paused work";
  if (isAsked) return null;
  if (checkpoint.pinned) return "it is pinned";
  const owner = otherOwnerOf(checkpoint);
  if (owner) return `it is ${owner.name}'s`;
  if (!isOurs(checkpoint)) return "another tool or a person wrote it";
  return isShared ? "another task continues it" : null;
}

function writtenFor(all: readonly Checkpoint[], chosen: Checkpoint): Checkpoint {
  const from = chosen.note.state?.automatic?.carried?.from;
  const written = chosen.automatic ? all.find(({ id }) => id === from) : chosen;
  if (!written) {
    const message = `There is no task to finish: ${chosen.id} is an automatic checkpoint.`;
    throw new CheckpointError("no-task", message, "A task starts with a checkpoint that someone saves.");
  }
  if (isReadable(written)) return written;
  throw new CheckpointError(
    "unreadable",
    `${written.path} cannot be read, so it has no task.`,
    "Mend it or delete it.",
  );
}

function refusePaused({ paused, id }: Checkpoint): void {
  if (!paused) return;
  const message = `${id} is paused, so its snapshot may be the only copy of its work.`;
  throw new CheckpointError("paused", message, "Bring the work back first, or delete the checkpoint to give it up.");
}
