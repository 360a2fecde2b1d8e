import { momentOf } from "../../base/text/time";
import { CHECK_LEAD, commandOnLine, shownCommand } from "../check-lines";
import type { RecordedCheck } from "../model";
import { addLines } from "./add-words";
import { codeSpan, item, timestamp } from "./markdown";
import type { NoteText } from "./note-text";
import { refill } from "./revise-words";

/** Makes the note show these checks and no others. */
export function reviseChecks(note: NoteText, checks: readonly RecordedCheck[]): void {
  const old = note.text.split("\n").flatMap((line, index) => (commandOnLine(line) === null ? [] : [index]));
  const lines = checks.map((check) => item(`${CHECK_LEAD}${codeSpan(shownCommand(check))} ${resultOf(check)}.`));
  const [first] = old;
  if (first === undefined) addLines(note, "verified", lines);
  else note.splice(old, first, lines);
  refill(note, "verified");
}

/** With its time, since a reader of the bare file cannot be told when the code has moved on. */
function resultOf({ run }: RecordedCheck): string {
  if (!run) return "has not been run";
  const failure = run.exitCode === null ? "was ended by a signal" : `failed with exit code ${run.exitCode}`;
  const result = run.timedOut ? "timed out" : run.exitCode === 0 ? "passed" : failure;
  return `${result} on the code as it was at ${timestamp(momentOf(new Date(run.at)))}`;
}
