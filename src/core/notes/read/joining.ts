import type { Outline } from "./outline";
import type { Part } from "./parts";
import { shows } from "./signs";
import { cellsOf, isRow, isRowDivider } from "./tables";
import { textOfLines, type Unit } from "./units";
import { isDone, isTicked, withoutBox } from "./values";

const LONGEST_MERE_LEAD_IN = 50;
const DONE_CELL = /^[✅✔]|^\W*(?:done|completed?)\W*$/i;

/** A labelled bullet's text is one piece, also when it starts on the next line. */
export function asOne(outline: Outline, part: Part, units: readonly Unit[]): readonly Unit[] {
  if (part.value !== "" || units.length === 0) return units;
  const text = textOfLines(outline, part.line + 1, part.end, part.item?.column);
  return [{ kind: "paragraph", text, line: part.line, end: part.end }];
}

/** A lone item loses its marker; several blocks stay the Markdown that they are, but for the marks of headings. */
export function asProse(outline: Outline, part: Part, blocks: readonly Unit[]): readonly Unit[] {
  const units = blocks.slice(0, blocks.findLastIndex(({ kind }) => kind !== "heading") + 1);
  const [first] = units;
  if (!first || units.length === 1) return units;
  const pieces = units.map((unit, index) => {
    const written = unit.line === part.line ? unit.text : textOfLines(outline, unit.line, unit.end);
    const text = outline.blocks[unit.line]?.kind === "heading" ? unit.text.replace(/[:：]?$/, ":") : written;
    return gapBetween(units[index - 1], unit) + text.replace(`</${part.name}>`, "");
  });
  return [{ ...first, text: pieces.join(""), end: units.at(-1)?.end ?? first.end }];
}

function gapBetween(previous: Unit | undefined, unit: Unit): string {
  if (!previous) return "";
  return previous.end === unit.line || (previous.kind === unit.kind && isListItem(unit)) ? "\n" : "\n\n";
}

function isListItem(unit: Unit | undefined): boolean {
  return unit?.kind === "item" || unit?.kind === "step";
}

/** One unit for each step, check or question, with the details that belong to it. */
export function asList(outline: Outline, blocks: readonly Unit[], areSteps: boolean): readonly Unit[] {
  if (blocks.every(isListItem)) return blocks;
  const isTable = (unit: Unit): boolean => unit.kind === "paragraph" && isRow(unit.text);
  const units = blocks.flatMap((unit) => (isTable(unit) ? rowsOf(outline, unit) : [unit]));
  const list = new ListBuilder(outline, areSteps);
  for (const [index, unit] of units.entries()) list.add(unit, units[index + 1]);
  return list.units;
}

class ListBuilder {
  readonly units: Unit[] = [];
  /** What the last unit takes in: everything up to the next subheading, the bullets under it, or only code. */
  private takes: "everything" | "bullets" | "code" = "code";
  /** A subheading over numbered steps, which goes in front of the first. */
  private topic = "";
  private depth = 0;

  constructor(
    private readonly outline: Outline,
    private readonly areSteps: boolean,
  ) {}

  add(unit: Unit, following: Unit | undefined): void {
    const owner = this.outline.owners[unit.line];
    const named = owner?.line === unit.line ? owner : null;
    const last = this.units.at(-1);
    if (named?.meaning === "group") this.startUnder("");
    // As in "## Next: the tax rules".
    else if (named?.kind === "heading") this.addHeading(unit, isListItem(following));
    else if (last && this.isDetail(unit)) this.extend(last, unit);
    else if (unit.kind === "heading") this.addHeading(unit, this.headsSteps(unit, following));
    else if (unit.kind !== "code") this.addText(unit, following);
    else if (this.areSteps && following?.kind !== "step")
      this.units.push({ ...unit, text: textOfLines(this.outline, unit.line + 1, unit.end - 1) });
  }

  private startUnder(topic: string): void {
    this.topic = this.areSteps ? topic : "";
    this.takes = "code";
  }

  private addHeading(unit: Unit, headsList: boolean): void {
    this.startUnder(headsList ? `${unit.text.replace(/[:：](?=\**$)/, "")} — ` : "");
    if (headsList) return;
    this.units.push(unit);
    [this.takes, this.depth] = ["everything", this.depthOf(unit)];
  }

  /** A heading that is numbered, or ticked off, is itself the step. */
  private headsSteps(unit: Unit, following: Unit | undefined): boolean {
    if (/^[#*\s]*(?:step )?\d+[.):]/i.test(this.outline.lines[unit.line] ?? "") || isDone(unit.text)) return false;
    if (following?.kind !== "heading") return following?.kind === "step";
    return this.depthOf(following) > this.depthOf(unit) && this.depthOf(following) < 8;
  }

  /** A bold line is below any heading, and a bold label below that. */
  private depthOf({ line, text }: Unit): number {
    return this.outline.blocks[line]?.level || (/[:：]\**$/.test(text) ? 8 : 7);
  }

  private isDetail(unit: Unit): boolean {
    const { kind } = unit;
    if (kind === "heading") return this.takes === "everything" && this.depthOf(unit) > this.depth;
    if (kind === "code") return this.areSteps || this.takes !== "code";
    return this.takes === "everything" || (this.takes === "bullets" && kind === "item");
  }

  private extend(last: Unit, { line, end }: Unit): void {
    this.units[this.units.length - 1] = { ...last, text: `${last.text}\n${textOfLines(this.outline, line, end)}`, end };
  }

  /** A remark over a list is no step. Any other sentence over numbered steps is their topic. */
  private introduces({ text, line }: Unit, following: Unit | undefined): boolean {
    if (!isListItem(following) || this.outline.owners[line]?.line === line) return false;
    const isAside = /^\s*(?:>|_[^_]+_$|\*[^*]+\*$|[(（].*[)）]$)/.test((this.outline.lines[line] ?? "").slice(0, 400));
    if (isAside || (text.length <= 120 && shows("order", text))) return true;
    if (following?.kind !== "step" || this.topic !== "") return false;
    this.startUnder(`${text.replace(/[:：.。](?=\**$)/, "")} — `);
    return true;
  }

  private addText(unit: Unit, following: Unit | undefined): void {
    const leadsIn = unit.kind === "paragraph" && /[:：]\**$/.test(unit.text.slice(-4));
    this.takes = leadsIn ? "bullets" : "code";
    // "In this order:" is no step, nor is whatever leads in to steps that are headings.
    const isMere = following?.kind === "step" && unit.text.length <= LONGEST_MERE_LEAD_IN;
    if (leadsIn && (isMere || (this.areSteps && following?.kind === "heading"))) return;
    if (this.areSteps && this.units.length === 0 && unit.kind === "paragraph" && this.introduces(unit, following))
      return;
    // A topic whose steps are all ticked ends with them.
    const takesTopic = this.topic !== "" && isListItem(unit) && !isTicked(unit.text);
    this.units.push(takesTopic ? { ...unit, text: this.topic + withoutBox(unit.text) } : unit);
    if (!isTicked(unit.text)) this.topic = "";
  }
}

/** Each row's cells in a line, without the header and without numbers and marks. */
function rowsOf({ lines }: Outline, table: Unit): Unit[] {
  return lines.slice(table.line, table.end).flatMap((row, offset): Unit[] => {
    const line = table.line + offset;
    if (isRowDivider(row) || isRowDivider(lines[line + 1])) return [];
    const cells = cellsOf(row).map(({ text }) => text);
    const text = cells.filter((cell) => cell.length > 6 || /\p{L}/u.test(cell)).join(" — ");
    const isOpen = cells.some((cell) => /^[❌✗✘⏳⬜☐]/.test(cell)) || /^[-–—?]?$/.test(cells.slice(1).join(""));
    const box = cells.some((cell) => DONE_CELL.test(cell)) ? "[x] " : isOpen && text && cells.length > 1 ? "[ ] " : "";
    return [{ kind: "step", text: box + text, line, end: line + 1 }];
  });
}
