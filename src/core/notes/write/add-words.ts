import { EARLIER_LABEL, FILLER } from "../conventions";
import { escapeText } from "../escapes";
import type { Words } from "../model";
import type { Part } from "../read/parts";
import { fillerOf, fitsOnALine, itemsOf, OBJECTIVE, placeholderItem } from "./lay-out";
import { fieldsIn, type SectionLayout } from "./layouts";
import type { NoteText } from "./note-text";
import { promptFor } from "./prompts";
import { below, endOfText, findRegion, layoutOf, lineForSection, linesIn, type Region, standsAlone } from "./regions";

/** For a free-form note that has no place for these words yet. */
export const HEADINGS: Readonly<Record<keyof Words, string>> = {
  goal: "Goal",
  state: "Current state",
  context: "Context",
  next: "Next step",
  verified: "Verified",
  notVerified: "Not verified",
  decisions: "Decisions",
  open: "Open questions",
  avoid: "Do not redo",
};

export function takesItems(part: Part): boolean {
  return part.value === "" && part.item === null && part.kind !== "field" && part.kind !== "row";
}

export function homeOf(note: NoteText, field: keyof Words): SectionLayout | undefined {
  return layoutOf(note.analysis.outline).find((section) => fieldsIn(section).includes(field));
}

/** `at` is the line to take in a free-form note, where one is known. */
export function addWords(note: NoteText, field: keyof Words, texts: readonly string[], at?: number): void {
  if (texts.length === 0) return;
  const home = homeOf(note, field);
  const last = note.analysis.passages.findLast((passage) => passage.field === field);
  if (home) addToSection(note, home, field, texts);
  else if (at !== undefined) insertItems(note, at, itemsOf(field, texts, false));
  else if (last?.part.meaning === field && takesItems(last.part)) {
    insertItems(note, last.end, itemsOf(field, texts, false));
  } else addToFreeForm(note, HEADINGS[field], itemsOf(field, texts, false), itemsOf(field, texts, true));
}

/** Puts lines that are nobody's words after those of a field. */
export function addLines(note: NoteText, field: keyof Words, lines: readonly string[]): void {
  if (lines.length === 0) return;
  const home = homeOf(note, field);
  const region = home && regionFor(note, home);
  if (region) insertItems(note, region.end, lines, linesSaying(note, region, fillerOf(home)));
  else addToFreeForm(note, HEADINGS[field], lines, lines);
}

function addToSection(note: NoteText, section: SectionLayout, field: keyof Words, texts: readonly string[]): void {
  const region = regionFor(note, section);
  const [objective] =
    field === "goal" ? linesSaying(note, region, [OBJECTIVE + FILLER, OBJECTIVE + promptFor(field)]) : [];
  const [text = ""] = texts;
  if (objective !== undefined && fitsOnALine(text)) {
    note.setLine(objective, OBJECTIVE + escapeText(text));
    return;
  }
  const withLabel = field !== section.own;
  const standIns = linesSaying(note, region, [...fillerOf(section), placeholderItem(field, withLabel)]);
  const last = note.analysis.passages.findLast(
    (passage) => passage.field === field && passage.line >= region.start && passage.line < region.end,
  );
  const top = linesIn(region).find((index) => note.line(index).trim() !== "") ?? region.start;
  const at = last ? Math.min(last.end, region.end) : (standIns[0] ?? (withLabel ? region.end : top));
  if (objective !== undefined) standIns.push(objective);
  insertItems(note, at, itemsOf(field, texts, withLabel), standIns);
}

function linesSaying(note: NoteText, region: Region, said: readonly (string | null)[]): number[] {
  const { outline } = note.analysis;
  return linesIn(region).filter((index) => said.includes(note.line(index).trimEnd()) && standsAlone(outline, index));
}

/** Markdown would take a line of text that follows an item into that item. */
function insertItems(note: NoteText, at: number, items: readonly string[], removed: readonly number[] = []): void {
  const following = removed.includes(at) ? "" : note.line(at);
  const isApart = /^\s*$|^(?:[-*+]|\d+[.)])\s|^#|^<\//.test(following);
  note.splice(removed, at, isApart ? items : [...items, ""]);
}

function regionFor(note: NoteText, section: SectionLayout): Region {
  const found = findRegion(note.analysis.outline, section);
  if (found || section.heading === null) return found ?? { section, heading: null, start: 0, end: 0 };
  const at = lineForSection(note.analysis.outline, section);
  note.insertApart(at, [section.heading]);
  return findRegion(note.analysis.outline, section) ?? { section, heading: null, start: at + 2, end: at + 2 };
}

/** As a section at its end; in a log, whose end may be its oldest entry, as labelled items in the newest. */
function addToFreeForm(
  note: NoteText,
  heading: string,
  items: readonly string[],
  labelledItems: readonly string[],
): void {
  const { outline, log } = note.analysis;
  const existing = outline.parts.find((part) => part.kind === "heading" && part.name === heading && !part.superseded);
  if (existing) insertItems(note, existing.end, items);
  else if (log.newest) insertItems(note, below(outline, log.newest.part), labelledItems);
  else note.insertApart(endOfText(outline, outline.start, outline.end), [`## ${heading}`, ...items]);
}

export function keepEarlier(note: NoteText, items: readonly string[]): void {
  if (items.length === 0) return;
  const section = layoutOf(note.analysis.outline).find(({ keepsEarlier }) => keepsEarlier);
  if (!section) {
    addToFreeForm(note, EARLIER_LABEL, items, items);
    return;
  }
  const region = regionFor(note, section);
  insertItems(note, region.end, items, linesSaying(note, region, fillerOf(section)));
}
