import { shortCommit } from "../../base/text/words";
import type { Passage } from "../read/passages";
import type { NoteText } from "./note-text";

const MARK = /\(checked (?:at [0-9a-f]{4,64}|earlier)\)/;

/** Says when each check was made, so that bringing a note to the present does not renew its claims. */
export function markChecks(note: NoteText, commit: string | null): void {
  const mark = commit === null ? "(checked earlier)" : `(checked at ${shortCommit(commit)})`;
  const { passages, outline } = note.analysis;
  for (const passage of passages) {
    if (passage.field !== "verified" || MARK.test(passage.text)) continue;
    const endsInCode = /^(?:code|fence)$/.test(outline.blocks[passage.end - 1]?.kind ?? "");
    const line = endsInCode ? passage.line : passage.end - 1;
    const column = endOfWords(note.line(line), passage);
    note.replace({ line, column, length: 0 }, ` ${mark}`);
  }
}

/** Before whatever closes the value: a table's edge, a tag or a quote. */
function endOfWords(line: string, { part, text }: Passage): number {
  const trimmed = line.trimEnd();
  const closings = [...(/^\s*\|/.test(line) ? ["|"] : []), `</${part.name}>`, '"', "'"];
  const closing = closings.find((each) => trimmed.endsWith(each) && !text.endsWith(each)) ?? "";
  return trimmed.slice(0, trimmed.length - closing.length).trimEnd().length;
}
