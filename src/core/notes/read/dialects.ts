import type { NoteFormat } from "../../project/settings";

type Dialect = {
  readonly format: NoteFormat;
  /** Its second-level headings, in lower case and between commas. */
  readonly headings: string;
  /** How many of them make a note this dialect's. */
  readonly enough: number;
  /** One of these must be among them, since the others are common in any note. */
  readonly telling: readonly string[];
  /** A title with which one heading is enough. */
  readonly title?: RegExp;
};

const DIALECTS: readonly Dialect[] = [
  {
    format: "agent-handoff",
    headings: `agent handoff, session goal, current state, key chat context, files in play, verification,
      next step, resume recipe, git snapshot`,
    enough: 6,
    telling: ["key chat context", "resume recipe"],
  },
  {
    format: "memory",
    headings: `currently doing, just finished, next step, open threads`,
    enough: 3,
    telling: ["currently doing", "just finished"],
  },
  {
    format: "private",
    headings: `verified, decisions, open, next, do not redo, expiry`,
    enough: 4,
    telling: ["do not redo", "expiry"],
    title: /\s[—–-]\scheckpoint$/i,
  },
  {
    format: "claude",
    headings: `session info, current task, work completed, files modified, key decisions, open questions,
      next steps, commands to resume, context snapshot, git state`,
    enough: 5,
    telling: ["session info", "commands to resume", "context snapshot"],
  },
];

export const HANDOFF_SCHEMA = /^checkpoint_schema\s?:\s*["']?agent-handoff\//i;

/** The folder does not tell the dialect; only the note's own shape does. */
export function dialectOf(title: string, headings: readonly string[]): NoteFormat | "free-form" {
  const present = new Set(headings.map((heading) => heading.toLowerCase()));
  const fits = (dialect: Dialect): boolean => {
    const found = dialect.headings.split(/,\s+/).filter((heading) => present.has(heading));
    if (found.length > 0 && dialect.title?.test(title)) return true;
    return found.length >= dialect.enough && dialect.telling.some((heading) => present.has(heading));
  };
  return DIALECTS.find(fits)?.format ?? "free-form";
}
