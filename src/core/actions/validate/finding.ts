import type { Problem } from "../../base/errors";
import type { Position } from "../../editors/model";

export type Span = { readonly start: Position; readonly end: Position };

/** An edit's text may hold a scaffold's placeholder, which the person is then to type over. */
export type Fix =
  | { readonly kind: "edit"; readonly title: string; readonly span: Span; readonly text: string }
  | { readonly kind: "update"; readonly title: string };

/** Something wrong with a note, where it stands, and the ways to mend it, the best first. */
export type Finding = Omit<Problem, "line"> & { readonly span: Span; readonly fixes: readonly Fix[] };

export const UPDATE: Fix = { kind: "update", title: "Update the checkpoint" };

export function spanAt({ line, column, length }: Position & { readonly length: number }): Span {
  return { start: { line, column }, end: { line, column: column + length } };
}

export function lineSpan(lines: readonly string[], line: number): Span {
  return spanAt({ line, column: 0, length: lines[line]?.length ?? 0 });
}

export function replacement(title: string, span: Span, text: string): Fix {
  return { kind: "edit", title, span, text };
}

export function lineRemoval(title: string, lines: readonly string[], line: number): Fix {
  const end = line + 1 < lines.length ? { line: line + 1, column: 0 } : lineSpan(lines, line).end;
  return replacement(title, { start: { line, column: 0 }, end }, "");
}

/** Written as an addition to the line above, since `line` may lie past the end. */
export function insertionAbove(title: string, lines: readonly string[], line: number, added: readonly string[]): Fix {
  const { end } = lineSpan(lines, Math.max(0, line - 1));
  return replacement(title, { start: end, end }, `\n${added.join("\n")}`);
}

/** Turns offsets into positions. They must be asked for in rising order. */
export function positionsIn(lines: readonly string[]): (offset: number) => Position {
  let [line, lineStart] = [0, 0];
  return (offset) => {
    while (line + 1 < lines.length && offset > lineStart + (lines[line]?.length ?? 0)) {
      lineStart += (lines[line++]?.length ?? 0) + 1;
    }
    return { line, column: offset - lineStart };
  };
}
