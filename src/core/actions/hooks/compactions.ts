import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { ownPath } from "../../base/files/home";
import { lstatOrNull } from "../../base/files/read";
import { DAY } from "../../base/text/time";

// Gemini CLI and Cursor send nothing after a compaction. An empty file remembers it until their next event.

const FOLDER = "compacted";

export function rememberCompaction(session: string): void {
  mkdirSync(ownPath(FOLDER), { recursive: true, mode: 0o700 });
  for (const name of readdirSync(ownPath(FOLDER))) {
    const age = Date.now() - (lstatOrNull(ownPath(FOLDER, name))?.mtimeMs ?? 0);
    if (age > 30 * DAY) rmSync(ownPath(FOLDER, name), { force: true });
  }
  writeFileSync(markOf(session), "");
}

/** True once for each compaction. */
export function takeCompaction(session: string): boolean {
  if (!existsSync(markOf(session))) return false;
  rmSync(markOf(session));
  return true;
}

function markOf(session: string): string {
  return ownPath(FOLDER, `session-${encodeURIComponent(session)}`);
}
