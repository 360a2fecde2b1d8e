import { type Block, type Item, indentOf, type Range } from "./blocks";
import { type Label, labelsSharing, parseLabel } from "./labels";
import { fieldOf, isFact, isMuted } from "./meanings";
import { holderOf, type Kind, type Named, type Part, PartStack } from "./parts";
import { meaningOf, type Position } from "./scope";
import { isRow, statementsInRow } from "./tables";
import { exactTerm, looseTerm, namesANote, paddedTerm } from "./vocabulary";

const OPENING_TAG = /^\s*<([A-Za-z][\w\\-]{1,40})(?:\s[^<>]{0,200})?>/;
const CLOSING_TAG = /<\/([A-Za-z][\w\\-]{1,40})>\s{0,20}$/;
const QUOTE_OR_DOT = /(?:[ \t]*>){1,4}[ \t]*(?:[-*+][ \t]+)?|[ \t]*[•・●▪■◆▼▶][ \t]*/y;
const FIELD = /^(\s*)([^\s#:：=-][^:：=]{0,60})[:：=]\s*/;
/** Keys of agent-handoff/v1 that mean nothing to a reading. Looking one up would build every language's dictionary. */
const BOOKKEEPING = /^(?:checkpoint_(?:schema|scope|dir|kind)|compatible_agents)$/;

/** In one of the four dialects, what is nested in someone's words is never a name, so typed text needs no escapes. */
export function findParts(
  lines: readonly string[],
  blocks: readonly Block[],
  frontMatter: Range | null,
  inDialect: boolean,
): Part[] {
  const finder = new PartFinder(lines, blocks, inDialect);
  for (let index = 0; index < lines.length; index++) {
    if (index === frontMatter?.start) finder.addFrontMatter(frontMatter);
    else if (!frontMatter || index < frontMatter.start || index >= frontMatter.end) finder.addLine(index);
  }
  finder.stack.closeWhile(lines.length, () => true);
  return finder.stack.parts;
}

export function headingText(line: string): string {
  const text = line.replace(/^\s*#{1,6}(?:\s|$)/, "").trim();
  const inner = line.startsWith("#") ? null : /^(?:[=-]{2,40} |\[)(.*?)(?: [=-]{2,40}|\])$/.exec(text)?.[1];
  return inner ?? (text.endsWith("#") ? text.replace(/\s#{1,9}$/, "").trimEnd() : text);
}

const isLabel = (part: Part): boolean => part.kind === "label";
const leadsIn = ({ value }: Part): boolean => value === "" || value.endsWith(":") || value.endsWith("：");

class PartFinder {
  readonly stack: PartStack;
  private readonly lastClosingTag = new Map<string, number>();
  private hasHeading = false;
  private fenceHoldsFacts = false;

  constructor(
    private readonly lines: readonly string[],
    private readonly blocks: readonly Block[],
    private readonly inDialect: boolean,
  ) {
    this.stack = new PartStack(blocks);
    for (let index = 0; index < lines.length && !inDialect; index++) {
      const name = CLOSING_TAG.exec(this.line(index))?.[1];
      if (name) this.lastClosingTag.set(name, index);
    }
  }

  addFrontMatter({ start, end }: Range): void {
    this.stack.closeWhile(start, isLabel);
    for (let index = start + 1; index < end - 1; index++) {
      const line = this.line(index);
      this.block(index).kind = /\S/.test(line) ? "text" : "blank";
      const match = FIELD.exec(line);
      if (!match) continue;
      const level = (match[1] as string).length;
      while (this.stack.top?.kind === "field" && this.stack.top.level >= level) this.stack.close(index);
      const column = match[0].length;
      const named = { name: (match[2] as string).trim(), column, value: line.slice(column).trim() };
      if (this.inDialect && BOOKKEEPING.test(named.name)) this.stack.open("field", named, null, index, level);
      else this.add("field", named, "field", index, level);
    }
    this.stack.closeWhile(end - 1, (top) => top.kind === "field");
  }

  addLine(index: number): void {
    const block = this.block(index);
    if (block.kind === "blank") return;
    while (this.stack.top?.item && this.stack.top.item.end <= index) this.stack.close(index);
    if (block.kind === "heading") this.addHeading(index, block.level);
    else if (block.kind === "rule") this.stack.closeWhile(index, isLabel);
    else if (block.kind === "text") this.addText(index, block);
    else if (block.kind !== "mark" && !this.inDialect) this.addFenced(index, block);
  }

  private addHeading(index: number, level: number): void {
    this.stack.closeWhile(index, (top) => isLabel(top) || (top.kind === "heading" && top.level >= level));
    const line = this.line(index);
    const whole = { name: headingText(line), column: line.length, value: "" };
    const isFirst = !this.hasHeading && !this.stack.top;
    this.hasHeading = true;
    if (isFirst && level === 1) {
      const meaning = this.inDialect ? null : (exactTerm(whole.name)?.meaning ?? null);
      const isSection = fieldOf(meaning) !== null && !namesANote(whole.name) && !/project/i.test(whole.name);
      this.stack.open("heading", whole, isSection ? meaning : "title", index, level);
      return;
    }
    const label = /[:：]/.test(line) ? parseLabel(line, line.indexOf(whole.name)) : null;
    const named = label?.value && (exactTerm(label.name) ?? paddedTerm(label.name)) ? label : whole;
    const meaning = meaningOf(named, "heading", this.stack.top, this.inDialect);
    const isAtTop = isFirst && index - this.lines.findIndex((each) => /\S/.test(each)) < 10;
    this.stack.open("heading", named, meaning ?? (isAtTop ? "title" : null), index, level);
  }

  private addText(index: number, block: Block): void {
    if (this.lastClosingTag.size > 0 && this.addTag(index)) return;
    const line = this.line(index);
    if (block.item?.line === index) {
      this.addItem(index, block.item);
      return;
    }
    const indent = indentOf(line);
    const { top } = this.stack;
    if (this.inDialect && indent > 0 && (block.item || (top?.kind === "label" && fieldOf(top.meaning)))) return;
    if (top?.kind === "label" && !block.item && indent <= top.level && this.endsAbove(top, index))
      this.stack.close(index);
    if (isRow(line)) {
      for (const named of statementsInRow(this.lines, index)) this.addAndClose("row", named, "item", index);
      return;
    }
    QUOTE_OR_DOT.lastIndex = 0;
    const from = QUOTE_OR_DOT.test(line) ? QUOTE_OR_DOT.lastIndex : indent;
    const label =
      parseLabel(line, from) ?? (block.item && !line.startsWith("##") ? null : this.plainHeading(index, from));
    if (!label) return;
    if (block.item && indent > 0 && !this.isIndentedKey(label, block.item)) {
      this.addLabels(label, "nested", index, indent, { ...block.item, line: index, end: index + 1 });
    } else {
      this.addParagraphLabel(label, index, block.item ? 0 : indent);
    }
  }

  /** A fact ends with its line. Any other label's text ends at a blank line, unless it is still to come or is under bold. */
  private endsAbove(label: Part, index: number): boolean {
    if (!this.inDialect && isFact(label.meaning) && !leadsIn(label)) return true;
    if (this.blocks[index - 1]?.kind !== "blank") return false;
    if (label.value !== "") return !leadsIn(label);
    if (!/[:：]\s*$/.test(this.line(label.line).slice(-20))) return false;
    let above = index - 1;
    while (this.blocks[above]?.kind === "blank") above--;
    return above > label.line;
  }

  /** Plain text has headings too: a known name alone on its line. */
  private plainHeading(index: number, from: number): Label | null {
    const line = this.line(index);
    const section = this.stack.find(({ kind }) => kind === "heading" || kind === "tag");
    const standsOut =
      this.blocks[index - 1]?.kind !== "text" &&
      ((section?.meaning ?? "title") === "title" || /^[A-Z ]{4,40}$/.test(line));
    // Markdown wants a space after the hashes, and people forget it.
    const isMarked = /^(?:##|[■◆▼▶])/.test(line);
    if (this.inDialect || line.length > 40 || /[.。`/]/.test(line) || !(standsOut || isMarked)) return null;
    const name = line.slice(from).trim();
    return (isMarked ? looseTerm(name) : exactTerm(name)) ? { name, column: line.length, value: "", bold: true } : null;
  }

  /** Markdown takes a YAML key after a list into the list's last item, and a formatter then indents it. */
  private isIndentedKey({ name }: Label, item: Item): boolean {
    const isUnderKey = this.stack.find((part) => isLabel(part) && !part.item && /^[a-z_\\]+$/.test(part.name));
    return isUnderKey !== null && !item.parent && /^[a-z_\\]+$/.test(name);
  }

  private addParagraphLabel(label: Label, index: number, level: number): void {
    this.cutItems(index);
    // An unknown label in the text under another one is a part of that text.
    const endsList = this.stack.top?.meaning === "files" || indentOf(this.line(index - 1)) > level;
    const isAside = label.value !== "" && !exactTerm(label.name) && !endsList;
    this.stack.closeWhile(index, (top) => isLabel(top) && top.level >= level && !(isAside && top.value === ""));
    this.addLabels(label, label.value === "" ? "heading" : "paragraph", index, level, null);
  }

  private addItem(index: number, innermost: Item): void {
    let item = innermost;
    while (item.parent?.line === index) item = item.parent;
    if (item.parent && this.inDialect && fieldOf(holderOf(this.stack.top)?.meaning ?? null)) return;
    const { top } = this.stack;
    const isApart = top?.kind === "label" && !item.parent && !leadsIn(top);
    if (isApart && (!fieldOf(top.meaning) || this.inDialect || this.blocks[index - 1]?.kind === "blank"))
      this.stack.close(index);
    const label = parseLabel(this.line(index), item.column);
    if (label) this.addLabels(label, item.parent ? "nested" : "item", index, item.column, item);
  }

  private addLabels(first: Label, position: Position, index: number, level: number, item: Item | null): void {
    const meaning = meaningOf(first, position, this.stack.top, this.inDialect);
    // In a dialect, only the branch has company: a commit's subject or a name may look like anything.
    const mayShare = this.inDialect
      ? meaning === "branch"
      : isFact(meaning) || (!isMuted(meaning) && position !== "nested");
    const labels = mayShare ? labelsSharing(this.line(index), first) : [first];
    this.stack.open("label", labels[0] ?? first, meaning, index, level, item);
    for (const label of labels.slice(1)) {
      this.stack.close(index + 1);
      this.add("label", label, position, index, level, item);
    }
  }

  /** A fence is quoted matter, but one that reports on git, or a block of labels at the top, states facts and steps. */
  private addFenced(index: number, block: Block): void {
    const line = this.line(index);
    if (block.kind === "fence") {
      const around = holderOf(this.stack.top)?.meaning ?? "title";
      const language = line.replace(/[`~\s]/g, "").toLowerCase();
      const isReport = around === "git" || around === "state" || around === "status";
      const isAtTop = (this.stack.top?.meaning ?? null) === "title";
      this.fenceHoldsFacts = (isReport || isAtTop) && /^(?:|te?xt|ya?ml)$/.test(language);
      return;
    }
    const label = this.fenceHoldsFacts ? parseLabel(line, indentOf(line)) : null;
    const meaning = (label && exactTerm(label.name)?.meaning) ?? null;
    if (!label || (!(label.value && isFact(meaning)) && meaning !== "next" && meaning !== "first")) return;
    let end = index + 1;
    while (!label.value && this.blocks[end]?.kind === "code" && /^(?:\s+\S|[-*\d])/.test(this.line(end))) end++;
    this.addAndClose("label", label, "paragraph", index, end);
  }

  /** True when the line opens or closes a tag. A tag that is never closed is only text. */
  private addTag(index: number): boolean {
    const line = this.line(index);
    const [opening, closing] = [OPENING_TAG.exec(line), CLOSING_TAG.exec(line)];
    const name = opening?.[1] ?? "";
    const isClosed =
      closing?.[1] === name || ((this.lastClosingTag.get(name) ?? -1) > index && !line.includes(`</${name}>`));
    if (opening && isClosed) {
      this.cutItems(index);
      // A tag that stands among headings starts a section of its own.
      const isSection = exactTerm(name) !== null && !this.stack.find(({ kind }) => kind === "tag");
      this.stack.closeWhile(index, (top) => isLabel(top) || (isSection && top.meaning !== "title"));
      const rest = line.slice(opening[0].length, closing?.index);
      const named = { name, column: opening[0].length + indentOf(rest), value: rest.trim() };
      if (name === "summary" && this.stack.top?.name === "details") this.stack.open("tag", named, null, index);
      else this.add("tag", named, "heading", index);
    }
    const tag = closing && this.stack.find((part) => part.kind === "tag" && part.name === closing[1]);
    if (!tag) return opening !== null && isClosed;
    const isAlone = indentOf(line) === closing.index;
    if (isAlone) {
      this.cutItems(index);
      this.block(index).kind = "mark";
    }
    this.stack.closeWhile(isAlone ? index : index + 1, (top) => top !== tag);
    this.stack.close(index + 1);
    return true;
  }

  /** Ends the list items that Markdown would continue with this line. */
  private cutItems(index: number): void {
    const innermost = this.block(index).item;
    if (!innermost) return;
    for (let below = index; this.blocks[below]?.item === innermost; below++) this.block(below).item = null;
    for (let item: Item | null = innermost; item; item = item.parent) item.end = Math.min(item.end, index);
    this.stack.closeWhile(index, (top) => top.item !== null);
  }

  private add(kind: Kind, named: Named, position: Position, line: number, level = 0, item: Item | null = null): void {
    this.stack.open(kind, named, meaningOf(named, position, this.stack.top, this.inDialect), line, level, item);
  }

  private addAndClose(kind: Kind, named: Named, position: Position, line: number, end = line + 1): void {
    this.add(kind, named, position, line);
    this.stack.close(end);
  }

  private line(index: number): string {
    return this.lines[index] ?? "";
  }

  private block(index: number): Block {
    return this.blocks[index] as Block;
  }
}
