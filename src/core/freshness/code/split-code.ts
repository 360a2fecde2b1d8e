import type { Language } from "./languages";
import { nameOf, receiverOf } from "./names";
import type { Region } from "./region";

/** Stands for a line that begins inside a string. */
const IN_STRING = '\0"';
const DEEPEST_NESTING = 12;
const CONTINUES = /^(?:[\0)\]{}>.,|&?:=]|(?:where|extends|implements|throws)(?: |$))/;
const LABEL = /^\w+:;?$/;
// By name, since #x is also a private member in JavaScript.
const DIRECTIVE = /^#\s*(?:if|ifn?def|el(?:se|if)|endif|define|undef|include|pragma|error|warning|line)\b/;
const DECORATOR = /^(?:@|#\[)/;
const IMPORT = /^(?:import\b(?!\()|from \S+ import|(?:pub )?use |package |#\s*include|(?:const|var) .*= require\()/;
const DEFINITION = /^(?:@|(?:async )?def |class )/;
const BRACKET_OR_STRING = /[()[\]{}]|(?<!\0)(["'`])(?:\\.|[^\\])*?\1/g;
const DEPTHS: Readonly<Record<string, number>> = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

/** A line less its comments. Its text is empty where it has no code. */
type Line = { readonly text: string; readonly indent: number };

/** `head` is its first line after any decorators. */
type Block = {
  readonly start: number;
  head: number;
  end: number;
  readonly brackets: { open: number; countedTo: number };
};

/** Splits by indentation, with no parser. Null when a comment or a string never ends, so that nothing is certain. */
export function splitCode(text: string, language: Language): Region[] | null {
  const lines = linesOfCode(text, language);
  if (!lines) return null;
  const regions: Region[] = [];
  const split = (from: number, to: number, scope: string, depth: number): void => {
    for (const { start, head, end } of blocksOf(lines, from, to, language)) {
      const first = lines[head]?.text ?? "";
      // C often puts the return type on a line of its own, and a test's title may be on its second.
      const name = nameOf(/[;{:]$/.test(first) || head + 1 >= end ? first : `${first} ${lines[head + 1]?.text}`);
      const body = depth < DEEPEST_NESTING && language.container.test(first) && bodyOf(lines, head, end, language);
      if (body) {
        regions.push({ name, scope, start, end, kind: "container" });
        regions.push({ name, scope, start, end: body.from, kind: "header" });
        split(body.from, body.to, `${scope}${name}\n`, depth + 1);
      } else {
        const kind = IMPORT.test(first) ? "import" : "code";
        regions.push({ name, scope: scope + receiverOf(first), start, end, kind });
      }
    }
  };
  split(0, lines.length, "", 0);
  return regions;
}

function linesOfCode(text: string, { tokens }: Language): Line[] | null {
  let isUnclosed = false;
  const code = text.replace(tokens, (token: string, comment?: string, unclosed?: string) => {
    isUnclosed ||= unclosed !== undefined;
    if (!token.includes("\n")) return comment === undefined ? token : "";
    const breaks = token.split("\n").length - 1;
    return comment === undefined ? `"${`\n${IN_STRING}`.repeat(breaks)}` : "\n".repeat(breaks);
  });
  return isUnclosed ? null : code.split("\n").map((line) => ({ text: line.trim(), indent: indentOf(line) }));
}

function indentOf(line: string): number {
  let width = 0;
  for (let at = 0; line[at] === " " || line[at] === "\t"; at++) width += line[at] === " " ? 1 : 8 - (width % 8);
  return width;
}

/** A block starts at each line that is indented no deeper than the start before it, and that continues nothing. */
function blocksOf(lines: readonly Line[], from: number, to: number, language: Language): Block[] {
  const blocks: Block[] = [];
  let level = Infinity;
  // A line of debugging or of data may stand at the margin of an indented body. A wrapper's body is not indented.
  let isInBody = false;
  const isStray = (block: Block, { text }: Line): boolean =>
    (language.hasBraces ? isInBody : !DEFINITION.test(text)) && isLeftOpen(lines, block);
  for (let at = from; at < to; at++) {
    const line = lines[at];
    if (!line?.text) continue;
    const block = blocks.at(-1);
    if (block && (line.indent > level || continues(lines, block, line, language) || isStray(block, line))) {
      isInBody = line.indent > level || (isInBody && !/^[)\]}]/.test(line.text));
      block.end = at + 1;
    } else if (block && leadsIn(lines, block, language)) {
      if (DECORATOR.test(lines[block.head]?.text ?? "")) block.head = at;
      block.end = at + 1;
    } else {
      blocks.push({ start: at, head: at, end: at + 1, brackets: { open: 0, countedTo: at } });
      isInBody = false;
      if (!language.hasDirectives || !DIRECTIVE.test(line.text)) level = line.indent;
    }
  }
  return blocks;
}

function continues(lines: readonly Line[], block: Block, { text }: Line, language: Language): boolean {
  const [first, last] = [lines[block.head], lines[block.end - 1]] as [Line, Line];
  if (CONTINUES.test(text) || last.text.endsWith("\\")) return true;
  if (language.hasBraces && LABEL.test(text)) return true;
  if (!language.hasDirectives || !DIRECTIVE.test(text) || DIRECTIVE.test(first.text)) return false;
  const isClosed = /[;}]$/.test(last.text) && last.indent <= first.indent;
  return !isClosed;
}

function isLeftOpen(lines: readonly Line[], { brackets, end }: Block): boolean {
  for (const { text } of lines.slice(brackets.countedTo, end)) {
    for (const token of text.match(BRACKET_OR_STRING) ?? []) brackets.open += DEPTHS[token] ?? 0;
  }
  brackets.countedTo = end;
  return brackets.open > 0;
}

/** Whether a block is only the start of the next: a decorator, or a return type. */
function leadsIn(lines: readonly Line[], { head, end }: Block, { hasBraces, hasDirectives }: Language): boolean {
  const [first, last] = [lines[head]?.text ?? "", lines[end - 1]?.text ?? ""];
  if (DECORATOR.test(first)) return !hasBraces || !/[{};]$/.test(last);
  return Boolean(hasDirectives) && !DIRECTIVE.test(first) && /[\w*]$/.test(last) && !DIRECTIVE.test(last);
}

function bodyOf(
  lines: readonly Line[],
  head: number,
  end: number,
  { hasBraces }: Language,
): { from: number; to: number } | null {
  let opening = head;
  while (opening < end && !lines[opening]?.text.endsWith(hasBraces ? "{" : ":")) opening++;
  let to = end;
  if (hasBraces) {
    const { indent } = lines[head] as Line;
    do to--;
    while (to > opening && !(lines[to]?.text.startsWith("}") && (lines[to] as Line).indent <= indent));
  }
  return opening + 1 < to ? { from: opening + 1, to } : null;
}
