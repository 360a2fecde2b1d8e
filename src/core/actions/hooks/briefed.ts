import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { ownPath } from "../../base/files/home";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { DAY } from "../../base/text/time";
import type { AgentEvent } from "../agents/payload";
import { takesContext } from "../agents/reply";

// One small file for each session says that it is owed a briefing, or holds a digest of each line of its last one.

const FOLDER = "briefed";
const OWED = "owed";
const SILENT_AFTER_COMPACTION: ReadonlySet<string> = new Set(["gemini", "cursor", "vscode"]);
const AGE = /\b(?:just now|\d+ ?(?:[smhdwy]|mo|(?:second|minute|hour|day|week|month|year)s?)\b(?: ago)?)/g;

/** Whether to answer this event with the briefing. It must see every event, as some put a briefing off till later. */
export function isBriefingDue(event: AgentEvent): boolean {
  const { agent, kind, session } = event;
  if (session === null || kind === "subagent") return kind === "start" || kind === "subagent";
  // Gemini CLI drops what is added at the start, on resuming together with the prompt that it was put in front of.
  const isPutOff = kind === "start" ? agent === "gemini" : kind === "compact" && SILENT_AFTER_COMPACTION.has(agent);
  if (isPutOff && remember(session, OWED)) return false;
  if (kind === "start") return true;
  if (kind === "shell" || event.isSubagent || !takesContext(event) || recall(session) !== OWED) return false;
  remember(session, "");
  return true;
}

/** A resumed conversation still holds its briefing, so it hears only what has changed, or nothing. */
export function withoutRepeats({ kind, session, isResumed }: AgentEvent, briefing: string | null): string | null {
  if (briefing === null || session === null || kind !== "start") return briefing;
  const told = isResumed ? recall(session)?.split(" ") : undefined;
  const lines = briefing.split("\n");
  remember(session, lines.map(digestOf).join(" "));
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

function recall(session: string): string | null {
  return readTextOrNull(fileOf(session));
}

function remember(session: string, text: string): boolean {
  try {
    mkdirSync(ownPath(FOLDER), { recursive: true, mode: 0o700 });
    for (const name of readdirSync(ownPath(FOLDER))) {
      const age = Date.now() - (lstatOrNull(ownPath(FOLDER, name))?.mtimeMs ?? 0);
      if (age > 30 * DAY) rmSync(ownPath(FOLDER, name), { force: true });
    }
    writeFileSync(fileOf(session), text);
    return true;
  } catch {
    // A home folder that cannot be written must not cost the agent its briefing.
    return false;
  }
}

function fileOf(session: string): string {
  return ownPath(FOLDER, `session-${encodeURIComponent(session)}`);
}
