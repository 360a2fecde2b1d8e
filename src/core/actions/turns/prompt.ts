import { maskCredentials } from "../../base/secrets/credentials";
import { oneLine, shorten, withoutControls } from "../../base/text/words";

const LONGEST_PROMPT = 200;
/** Far enough past the cut that a credential which straddles it is still recognised. */
const LONGEST_READ = 8000;
/** What an agent or its editor extension puts in front of the user's words. */
const ADDED_BLOCKS = /^(?:\s*<(ide_\w+|system-reminder|hook_context)>[\s\S]*?<\/\1>)+/;

export function firstLineOf(prompt: string | null): string | null {
  const typed = (prompt ?? "").replace(ADDED_BLOCKS, "").trimStart().slice(0, LONGEST_READ);
  const [line = ""] = maskCredentials(typed).split(/[\r\n]/, 1);
  return shorten(oneLine(withoutControls(line)), LONGEST_PROMPT) || null;
}
