import { createHash } from "node:crypto";
import type { AgentEvent } from "../agents/payload";
import { takesContext } from "../agents/reply";
import { recall, remember } from "./session-files";

// One small file for each session says that it is owed a briefing, or holds a digest of each line of its last one.

const OWED = "owed";
const SILENT_AFTER_COMPACTION: ReadonlySet<string> = new Set(["gemini", "cursor", "vscode"]);
const AGE = /\b(?:just now|\d+ ?(?:[smhdwy]|mo|(?:second|minute|hour|day|week|month|year)s?)\b(?: ago)?)/g;

/** Whether to answer this event with the briefing. It must see every event, as some put a briefing off till later. */
export function isBriefingDue(event: AgentEvent): boolean {
  const { agent, kind, session } = event;
  if (session === null || kind === "subagent") return kind === "start" || kind === "subagent";
  // Gemini CLI drops what is added at the start, on resuming together with the prompt that it was put in front of.
  const isPutOff = kind === "start" ? agent === "gemini" : kind === "compact" && SILENT_AFTER_COMPACTION.has(agent);
  if (isPutOff && remember("briefing", session, OWED)) return false;
  if (kind === "start") return true;
  if (kind === "shell" || event.isSubagent || !takesContext(event) || recall("briefing", session) !== OWED)
    return false;
  remember("briefing", session, null);
  return true;
}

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
