import { unescapeText } from "./escapes";
import type { SavedState } from "./model";

/** Where the formats write a title. agent-handoff/v1 has it twice, and people change either. */
const TITLE_LINES = [
  /^# (?!Checkpoint: \d{4}-)(.+?)(?: — checkpoint)? *$/m,
  /^title: (.+?) *$/m,
  /^- Title: (.+?) *$/m,
];

/** The title that somebody has typed into a scaffold, in place of the one that it came with. */
export function retypedTitle(body: string, state: SavedState | null): string | null {
  const offered = state?.scaffold?.title;
  if (offered === undefined) return null;
  const titles = TITLE_LINES.flatMap((line) => line.exec(body)?.[1] ?? []).map(unquoted);
  return titles.map(unescapeText).find((title) => title !== offered) ?? null;
}

/** A scaffold is saved before its words are typed, so only its title can tell that it has become another task. */
export function inItsOwnTask(body: string, state: SavedState): SavedState {
  if (retypedTitle(body, state) === null) return state;
  const { continues: _task, ancestors: _ofIt, ...own } = state;
  return own;
}

function unquoted(title: string): string {
  try {
    return title.startsWith('"') ? String(JSON.parse(title)) : title;
  } catch {
    return title;
  }
}
