import type { ItemList } from "../notes/model";
import { promptsIn } from "../notes/write/prompts";
import type { Checkpoint } from "./model";

/** What the work waits for is an open question that starts with this. */
export const BLOCKED_LEAD = "Blocked: ";

/** Something that can be ticked off. `text` has no `BLOCKED_LEAD`. */
export type Item = {
  readonly kind: ItemList | "blocked";
  readonly text: string;
  /** Set when it comes from an earlier checkpoint of the task. */
  readonly writtenAt: number | null;
};

export function isBlocker(text: string): boolean {
  return text.startsWith(BLOCKED_LEAD);
}

/** What the work waits for. Cheap for a note that says nothing of it. */
export function blockedOn({ note }: Checkpoint): string | null {
  const blocker = note.body.includes(BLOCKED_LEAD) ? note.words.open.findLast(isBlocker) : undefined;
  return blocker?.slice(BLOCKED_LEAD.length) ?? null;
}

/** Its blocker, then the next steps in order, the open questions and the unverified claims. `task` is newest first. */
export function openItemsIn(task: readonly Checkpoint[]): Item[] {
  const blocker = task[0] && blockedOn(task[0]);
  const blocked: Item[] = blocker ? [{ kind: "blocked", text: blocker, writtenAt: null }] : [];
  return [...blocked, ...itemsIn(task, "next"), ...itemsIn(task, "open"), ...itemsIn(task, "notVerified")];
}

export function itemsIn(task: readonly Checkpoint[], kind: ItemList): Item[] {
  const holder = holderOf(task, kind);
  const writtenAt = holder === task[0] ? null : (holder?.instant ?? null);
  return holder ? listOf(holder, kind).map((text) => ({ kind, text, writtenAt })) : [];
}

/**
 * The checkpoint whose list counts for the task: a quick save writes none, so the last one that was written stands.
 * Null when there is none, or its last item was closed.
 */
export function holderOf<C extends Checkpoint>(task: readonly C[], kind: ItemList): C | null {
  for (const checkpoint of task) {
    const { state, words } = checkpoint.note;
    if (listOf(checkpoint, kind).length > 0) return checkpoint;
    // Whoever says what is verified has also said what is not.
    if (state?.emptied?.includes(kind) || (kind === "notVerified" && words.verified.length > 0)) return null;
  }
  return null;
}

/** Decisions and warnings add up over a task, back to where their list was given anew. Those that count, newest first. */
export function holdersOf<C extends Checkpoint>(task: readonly C[], list: "decisions" | "avoid"): C[] {
  const start = task.findIndex(({ note }) => note.state?.emptied?.includes(list));
  return task.slice(0, start === -1 ? undefined : start + 1).filter(({ note }) => note.words[list].length > 0);
}

function listOf({ note }: Checkpoint, kind: ItemList): readonly string[] {
  return kind === "open" ? note.words.open.filter((text) => !isBlocker(text)) : note.words[kind];
}

/** The parts of a scaffold that still hold their prompt, such as "goal" and "next step". Cheap for any other note. */
export function unfilledParts({ note }: Checkpoint): string[] {
  return promptsIn(note.body);
}
