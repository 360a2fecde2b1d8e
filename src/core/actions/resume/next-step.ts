import type { Checkpoint } from "../../checkpoints/model";

/** `writtenAt` is set when the step is an earlier checkpoint's. */
export type NextStep = { readonly text: string; readonly writtenAt: number | null };

/** A quick save writes no next step, so the last one of its task stands in. `task` is newest first. */
export function nextStepIn(task: readonly Checkpoint[]): NextStep | null {
  for (const [index, { note, instant }] of task.entries()) {
    const [text] = note.words.next;
    if (text !== undefined) return { text, writtenAt: index === 0 ? null : instant };
  }
  return null;
}
