import { quoteForShell } from "../../base/text/words";
import { EVENT_NAMES, type EventKind } from "../agents/event-names";
import { sessionIdOf } from "../agents/identity";
import type { Agent } from "../agents/names";

export type HookEvent = {
  /** The agent that is running. */
  readonly agent: Agent;
  /** The agent whose configuration named this hook. Cursor also runs Claude Code's. */
  readonly configuredFor: Agent;
  readonly kind: EventKind;
  readonly name: string;
  readonly session: string | null;
  /** Where the agent works. Empty when it does not say. */
  readonly folders: readonly string[];
  readonly shell: { readonly command: string; readonly folder: string; readonly isPowerShell: boolean } | null;
  /** False where the agent also sends its event when it merely considers a compaction. */
  readonly isCertain: boolean;
};

type Fields = Readonly<Record<string, unknown>>;

/** Null for whatever is not an event that we act on. */
export function readEvent(configuredFor: Agent, payload: unknown): HookEvent | null {
  const fields = fieldsOf(payload);
  const agent = textOf(fields.cursor_version) ? "cursor" : configuredFor;
  const name = textOf(fields.hook_event_name);
  const kind = kindOf(agent, name) ?? kindOf(configuredFor, name);
  if (!kind) return null;
  const shell = kind === "shell" ? shellOf(fields) : null;
  if (kind === "shell" && !shell) return null;
  const roots = Array.isArray(fields.workspace_roots) ? fields.workspace_roots : [];
  return {
    agent,
    configuredFor,
    kind,
    name,
    session: sessionIdOf(fields.conversation_id) ?? sessionIdOf(fields.session_id),
    folders: (textOf(fields.cwd) ? [fields.cwd] : roots).map(folderOf).filter((folder) => folder !== ""),
    shell,
    isCertain: !(agent === "gemini" && kind === "compact" && fields.trigger !== "manual"),
  };
}

/** The answer to print. It never holds a decision, so it can neither block a command nor approve one. */
export function replyTo(event: HookEvent | null, context: string | null): object {
  if (!event || !context || event.kind === "compact" || event.kind === "stop") return {};
  if (event.kind === "shell" && event.agent !== "claude-code" && event.agent !== "codex") return {};
  if (event.agent === "cursor") return { additional_context: context };
  return { hookSpecificOutput: { hookEventName: event.name, additionalContext: context } };
}

function kindOf(agent: Agent, name: string): EventKind | null {
  const found = Object.entries(EVENT_NAMES[agent]).find(([, known]) => known.toLowerCase() === name.toLowerCase());
  return found ? (found[0] as EventKind) : null;
}

function shellOf(fields: Fields): HookEvent["shell"] {
  const tool = textOf(fields.tool_name);
  const input = fieldsOf(fields.tool_input);
  const given = input.command ?? fields.command;
  const command = Array.isArray(given) ? given.map((word) => quoteForShell(textOf(word))).join(" ") : textOf(given);
  if (command === "" || !/^$|bash|shell|terminal/i.test(tool)) return null;
  const folder = folderOf(input.workdir ?? input.dir_path ?? input.working_directory);
  return { command, folder, isPowerShell: /powershell/i.test(tool) };
}

/** Cursor on Windows gives a URI's path, `/c:/work`. */
function folderOf(value: unknown): string {
  return textOf(value).replace(/^\/(?=[a-z]:[\\/])/i, "");
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
