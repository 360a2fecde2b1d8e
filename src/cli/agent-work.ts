import type { HookTask } from "../core/agents/hooks/task";

// The MCP server and the heavy half of a hook share this bundle, as each would otherwise carry its own copy of the
// core. The imports are dynamic so that neither runs the other's modules.

export async function performHook(task: HookTask): Promise<string | null> {
  return (await import("../core/agents/hooks/perform")).perform(task);
}

export async function serveMcp(folder: string): Promise<void> {
  (await import("../mcp/server")).serve(folder);
}
