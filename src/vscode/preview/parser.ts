import markdownIt, { type MarkdownIt, type StateBlock, type StateCore, type Token } from "markdown-it";

const TAG_LINE = /^<\/?[a-z][\w-]*(?:\s[^<>]*)?>$/i;
const LABEL_LINE = /^[*_]{0,2}[\p{L}\p{N}][\p{L}\p{N} _-]{0,40}[*_]{0,2}[:：]/u;

/** Markdown as notes are really written, and with every word kept. HTML is text to it. */
export function createParser(): MarkdownIt {
  // Notes are full of label lines, which would run together without `breaks`.
  const parser = markdownIt({ html: false, breaks: true, linkify: true });
  // `notes.md` and `setup.py` end like web addresses.
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  // The renderer decides what becomes a link. A refused one would otherwise keep its brackets.
  parser.validateLink = () => true;
  // A definition that no link uses would vanish, and so would a footnote, which looks like one.
  parser.disable("reference");
  parser.block.ruler.before("lheading", "tag_line", tagLine, { alt: ["paragraph"] });
  parser.block.ruler.before("lheading", "label_after_list", labelAfterList, { alt: ["paragraph"] });
  parser.core.ruler.after("block", "surplus_cells", keepSurplusCells);
  parser.core.ruler.before("text_join", "underscored_names", keepUnderscoredNames);
  return parser;
}

function lineAt(state: StateBlock, line: number): string {
  return state.src.slice(state.bMarks[line], state.eMarks[line]).trim();
}

/** A tag such as `<next_action>` on a line of its own is a block, as some notes use it for a heading. */
function tagLine(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  const text = lineAt(state, line);
  if (!TAG_LINE.test(text)) return false;
  if (silent) return true;
  state.push("tag_line", "p", 0).content = text;
  state.line = line + 1;
  return true;
}

/** An unindented `Label:` ends the list above it, where Markdown would append it to the last item. */
function labelAfterList(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  return silent && (state.sCount[line] ?? 0) < state.blkIndent && LABEL_LINE.test(lineAt(state, line));
}

/** A row with more cells than its header, often from a `|` in code, would lose the rest. */
function keepSurplusCells({ tokens, src }: StateCore): void {
  const lines = src.split("\n");
  let row: Token[] = [];
  let source = "";
  for (const token of tokens) {
    if (token.type === "inline") row.push(token);
    if (token.type === "tr_open") [row, source] = [[], lines[token.map?.[0] ?? -1] ?? ""];
    const last = token.type === "tr_close" && row.at(-1);
    if (!last) continue;
    const cells = source
      .replace(/^[\s>]*\|?/, "")
      .trimEnd()
      .replace(/\|$/, "")
      .split(/(?<!\\)\|/);
    if (cells.length > row.length)
      last.content = cells
        .slice(row.length - 1)
        .join("|")
        .trim();
  }
}

/** `__init__.py` and `__tests__/` are names, not bold text. */
function keepUnderscoredNames({ tokens }: StateCore): void {
  for (const children of tokens.map((token) => token.children ?? [])) {
    children.forEach((open, index) => {
      if (open.type !== "strong_open" || open.markup !== "__") return;
      const close = children[index + 2];
      const after = children.slice(index + 3, index + 5).find((token) => token.content !== "");
      if (close?.type !== "strong_close" || !/^(?:\/|\.\w)/.test(after?.content ?? "")) return;
      for (const mark of [open, close]) Object.assign(mark, { type: "text", content: "__", nesting: 0 });
    });
  }
}
