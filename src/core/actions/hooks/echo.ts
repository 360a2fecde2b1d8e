import { findWorktreeRoot } from "../../git/worktree-root";
import { HOOKS, hookNamed } from "../agents/event-names";
import type { AgentEvent } from "../agents/payload";
import { hookedEvents, placeFor } from "../setup/detect";

/** Cursor and VS Code also run Claude Code's hooks. Such an event counts only if no hook of their own gets it too. */
export function isEcho({ agent, configuredFor, kind, name }: AgentEvent, folders: readonly string[]): boolean {
  if (agent === configuredFor) return false;
  const own = hookNamed(agent, name) ?? HOOKS[agent].find((hook) => hook.kind === kind);
  const roots = folders.flatMap((folder) => [folder, findWorktreeRoot(folder) ?? folder]);
  const places = [placeFor("user", ""), ...roots.map((root) => placeFor("project", root))];
  return own !== undefined && places.some((place) => hookedEvents(agent, place).includes(own.name));
}
