import { join } from "node:path";

/** A worktree's own git folder is all that it takes to find its turns. */
export type TurnsHome = { readonly gitDir: string };

/** `ended` has a file for each turn; `running` and `sessions` have one for each session. */
export type TurnsPart = "ended" | "running" | "sessions" | "taken-back.json";

export function turnsPath({ gitDir }: TurnsHome, ...parts: [] | [TurnsPart, ...string[]]): string {
  return join(gitDir, "checkpoints", "turns", ...parts);
}

/** A name that any disk takes. An agent that names no session has one under its own name. */
export function sessionKey({ agent, session }: { readonly agent: string; readonly session: string | null }): string {
  return session === null ? `agent-${encodeURIComponent(agent)}` : `session-${encodeURIComponent(session)}`;
}
