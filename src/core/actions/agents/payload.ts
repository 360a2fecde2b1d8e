import { quoteForShell } from "../../base/text/words";
import { type HookKind, hookNamed } from "./event-names";
import { sessionIdOf } from "./identity";
import type { Agent } from "./names";
import { nativePath } from "./native-path";

/** One event, in the same words whichever agent sent it. */
export type AgentEvent = {
  /** The agent that is running. */
  readonly agent: Agent;
  /** The agent whose settings named this hook. Cursor and VS Code also run Claude Code's. */
  readonly configuredFor: Agent;
  readonly kind: HookKind;
  readonly name: string;
  /** In a subagent, its parent's. */
  readonly session: string | null;
  /** The agent's own id for the turn. A prompt typed during a turn repeats it. */
  readonly turn: string | null;
  readonly isSubagent: boolean;
  /** The conversation goes on with all that it was told before. */
  readonly isResumed: boolean;
  readonly isCompacted: boolean;
  /** The agent had stopped, and another hook sent it back to work. */
  readonly isContinued: boolean;
  /** Where the agent works. Empty when it does not say. */
  readonly folders: readonly string[];
  /** What the user typed, whole and unmasked. */
  readonly prompt: string | null;
  /** What an edit tool wrote: absolute, or from the first folder. */
  readonly files: readonly string[];
  readonly shell: { readonly command: string; readonly folder: string; readonly isPowerShell: boolean } | null;
};

type Fields = Readonly<Record<string, unknown>>;

const SHELL_TOOL = /^$|bash|shell|terminal/i;
const EDIT_TOOL = /^$|edit|write|replace|patch|create_?file/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const ADDED_CONTEXT = /^\s*<hook_context>.*?<\/hook_context>\s*/s;

/** Null for whatever is not an event that we act on. */
export function readAgentEvent(configuredFor: Agent, payload: unknown): AgentEvent | null {
  const fields = fieldsOf(payload);
  const agent = senderOf(configuredFor, fields);
  const name = textOf(fields.hook_event_name ?? fields.hookEventName);
  const kind = (hookNamed(agent, name) ?? hookNamed(configuredFor, name))?.kind;
  // Gemini CLI sends this whenever it considers a compaction, which is before every request.
  if (!kind || (agent === "gemini" && kind === "compact" && fields.trigger !== "manual")) return null;
  const shell = kind === "shell" ? shellOf(fields) : null;
  const files = kind === "edit" ? filesOf(fields) : [];
  if ((kind === "shell" && !shell) || (kind === "edit" && files.length === 0)) return null;
  return {
    agent,
    configuredFor,
    kind,
    name,
    session: sessionIdOf(fields.conversation_id) ?? sessionIdOf(fields.session_id ?? fields.sessionId),
    turn: sessionIdOf(fields.prompt_id ?? fields.turn_id ?? fields.generation_id),
    isSubagent: textOf(fields.agent_id) !== "",
    isResumed: fields.source === "resume",
    isCompacted: fields.source === "compact",
    isContinued: fields.stop_hook_active === true,
    folders: pathsAmong(textOf(fields.cwd) ? [fields.cwd] : listOf(fields.workspace_roots)),
    prompt: kind === "prompt" ? textOf(fields.prompt).replace(ADDED_CONTEXT, "") : null,
    files,
    shell,
  };
}

/** VS Code does not name itself, but it dates each event, which Claude Code never does. */
function senderOf(configuredFor: Agent, fields: Fields): Agent {
  if (textOf(fields.cursor_version)) return "cursor";
  return configuredFor === "claude-code" && (fields.timestamp ?? fields.hookEventName) ? "vscode" : configuredFor;
}

function shellOf(fields: Fields): AgentEvent["shell"] {
  const tool = textOf(fields.tool_name);
  const input = fieldsOf(fields.tool_input);
  const given = input.command ?? fields.command;
  const command = Array.isArray(given) ? given.map((word) => quoteForShell(textOf(word))).join(" ") : textOf(given);
  if (command === "" || !SHELL_TOOL.test(tool)) return null;
  const folder = nativePath(textOf(input.workdir ?? input.dir_path ?? input.working_directory));
  return { command, folder, isPowerShell: /powershell/i.test(tool) };
}

function filesOf(fields: Fields): string[] {
  const tool = textOf(fields.tool_name);
  if (!EDIT_TOOL.test(tool)) return [];
  const input = fieldsOf(fields.tool_input);
  const named = [fields, input, ...listOf(input.replacements).map(fieldsOf)].map(
    (each) => each.file_path ?? each.filePath ?? each.notebook_path ?? each.path,
  );
  const patch = /patch/i.test(tool) ? textOf(input.command ?? input.input ?? input.patchText ?? fields.tool_input) : "";
  const patched = [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim());
  return pathsAmong([...named, ...listOf(input.files), ...patched]);
}

function pathsAmong(values: readonly unknown[]): string[] {
  return [...new Set(values.map((value) => nativePath(textOf(value))))].filter((path) => path !== "");
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
