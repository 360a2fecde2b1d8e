import { createHash } from "node:crypto";
import type { AgentEvent } from "../agents/payload";
import { recall, remember } from "./session-files";

const AGE = /\b(?:just now|\d+ ?(?:[smhdwy]|mo|(?:second|minute|hour|day|week|month|year)s?)\b(?: ago)?)/g;

/** A resumed conversation still holds its briefing, so it hears only what has changed, or nothing. */
export function withoutRepeats({ kind, session, isResumed }: AgentEvent, briefing: string | null): string | null {
  if (briefing === null || session === null || kind !== "start") return briefing;
  const told = isResumed ? recall("briefing", session)?.split(" ") : undefined;
  const lines = briefing.split("\n");
  remember("briefing", session, lines.map(digestOf).join(" "));
  if (!told) return briefing;
  const news = lines.filter((line) => !told.includes(digestOf(line)));
  if (news.length === 0) return null;
  if (news[0] === lines[0]) return `This replaces the earlier checkpoint briefing.\n${briefing}`;
  return ["The earlier checkpoint briefing has changed in these lines, which replace what it said:", ...news].join(
    "\n",
  );
}

function digestOf(line: string): string {
  return createHash("sha256").update(line.replace(AGE, "")).digest("hex").slice(0, 12);
}
