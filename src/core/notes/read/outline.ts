import type { NoteFormat } from "../model";
import { type Block, type Item, indentOf, parseBlocks } from "./blocks";
import { dialectOf, HANDOFF_SCHEMA } from "./dialects";
import { type FrontMatter, findFrontMatter } from "./front-matter";
import { cellsOf, isRow, isRowDivider, type Label, parseLabel } from "./labels";
import { fieldOf, isFact, isMuted, type Meaning } from "./meanings";
import { meaningOf, type Position } from "./scope";
import { exactTerm } from "./vocabulary";

/** A named stretch of a note. Lines count from 0, and `end` is the line after its last. */
export type Part = {
  readonly kind: "field" | "heading" | "tag" | "label" | "row";
  readonly name: string;
  meaning: Meaning | null;
  /** A heading's level, or the indent of a label or field. */
  readonly level: number;
  readonly line: number;
  end: number;
  /** What follows the name on its own line, and the column at which that starts. */
  readonly value: string;
  readonly column: number;
  readonly parent: Part | null;
  /** The list item that the label starts. */
  readonly item: Item | null;
  /** It belongs to an older entry of a log. */
  superseded: boolean;
};

export type Outline = {
  readonly format: NoteFormat | "free-form";
  readonly lines: readonly string[];
  readonly blocks: readonly Block[];
  readonly frontMatter: FrontMatter | null;
  /** In order of appearance. */
  readonly parts: readonly Part[];
  /** For each line, the innermost part with a meaning that holds it. */
  readonly owners: readonly (Part | null)[];
  /** The lines of the note proper: all of them, unless a code fence wraps it. */
  readonly start: number;
  readonly end: number;
};

const OPENING_TAG = /^\s*<([A-Za-z][\w-]{1,40})(?:\s[^<>]{0,200})?>/;
const CLOSING_TAG = /<\/([A-Za-z][\w-]{1,40})>\s*$/;
const QUOTE_MARKS = /(?:[ \t]*>){1,4}[ \t]*(?:[-*+][ \t]+)?|[ \t]*[•・●▪][ \t]*/y;
const NEXT_ON_LINE = /\s[|·•/—–]\s|[｜，；。]|[,;.]\s|\s\s|\t|\u3000|\s(?=\*\*)|<br\s?\/?>/g;

export function outlineOf(lines: readonly string[], start: number, end: number): Outline {
  const frontMatter = findFrontMatter(lines);
  const markdown = frontMatter ? lines.slice().fill("", frontMatter.start, frontMatter.end) : lines;
  const blocks = parseBlocks(markdown, 0, markdown.join("\n"));
  const hasSchema = frontMatter && HANDOFF_SCHEMA.test(lines.slice(frontMatter.start, frontMatter.end).join("\n"));
  const headings = hasSchema ? [] : lines.filter((_, index) => blocks[index]?.kind === "heading").map(headingText);
  const format = hasSchema ? "agent-handoff" : dialectOf(headings[0] ?? "", headings);
  const builder = new OutlineBuilder(lines, blocks, format !== "free-form");
  for (let index = 0; index < lines.length; index++) {
    if (index === frontMatter?.start) index = builder.addFrontMatter(frontMatter);
    else builder.addLine(index);
  }
  const parts = builder.finish();
  const owners = new Array<Part | null>(lines.length).fill(null);
  for (const part of parts) {
    // Labels that share a line leave it to the first.
    if (part.meaning && owners[part.line]?.line !== part.line) owners.fill(part, part.line, part.end);
  }
  return { format, lines, blocks, frontMatter, parts, owners, start, end };
}

export function headingText(line: string): string {
  const text = line.replace(/^\s*#{1,6}(?:\s|$)/, "").trim();
  return text.endsWith("#") ? text.replace(/\s#{1,9}$/, "").trimEnd() : text;
}

const DEEPEST_PART = 24;

class OutlineBuilder {
  private readonly parts: Part[] = [];
  private readonly open: Part[] = [];
  private readonly lastClosing = new Map<string, number>();
  private hasHeading = false;

  constructor(
    private readonly lines: readonly string[],
    private readonly blocks: readonly Block[],
    private readonly inDialect: boolean,
  ) {
    if (inDialect) return;
    for (const [index, line] of lines.entries()) {
      const name = line.includes("</") && CLOSING_TAG.exec(line)?.[1];
      if (name) this.lastClosing.set(name, index);
    }
  }

  /** Returns its last line. */
  addFrontMatter({ start, end }: FrontMatter): number {
    for (let index = start; index < end; index++) {
      const line = this.lines[index] as string;
      (this.blocks[index] as Block).kind = index === start || index === end - 1 ? "mark" : "text";
      const match = /^(\s*)([^\s#:：=-][^:：=]{0,60})[:：=]\s*/.exec(line);
      if (!match) continue;
      const level = match[1]?.length ?? 0;
      this.closeWhile(index, (top) => top.kind === "field" && top.level >= level);
      const label = {
        name: match[2]?.trim() ?? "",
        column: match[0].length,
        value: line.slice(match[0].length).trim(),
      };
      this.add("field", "field", index, level, label);
    }
    this.closeWhile(end - 1, (top) => top.kind === "field");
    return end - 1;
  }

  addLine(index: number): void {
    const block = this.blocks[index] as Block;
    if (block.kind === "blank") return;
    this.closeWhile(index, (top) => top.kind === "row" || (top.item !== null && top.item.end <= index));
    if (block.kind === "heading") this.addHeading(index, block.level);
    else if (block.kind === "rule") this.closeWhile(index, (top) => top.kind === "label");
    else if (block.kind === "text") this.addText(index, block);
  }

  finish(): Part[] {
    this.closeWhile(this.lines.length, () => true);
    return this.parts;
  }

  private addHeading(index: number, level: number): void {
    this.closeWhile(index, (top) => top.kind === "label" || (top.kind === "heading" && top.level >= level));
    const line = this.lines[index] as string;
    const name = headingText(line);
    const isFirst = !this.hasHeading && this.open.length === 0;
    this.hasHeading = true;
    const label = isFirst && level === 1 ? null : parseLabel(line, line.indexOf(name));
    const named = label?.value && exactTerm(label.name) ? label : { name, column: line.length, value: "" };
    const position = isFirst && level === 1 ? "title" : "heading";
    const part = this.add("heading", position, index, level, named);
    if (isFirst && part.meaning === null && index < 10) part.meaning = "title";
  }

  private addText(index: number, block: Block): void {
    const line = this.lines[index] as string;
    if (this.lastClosing.size > 0 && this.addTag(index, block)) return;
    const { item } = block;
    const indent = indentOf(line);
    if (item && item.line !== index && this.inDialect && indent > 0) return;
    if (item?.line === index) {
      this.addItem(index, item);
      return;
    }
    const afterBlank = this.blocks[index - 1]?.kind === "blank";
    const top = this.open.at(-1);
    if (this.inDialect && indent > 1 && top?.kind === "label" && fieldOf(top.meaning)) return;
    if (!item && afterBlank && top?.kind === "label" && indent <= top.level && this.hasContent(top, index)) {
      this.closeWhile(
        index,
        (part) =>
          (part === top && !(this.lines[top.line] ?? "").startsWith("**", 0)) || (part === top && top.value !== ""),
      );
    }
    if (isRow(line)) {
      this.addRow(index);
      return;
    }
    QUOTE_MARKS.lastIndex = 0;
    const from = QUOTE_MARKS.test(line) ? QUOTE_MARKS.lastIndex : indent;
    const label = parseLabel(line, from) ?? (item ? null : this.bareLabel(index, from));
    if (!label) return;
    // Markdown takes an unindented line into the item above it, and a formatter then indents it.
    const isKey = /^[a-z_\\]+$/.test(label.name) && this.open.some((part) => part.kind === "label" && !part.item);
    if (item && indent > 0 && !(isKey && !item.parent && exactTerm(label.name))) {
      this.addLabel("nested", index, indent, label, { ...item, line: index, end: index + 1 });
      return;
    }
    if (item) this.cutItems(index);
    const level = item ? 0 : indent;
    const isAside = label.value !== "" && !exactTerm(label.name) && indentOf(this.lines[index - 1] ?? "") <= level;
    this.closeWhile(index, (part) => part.kind === "label" && part.level >= level && !(isAside && part.value === ""));
    this.addLabel(label.bold && label.value === "" ? "heading" : "paragraph", index, level, label, null);
  }

  private hasContent(label: Part, index: number): boolean {
    if (label.value !== "") return !/[:：]$/.test(label.value);
    for (let above = index - 1; above > label.line; above--) if (this.blocks[above]?.kind !== "blank") return true;
    return false;
  }

  /** Plain text has headings too: a known name alone on its line. */
  private bareLabel(index: number, from: number): Label | null {
    const line = this.lines[index] as string;
    if (
      this.inDialect ||
      line.length > 40 ||
      /[.。`/]/.test(line.replace(/^\d+\./, "")) ||
      this.blocks[index - 1]?.kind === "text"
    )
      return null;
    if (this.open.at(-1)?.kind === "heading" && this.open.at(-1)?.meaning !== "title" && this.open.at(-1)?.meaning)
      return null;
    const name = line.slice(from).trim();
    return exactTerm(name) ? { name, column: line.length, value: "", bold: true } : null;
  }

  private addItem(index: number, innermost: Item): void {
    let item = innermost;
    while (item.parent?.line === index) item = item.parent;
    if (item.parent && this.inDialect && fieldOf(this.open.findLast((part) => part.meaning)?.meaning ?? null)) return;
    const afterBlank = this.blocks[index - 1]?.kind === "blank";
    if (!item.parent) {
      this.closeWhile(
        index,
        (top) =>
          top.kind === "label" &&
          top.value !== "" &&
          (isFact(top.meaning) || top.meaning === null || (afterBlank && !/[:：]$/.test(top.value))),
      );
    }
    const label = parseLabel(this.lines[index] as string, item.column);
    if (label) this.addLabel(item.parent ? "nested" : "item", index, item.column, label, item);
  }

  /** With the facts that follow it on its line, as in `Date: … | Branch: …`. */
  private addLabel(position: Position, index: number, level: number, first: Label, item: Item | null): void {
    const line = this.lines[index] as string;
    const meaning = meaningOf(first, position, this.open, this.inDialect);
    const labels = [first];
    const mayShare = !isMuted(meaning) && (isFact(meaning) || (!this.inDialect && position !== "nested"));
    NEXT_ON_LINE.lastIndex = first.column;
    while (mayShare && line.length < 400 && /[:：]/.test(first.value) && NEXT_ON_LINE.test(line)) {
      const cut = NEXT_ON_LINE.lastIndex;
      const label = parseLabel(line, cut);
      const other = label && label.value !== "" && exactTerm(label.name)?.meaning;
      if (!label || !other || !(isFact(other) || label.bold || other === "git")) continue;
      const previous = labels.pop() as Label;
      labels.push({ ...previous, value: line.slice(previous.column, cut).replace(/[\s|·•/—–｜，；,;]+$/, "") }, label);
      NEXT_ON_LINE.lastIndex = label.column;
    }
    for (const [order, label] of labels.entries()) {
      if (order > 0) this.close(index + 1);
      this.add("label", position, index, level, label, item);
    }
  }

  private addRow(index: number): void {
    const line = this.lines[index] as string;
    if (isRowDivider(line)) return;
    const cells = cellsOf(line);
    const isHeader = isRowDivider(this.lines[index + 1] ?? "");
    const isOnlyRow = isRowDivider(this.lines[index - 1] ?? "") && !isRow(this.lines[index + 1] ?? "");
    const names = isOnlyRow ? cellsOf(this.lines[index - 2] ?? "").slice(0, 12) : [];
    const pairs = names.some(({ text }) => isFact(exactTerm(text)?.meaning ?? null))
      ? names.map((name, order) => [name, cells[order]])
      : [cells];
    for (const [name, cell] of pairs) {
      if (!name || !cell || name.text.includes("`") || (isHeader && !/[\d/`]/.test(cell.text))) continue;
      if (pairs.length === 1 && cells.length > 2 && !isFact(exactTerm(name.text)?.meaning ?? null)) continue;
      this.add("row", "item", index, 0, { name: name.text, column: cell.column, value: cell.text });
      this.close(index + 1);
    }
  }

  /** True when the line opens or closes a tag. */
  private addTag(index: number, block: Block): boolean {
    const line = this.lines[index] as string;
    const opening = OPENING_TAG.exec(line);
    const closing = line.includes("</") ? CLOSING_TAG.exec(line) : null;
    const name = opening?.[1] ?? "";
    const opens =
      opening && (this.lastClosing.get(name) ?? -1) >= index && (closing?.[1] === name || !line.includes(`</${name}>`));
    if (opens) {
      this.cutItems(index);
      this.closeWhile(index, (top) => top.kind === "label");
      const value = line.slice(opening[0].length, closing?.index).trim();
      const column = opening[0].length + indentOf(line.slice(opening[0].length));
      this.add("tag", /^(?:summary|details)$/.test(name) ? "none" : "heading", index, 0, { name, column, value });
    }
    const tag = closing && this.open.findLast((part) => part.kind === "tag" && part.name === closing[1]);
    if (!tag) return Boolean(opens);
    const isAlone = indentOf(line) === closing.index;
    if (isAlone) {
      this.cutItems(index);
      block.kind = "mark";
    }
    this.closeWhile(isAlone ? index : index + 1, (top) => top !== tag);
    this.close(index + 1);
    return true;
  }

  private cutItems(index: number): void {
    const innermost = this.blocks[index]?.item ?? null;
    // What follows in the same item, up to an item of its own, is cut loose too.
    for (let below = index; innermost && this.blocks[below]?.item === innermost; below++) {
      (this.blocks[below] as Block).item = null;
    }
    for (let item = innermost; item; item = item.parent) item.end = Math.min(item.end, index);
    this.closeWhile(index, (top) => top.item !== null);
  }

  private add(
    kind: Part["kind"],
    position: Position,
    line: number,
    level: number,
    label: Pick<Label, "name" | "column" | "value">,
    item: Item | null = null,
  ): Part {
    if (this.open.length >= DEEPEST_PART) this.close(line);
    const meaning = meaningOf(label, position, this.open, this.inDialect);
    const { name, value, column } = label;
    const parent = this.open.at(-1) ?? null;
    const part = { kind, name, meaning, level, line, end: line + 1, value, column, parent, item, superseded: false };
    this.parts.push(part);
    this.open.push(part);
    return part;
  }

  private closeWhile(index: number, shouldClose: (top: Part) => boolean): void {
    for (let top = this.open.at(-1); top && shouldClose(top); top = this.open.at(-1)) this.close(index);
  }

  private close(index: number): void {
    const part = this.open.pop();
    if (!part) return;
    let end = index;
    while (end > part.line + 1 && this.blocks[end - 1]?.kind === "blank") end--;
    part.end = Math.max(end, part.line + 1);
  }
}
