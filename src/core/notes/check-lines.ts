import { oneLine } from "../base/text/words";
import { OBSERVED_LABEL } from "./conventions";
import type { CheckCommand, Note, RecordedCheck } from "./model";

/** Starts the bullet that shows a check. The command follows as a code span. */
export const CHECK_LEAD = `${OBSERVED_LABEL}: Check `;

const CHECK_LINE = new RegExp(`^[-*+] +${CHECK_LEAD}(\`+)(?!\`)(.{1,4200}?)(?<!\`)\\1(?!\`)`);

/** The command that a line of a note shows as a check. */
export function commandOnLine(line: string): string | null {
  return oneLine(CHECK_LINE.exec(line)?.[2] ?? "") || null;
}

/**
 * The bullets say which checks a note has, so that a person can add, edit or remove one. The state comment has their
 * results, and a command that it does not know has none.
 */
export function checksIn({ body, state }: Pick<Note, "body" | "state">): RecordedCheck[] {
  if (!body.includes(CHECK_LEAD)) return [];
  const shown = new Set(body.split("\n").flatMap((line) => commandOnLine(line) ?? []));
  const recorded = new Map(state?.checks?.map((check) => [shownCommand(check), check]));
  return Array.from(shown, (command) => recorded.get(command) ?? { command });
}

/** A command on one line, with the folder that it runs in. No two checks of a note share it. */
export function shownCommand({ command, folder }: CheckCommand): string {
  return oneLine(folder ? `cd ${folder} && ${command}` : command);
}

/** Each command once, in its first place. A later one wins, but keeps the earlier one's result if it has none. */
export function mergeChecks(earlier: readonly RecordedCheck[], later: readonly RecordedCheck[]): RecordedCheck[] {
  const merged = new Map(earlier.map((check) => [shownCommand(check), check]));
  for (const check of later) {
    const known = merged.get(shownCommand(check));
    const isSame = known?.command === check.command && known.folder === check.folder;
    merged.set(shownCommand(check), isSame ? { ...known, ...check } : check);
  }
  return [...merged.values()];
}
