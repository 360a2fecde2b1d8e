/** The agents that have a hook and a set-up, by the name that the command line takes and a note records. */
export const AGENTS = ["claude-code", "codex", "opencode", "gemini", "cursor", "vscode"] as const;
export type Agent = (typeof AGENTS)[number];

export function isAgent(name: unknown): name is Agent {
  return AGENTS.some((agent) => agent === name);
}
