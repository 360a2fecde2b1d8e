import { oneLine, shorten } from "../../base/text/words";
import type { Agent } from "./names";

type Environment = Readonly<Record<string, string | undefined>>;
type Marks = { readonly agent: Agent; readonly present: readonly string[]; readonly session: readonly string[] };

// An agent started by another inherits its marks. Claude Code comes last, as it is the usual outer one.
// CLAUDECODE is no mark: it is also set in the terminals of people who have its editor extension.
const MARKS: readonly Marks[] = [
  { agent: "codex", present: ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"], session: ["CODEX_THREAD_ID"] },
  { agent: "gemini", present: ["GEMINI_CLI"], session: ["GEMINI_SESSION_ID"] },
  { agent: "opencode", present: ["OPENCODE"], session: ["OPENCODE_SESSION_ID"] },
  { agent: "cursor", present: ["CURSOR_AGENT"], session: [] },
  { agent: "claude-code", present: ["CLAUDE_CODE_CHILD_SESSION"], session: ["CLAUDE_CODE_SESSION_ID"] },
];

const CLIENT_NAMES: readonly (readonly [pattern: RegExp, author: string])[] = [
  [/^claude[- ]code/i, "claude-code"],
  [/^codex/i, "codex"],
  [/^gemini/i, "gemini"],
  [/^opencode/i, "opencode"],
  [/^cursor/i, "cursor"],
  [/^(?:visual studio code|code - oss|code-server|vscodium)/i, "vscode-agent"],
];

/** The agent whose shell this is. Null means a person. */
export function detectAuthor(env: Environment): string | null {
  return marksIn(env)?.agent ?? authorNamed(env.AI_AGENT?.split("_")[0]);
}

/** The id of that agent's conversation, where the agent or our plugin for it passes one on. */
export function detectSession(env: Environment): string | null {
  const names = ["CHECKPOINT_SESSION", ...(marksIn(env)?.session ?? [])];
  return names.map((name) => sessionIdOf(env[name])).find((id) => id !== null) ?? null;
}

/** The author to record for a program that calls itself by this name, as an MCP client does. */
export function authorNamed(name: string | undefined): string | null {
  const given = oneLine(name ?? "");
  if (given === "") return null;
  return CLIENT_NAMES.find(([pattern]) => pattern.test(given))?.[1] ?? shorten(given, 40);
}

/** An id comes from outside, and goes into a note and a briefing, so it must be one plain word. */
export function sessionIdOf(value: unknown): string | null {
  return typeof value === "string" && /^[\w.:-]{1,128}$/.test(value) ? value : null;
}

function marksIn(env: Environment): Marks | undefined {
  return MARKS.find(({ present, session }) => [...present, ...session].some((name) => env[name]));
}
