import { type Block, type Item, indentOf } from "./blocks";
import { headingText } from "./find-parts";
import { unquote } from "./front-matter";
import type { Outline } from "./outline";
import { holderOf, type Part } from "./parts";
import { isRow } from "./tables";

/** A block of a part's text, without its marker. A `step` is a numbered item or one with a box. */
export type Unit = {
  readonly kind: "item" | "step" | "paragraph" | "code" | "heading";
  readonly text: string;
  readonly line: number;
  readonly end: number;
};

/** List markers that Markdown does not know, or does not see in a quote or in front matter. */
const OTHER_MARKER =
  /^[\s>]{0,8}(?:[•・●▪①-⑳]|\d{1,2}(?:[、）．]|[.)](?!\d))|[（(]\d{1,2}[)）]|[-*] |<(?:step|item|li)\b[^<>]{0,40}>)\s*/;

/** The part's own text, block by block, without the parts inside it that mean something else. */
export function unitsOf(outline: Outline, part: Part): Unit[] {
  const first = inlineValueOf(outline, part);
  const units = first ? withYamlListSplit(first, part) : [];
  let afterRule = false;
  for (let line = first?.end ?? part.line + 1; line < part.end; line++) {
    const { kind } = outline.blocks[line] as Block;
    if (kind === "rule" || kind === "heading") afterRule = kind === "rule" && units.length > 0;
    if (kind === "blank" || kind === "mark" || kind === "rule" || !owns(outline, part, line)) continue;
    // What follows a rule with no heading of its own is the note's footer.
    if (afterRule) continue;
    const unit = unitAt(outline, part, line);
    units.push(unit);
    line = unit.end - 1;
  }
  return units;
}

function owns({ owners }: Outline, part: Part, line: number): boolean {
  const owner = owners[line] ?? null;
  return owner === part || holderOf(owner) === part;
}

/** What follows the name on its line, with the lines that continue it. */
function inlineValueOf(outline: Outline, part: Part): Unit | null {
  if (part.value === "") return null;
  const isYaml = isYamlKey(part);
  if (isYaml && /^[|>][+-]?$/.test(part.value)) return null;
  const takesAll = part.item !== null || (part.kind === "label" && outline.format !== "free-form");
  const continues = (line: number): boolean => {
    const block = outline.blocks[line];
    return part.kind !== "heading" && block?.kind === "text" && !block.item && owns(outline, part, line);
  };
  let end = takesAll ? part.end : part.line + 1;
  while (end < part.end && continues(end)) end++;
  const below = outline.lines.slice(part.line + 1, end).map((line) => dedent(line, part.item?.column ?? 2));
  const text = [isYaml ? unquote(part.value) : part.value, ...below].join("\n").trimEnd();
  return { kind: "paragraph", text: withoutClosingTag(text, part), line: part.line, end };
}

/** `next_steps: [round once, "ship, then tell"]`. */
function withYamlListSplit(unit: Unit, part: Part): Unit[] {
  const inner = isYamlKey(part) ? /^\[(.*[,"'].*)\]$/.exec(unit.text.slice(0, 2000))?.[1] : undefined;
  const items = inner?.match(/\s*"[^"]*"|\s*'[^']*'|[^,]+/g);
  return items?.map((item) => ({ ...unit, kind: "item", text: unquote(item.trim()) })) ?? [unit];
}

function isYamlKey({ kind, name }: Part): boolean {
  return kind === "field" || (kind === "label" && /^[a-z_\\]+$/.test(name));
}

function unitAt(outline: Outline, part: Part, line: number): Unit {
  const { lines, blocks, owners } = outline;
  const block = blocks[line] as Block;
  const source = lines[line] as string;
  const item = itemStartingAt(block, part, line);
  let end = line + 1;
  if (item) {
    end = Math.max(end, Math.min(item.end, part.end));
    while (end > line + 1 && blocks[end - 1]?.kind === "blank") end--;
    const kind = item.ordered || source.startsWith("[", item.column) ? "step" : "item";
    return { kind, text: withoutClosingTag(textOfLines(outline, line, end, item.column), part), line, end };
  }
  if (block.kind === "fence") {
    while (end < part.end && blocks[end]?.kind === "code") end++;
    if (end < part.end && blocks[end]?.kind === "fence") end++;
    return { kind: "code", text: textOfLines(outline, line, end), line, end };
  }
  const isBoldHeading = end < part.end && blocks[line - 1]?.kind !== "text" && /^\*\*[^*]+\*\*[:：]?\s*$/.test(source);
  if (block.kind === "heading" || owners[line]?.line === line || isBoldHeading) {
    return { kind: "heading", text: headingText(source).replace(/^\d{1,2}[.)]\s+/, ""), line, end };
  }
  const continues = (next: number): boolean =>
    blocks[next]?.kind === "text" &&
    blocks[next].item === block.item &&
    owns(outline, part, next) &&
    isRow(lines[next]) === isRow(source) &&
    !OTHER_MARKER.test(lines[next] as string);
  while (end < part.end && continues(end)) end++;
  const marker = OTHER_MARKER.exec(source)?.[0].length;
  const text = withoutClosingTag(textOfLines(outline, line, end, marker).replace(/^> ?/gm, ""), part);
  return { kind: marker ? "step" : "paragraph", text: part.kind === "field" ? unquote(text) : text, line, end };
}

function itemStartingAt(block: Block, part: Part, line: number): Item | null {
  let outermost: Item | null = null;
  for (let item = block.item; item && item !== part.item; item = item.parent) if (item.line === line) outermost = item;
  return outermost;
}

function withoutClosingTag(text: string, part: Part): string {
  if (part.kind !== "tag") return text;
  const inner = text.replace(`</${part.name}>`, "").trim();
  return inner.replace(/<\/(?:step|item|li)>$/, "");
}

/** The lines from a column of the first on, the others moved left by as much. */
export function textOfLines(
  { lines }: Outline,
  start: number,
  end: number,
  column = indentOf(lines[start] ?? ""),
): string {
  const first = (lines[start] ?? "").slice(column).trim();
  if (end <= start + 1) return first;
  return [first, ...lines.slice(start + 1, end).map((line) => dedent(line, column))].join("\n").trim();
}

function dedent(line: string, most: number): string {
  return line.slice(Math.min(most, indentOf(line))).trimEnd();
}
