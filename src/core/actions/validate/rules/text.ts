import { findCredentials, REDACTED } from "../../../base/secrets/credentials";
import { FILLER, SCAFFOLD_LABEL } from "../../../notes/conventions";
import { escapeText, findLookalikes } from "../../../notes/escapes";
import type { Outline } from "../../../notes/read/outline";
import { item } from "../../../notes/write/markdown";
import { hasPrompt } from "../../../notes/write/prompts";
import { type Finding, lineRemoval, lineSpan, positionsIn, replacement, spanAt } from "../finding";

/** The word where a line's value should be, after any list marker and label. */
const PLACEHOLDER = new RegExp(
  String.raw`^(\s{0,16}(?:(?:[-*+]|\d{1,9}[.)])\s{1,4})?(?:\[ \] )?(?:[^:\n]{1,60}:\**\s{1,4})??)[*_[(]{0,2}${SCAFFOLD_LABEL}\b[*_\])]{0,2}(?:(\s*[:–—-])|\.?\s*$)`,
);

/** `text` is the whole file, state comment and all. No message repeats the credential. */
export function credentialFindings(text: string, outline: Outline, strict: boolean): Finding[] {
  const lines = text.split("\n");
  const credentials = findCredentials(text);
  const positionOf = positionsIn(lines);
  const real = credentials.map(({ kind, start, end }): Finding => {
    const span = { start: positionOf(start), end: positionOf(end) };
    const message = `This looks like ${kind}. Take it out, and revoke it if the note was ever shared.`;
    return { code: "credential", message, span, fixes: [replacement(`Replace it with ${REDACTED}`, span, REDACTED)] };
  });
  if (!strict || outline.format !== "agent-handoff") return real;
  const reported = new Set(real.map(({ span }) => span.start.line));
  const lookalikes = findLookalikes(text)
    .map(positionsIn(lines))
    .filter(({ line }) => !reported.has(line));
  return [
    ...real,
    ...lookalikes.map((position): Finding => {
      const span = spanAt({ ...position, length: 0 });
      const message = `agent-handoff/v1 takes this for a credential. If it is none, put a backslash at column ${position.column + 1}.`;
      return { code: "credential-like", message, span, fixes: [replacement("Escape it", span, "\\")] };
    }),
  ];
}

/** In a free-form note "TODO: write the test" is a task, so there only the bare word or our own prompt counts. */
export function todoFindings(outline: Outline, strict: boolean): Finding[] {
  const { lines, blocks, format, frontMatter } = outline;
  const isFreeForm = format === "free-form";
  return lines.flatMap((text, line): Finding[] => {
    const column = text.indexOf(SCAFFOLD_LABEL);
    if (column === -1) return [];
    const match = blocks[line]?.kind === "text" ? PLACEHOLDER.exec(text) : null;
    const [, lead = "", sign] = match ?? [];
    const isHeading = lead.trim() === "" && /^\W*TODO\W*$/.test(text) && isFreeForm;
    const isTask = isFreeForm && !strict && sign !== undefined && !hasPrompt(text);
    if (match && !isHeading && !isTask) return [placeholder(outline, line, lead)];
    if (!strict || format !== "agent-handoff" || line < (frontMatter?.end ?? 0)) return [];
    const span = spanAt({ line, column, length: SCAFFOLD_LABEL.length });
    const message = `Strict agent-handoff/v1 refuses the word ${SCAFFOLD_LABEL}. Reword it, or write ${escapeText(SCAFFOLD_LABEL)}.`;
    return [{ code: "todo", message, span, fixes: [replacement("Escape it", span, escapeText(SCAFFOLD_LABEL))] }];
  });
}

function placeholder({ lines, blocks }: Outline, line: number, lead: string): Finding {
  const whole = lineSpan(lines, line);
  const span = { ...whole, start: { line, column: lead.length } };
  const neighbour = (step: 1 | -1): string => {
    let index = line + step;
    while (blocks[index]?.kind === "blank") index += step;
    return blocks[index]?.kind ?? "heading";
  };
  // A section may not be left empty, nor a label without a value.
  const isAlone = neighbour(-1) === "heading" && neighbour(1) === "heading";
  const title = "Take out the placeholder";
  const fix = !blocks[line]?.item
    ? replacement(title, span, FILLER)
    : isAlone
      ? replacement(title, whole, item(FILLER))
      : lineRemoval(title, lines, line);
  return {
    code: "todo",
    message: `A ${SCAFFOLD_LABEL} is left here. Write what belongs in its place.`,
    span,
    fixes: [fix],
  };
}
