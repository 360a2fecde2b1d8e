import { resolve } from "node:path";
import { realPathOf, toRepoPath } from "../../base/files/paths";
import { findWorktreeRoot } from "../../git/worktree-root";
import { noteActivity, turnsHomeAt } from "../../turns/activity";
import { sessionKey } from "../../turns/folder";
import type { AgentEvent } from "../agents/payload";

/** Notes which files an agent's tool named, and that its turn is alive. It starts no process. */
export function noteToolUse(event: AgentEvent, folders: readonly string[]): void {
  const files = event.files.map((file) => resolve(folders[0] ?? ".", file));
  const rootOf = (path: string): string | null => findWorktreeRoot(realPathOf(path));
  for (const root of new Set([...folders, ...files].map(rootOf))) {
    if (root === null) continue;
    // A tool that writes through a link changes what the link points at.
    const paths = files.flatMap((file) => toRepoPath(root, realPathOf(file)) ?? []);
    try {
      noteActivity(turnsHomeAt(root), sessionKey(event), { at: Date.now(), by: "agent", paths });
    } catch {
      // The turn is still recorded; it only knows less of whose a file is.
    }
  }
}
