import type { AgentEvent } from "../agents/payload";
import { takesContext } from "../agents/reply";
import { recall, remember } from "./session-files";

const OWED = "owed";
const SILENT_AFTER_COMPACTION: ReadonlySet<string> = new Set(["gemini", "cursor", "vscode"]);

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
