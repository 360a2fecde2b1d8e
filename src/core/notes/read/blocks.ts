import MarkdownIt, { type Token } from "markdown-it";
import { lazy } from "../../base/lazy";

/** Lines count from 0, and `end` is the line after the last. */
export type Range = { readonly start: number; readonly end: number };

/** A list item. Lines count from 0, and `end` is the line after its last. */
export type Item = {
  readonly line: number;
  end: number;
  /** The column at which its text starts. */
  readonly column: number;
  readonly ordered: boolean;
  readonly parent: Item | null;
};

/** What Markdown makes of one line. A `mark` says nothing itself: an underline, a comment, a closing tag. */
export type Block = {
  kind: "blank" | "text" | "heading" | "fence" | "code" | "rule" | "mark";
  /** A heading's level. */
  level: number;
  /** The innermost list item that holds the line. */
  item: Item | null;
};

const DEEPEST_NESTING = 16;
const MARKER = /[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]*/y;

// Quotes and tables stay plain lines, where labels and rows are found also when they are malformed. Indented code is
// off because notes indent for looks.
const parser = lazy(() => {
  const markdown = new MarkdownIt("zero").enable(["fence", "hr", "list", "heading", "lheading"]);
  // At its own limit, markdown-it would drop the rest of the note.
  markdown.block.ruler.before("list", "too_deep", (state, line) => {
    if (state.level < DEEPEST_NESTING) return false;
    state.line = line + 1;
    return true;
  });
  return markdown;
});

/** One block for each of the text's lines. Front matter is no Markdown: its lines are marks. */
export function parseBlocks(text: string, lines: readonly string[], frontMatter: Range | null): Block[] {
  const blocks = lines.map((line): Block => ({ kind: isBlank(line) ? "blank" : "text", level: 0, item: null }));
  const mark = (from: number, to: number, kind: Block["kind"]): void => {
    for (let index = from; index < to; index++) (blocks[index] as Block).kind = kind;
  };
  const tokens: Token[] = [];
  const markdown = parser();
  const state = new markdown.block.State(text, markdown, {}, tokens);
  if (frontMatter) {
    markdown.block.tokenize(state, 0, frontMatter.start);
    mark(frontMatter.start, frontMatter.end, "mark");
  }
  markdown.block.tokenize(state, frontMatter?.end ?? 0, state.lineMax);
  for (const { type, tag, map, markup } of tokens) {
    if (!map) continue;
    const [line, end] = map;
    const block = blocks[line];
    if (!block) continue;
    if (type === "list_item_open") {
      MARKER.lastIndex = block.item?.line === line ? block.item.column : 0;
      const column = MARKER.test(lines[line] ?? "") ? MARKER.lastIndex : 0;
      const item = { line, end, column, ordered: markup === "." || markup === ")", parent: block.item };
      for (let index = line; index < end; index++) (blocks[index] as Block).item = item;
    } else if (type === "fence") {
      mark(line, end, "code");
      block.kind = "fence";
      if (lines[end - 1]?.trim().startsWith(markup)) mark(end - 1, end, "fence");
    } else if (type === "hr" && !block.item) {
      block.kind = "rule";
    } else if (type === "heading_open" && !block.item) {
      const isUnderlined = end - line > 1;
      // Dashes under a paragraph or a label with a value were meant as a rule.
      if (
        isUnderlined &&
        (end - line > 2 || (markup === "-" && /[:：]\W*[\p{L}\d]|[|>]|[.。] ?$/u.test(lines[line] ?? "")))
      ) {
        mark(end - 1, end, "rule");
      } else {
        mark(line + 1, end, "mark");
        block.kind = "heading";
        block.level = Number(tag[1]);
      }
    }
  }
  if (text.includes("<!--")) markComments(lines, blocks);
  return blocks;
}

function markComments(lines: readonly string[], blocks: readonly Block[]): void {
  let opening = -1;
  for (const [index, line] of lines.entries()) {
    const block = blocks[index] as Block;
    if (opening < 0 && block.kind === "text" && line.startsWith("<!--")) opening = index;
    if (opening < 0 || !line.includes("-->")) continue;
    if (line.trimEnd().endsWith("-->")) for (const hidden of blocks.slice(opening, index + 1)) hidden.kind = "mark";
    opening = -1;
  }
}

export function isBlank(line: string): boolean {
  return indentOf(line) === line.length;
}

/** In characters, so that a tab counts as one. */
export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
