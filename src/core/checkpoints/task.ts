import { stemOf } from "./catalog";
import { itemsIn } from "./items";
import type { Checkpoint } from "./model";

/** The checkpoint and those that it continues, newest first. */
export function taskOf<C extends Checkpoint>(all: readonly C[], checkpoint: C): C[] {
  const task = [checkpoint];
  const paths = new Set([checkpoint.absolutePath]);
  for (let earlier = continuedBy(all, checkpoint); earlier; earlier = continuedBy(all, earlier)) {
    if (paths.has(earlier.absolutePath)) break;
    paths.add(earlier.absolutePath);
    task.push(earlier);
  }
  return task;
}

const byStem = new WeakMap<readonly Checkpoint[], Map<string, Checkpoint[]>>();

/** The checkpoint that this one continues; where that is gone, the nearest before it in the task. */
export function continuedBy<C extends Checkpoint>(all: readonly C[], checkpoint: Checkpoint): C | null {
  const { continues, ancestors = [] } = checkpoint.note.state ?? {};
  if (continues === undefined) return null;
  const isBefore = (other: Checkpoint): boolean => other.savedAt <= checkpoint.savedAt;
  const direct = otherWithId(all, continues, checkpoint);
  // An update makes a note newer than one that continues it, but a newer current.md is another note.
  if (direct && (stemOf(direct.path) !== "current" || isBefore(direct))) return direct;
  return ancestors.map((id) => otherWithId(all, id, checkpoint)).find((each) => each && isBefore(each)) ?? null;
}

function otherWithId<C extends Checkpoint>(all: readonly C[], id: string, checkpoint: Checkpoint): C | null {
  let index = byStem.get(all);
  if (!index) {
    index = new Map();
    for (const each of all) index.set(stemOf(each.path), [...(index.get(stemOf(each.path)) ?? []), each]);
    byStem.set(all, index);
  }
  // An id grows or shrinks by a folder as other notes of the same name come and go.
  const namesakes = (index.get(stemOf(id)) ?? []).filter(
    (each) => each.absolutePath !== checkpoint.absolutePath,
  ) as C[];
  return namesakes.find((each) => each.id === id) ?? namesakes.find((each) => !each.automatic) ?? null;
}

/** `writtenAt` is set when the step is an earlier checkpoint's. */
export type NextStep = { readonly text: string; readonly writtenAt: number | null };

/** A quick save writes no next step, so the last one of its task stands in. `task` is newest first. */
export function nextStepIn(task: readonly Checkpoint[]): NextStep | null {
  const [step] = itemsIn(task, "next");
  return step ? { text: step.text, writtenAt: step.writtenAt } : null;
}
