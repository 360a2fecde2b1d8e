import type { Words } from "../model";

/** What a heading, a label, a tag or a front matter key introduces. */
export type Meaning =
  | keyof Words
  // Nearer or farther than `next`, `goal` and `state`; `passages.ts` says how far.
  | "first"
  | "remaining"
  | "resume"
  | "plan"
  | "task"
  | "done"
  | "status"
  // A rank within a list of steps, such as "Short term".
  | "group"
  | "title"
  // When it was saved, when the work began, and a time of day given apart from its date.
  | "date"
  | "started"
  | "time"
  | "expiry"
  | "author"
  | "branch"
  | "commit"
  | "recentCommits"
  | "git"
  | "files"
  | "uncommitted"
  | "history"
  // Known, and of no use to a reading.
  | "other"
  // Nobody's present words.
  | "generated"
  | "earlier"
  | "scaffold";

/**
 * Phrases are separated by commas, and matched without regard to case, accents or punctuation.
 * One that starts with `~` also counts as a part of a longer heading.
 */
export type Language = {
  readonly phrases: Partial<Record<Meaning, string>>;
  /** Words that leave a label's meaning as it is, as in "Latest known commit at handoff". */
  readonly padding: string;
  /** Words that turn "verified" into "not verified" and "done" into "remaining". */
  readonly negations: string;
  /** January to December, separated by commas; a month's other forms follow it after spaces. */
  readonly months?: string;
  /** Its writers put the day before the month in 03/04/2026. */
  readonly dayFirst?: boolean;
  /** Ways to say that there is nothing to say. */
  readonly nothing: string;
  /** What such a note, or one entry in a log of them, is called. */
  readonly noteNames: string;
};

const FIELDS: Partial<Record<Meaning, keyof Words>> = {
  goal: "goal",
  task: "goal",
  state: "state",
  done: "state",
  status: "state",
  context: "context",
  first: "next",
  next: "next",
  remaining: "next",
  resume: "next",
  plan: "next",
  verified: "verified",
  notVerified: "notVerified",
  decisions: "decisions",
  open: "open",
  avoid: "avoid",
};

export function fieldOf(meaning: Meaning | null): keyof Words | null {
  return (meaning && FIELDS[meaning]) ?? null;
}

export function isProse(field: keyof Words | null): field is "goal" | "state" | "context" {
  return field === "goal" || field === "state" || field === "context";
}

const FACTS = new Set<Meaning | null>(["date", "started", "time", "expiry", "author", "branch", "commit"]);

export function isFact(meaning: Meaning | null): boolean {
  return FACTS.has(meaning);
}

export function isMuted(meaning: Meaning | null): boolean {
  return meaning === "generated" || meaning === "earlier" || meaning === "scaffold";
}
