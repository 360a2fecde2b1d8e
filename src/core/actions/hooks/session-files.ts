import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { ownPath } from "../../base/files/home";
import { filesIn, lstatOrNull, readTextOrNull } from "../../base/files/read";
import { DAY } from "../../base/text/time";

/** What one hook leaves for a later one of the same session. */
type Topic = "briefing" | "untold" | "warned";

const FOLDER = "sessions";

export function recall(topic: Topic, session: string): string | null {
  return readTextOrNull(fileOf(topic, session));
}

/** False where the home folder cannot be written, which must not cost the agent its answer. Null forgets. */
export function remember(topic: Topic, session: string, text: string | null): boolean {
  try {
    mkdirSync(ownPath(FOLDER), { recursive: true, mode: 0o700 });
    for (const file of filesIn(ownPath(FOLDER))) {
      if (Date.now() - (lstatOrNull(file)?.mtimeMs ?? 0) > 30 * DAY) rmSync(file, { force: true });
    }
    if (text === null) rmSync(fileOf(topic, session), { force: true });
    else writeFileSync(fileOf(topic, session), text);
    return true;
  } catch {
    return false;
  }
}

function fileOf(topic: Topic, session: string): string {
  return ownPath(FOLDER, `${topic}-${encodeURIComponent(session)}`);
}
