import type { Agent } from "./names";

/** `prompt` is any later chance to add context, for the agents that have no event after a compaction. */
export type EventKind = "start" | "compact" | "shell" | "stop" | "prompt";

/** What each agent calls the events that we use. opencode's are the words of our own plugin. */
export const EVENT_NAMES: Readonly<Record<Agent, Partial<Record<EventKind, string>>>> = {
  "claude-code": { start: "SessionStart", compact: "PreCompact", shell: "PreToolUse", stop: "Stop" },
  codex: { start: "SessionStart", compact: "PreCompact", shell: "PreToolUse", stop: "Stop" },
  opencode: { start: "SessionStart", compact: "PreCompact", shell: "PreToolUse", stop: "Stop" },
  gemini: {
    start: "SessionStart",
    compact: "PreCompress",
    shell: "BeforeTool",
    stop: "AfterAgent",
    prompt: "BeforeAgent",
  },
  cursor: {
    start: "sessionStart",
    compact: "preCompact",
    shell: "beforeShellExecution",
    stop: "stop",
    prompt: "postToolUse",
  },
};
