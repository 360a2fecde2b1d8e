import { isDeepStrictEqual } from "node:util";
import { EARLIER_LABEL, FILLER } from "../conventions";
import { escapeText, unescapeText } from "../escapes";
import type { Words } from "../model";
import { isProse } from "../read/meanings";
import type { Part } from "../read/outline";
import { type Passage, wordsOf } from "../read/passages";
import { fillerOf, fitsOnALine, itemsOf, OBJECTIVE, placeholderItem, textsOf } from "./lay-out";
import { fieldsIn, type SectionLayout } from "./layouts";
import { frontMatterValue, labelled } from "./markdown";
import type { NoteText } from "./note-text";
import { promptFor } from "./prompts";
import { below, endOfText, findRegion, layoutOf, linesIn, placeFor, type Region, standsAlone } from "./regions";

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

/** The goal, state, context and next steps replace the old ones, which stay in the note as earlier. Lists grow. */
export function reviseWords(note: NoteText, field: keyof Words, texts: readonly string[]): void {
  const present = textsOf(wordsOf(note.analysis.passages), field);
  const isPresent = (text: string): boolean => present.includes(text.normalize());
  if (!isProse(field) && field !== "next") {
    add(
      note,
      field,
      [...new Set(texts)].filter((text) => !isPresent(text)),
      null,
    );
  } else if (
    !isDeepStrictEqual(
      present,
      texts.map((text) => text.normalize()),
    )
  ) {
    replace(note, field, texts);
  }
}

function replace(note: NoteText, field: keyof Words, texts: readonly string[]): void {
  const old = passagesToReplace(note, field);
  const label = `${EARLIER_LABEL} ${field === "next" ? "next step" : field}`;
  const earlier = old.map((passage) => labelled(label, unescapeText(wordsAsWritten(note, passage))));
  const [first] = old;
  const [only] = texts;
  if (first && only && old.length + texts.length === 2 && isLabelsValue(first) && fitsOnALine(only)) {
    const { line, column, value, kind } = first.part;
    note.replace({ line, column, length: value.length }, kind === "field" ? frontMatterValue(only) : escapeText(only));
  } else {
    // A list of the note's own is the best place for what replaces it.
    const at = first && takesItems(first.part) ? first.line : null;
    note.splice(
      old.flatMap((passage) => linesOf(note, passage)),
      0,
      [],
    );
    add(note, field, texts, at);
  }
  keepEarlier(note, earlier);
  const home = homeOf(note, field);
  const region = home && findRegion(note.analysis.outline, home);
  if (region && region.start === region.end) note.insert(region.start, fillerOf(home));
}

/** Text that only stood in for the field, as a list of remaining work does for next steps, is left where it is. */
function passagesToReplace(note: NoteText, field: keyof Words): Passage[] {
  const { passages, outline } = note.analysis;
  const home = homeOf(note, field);
  const heading = home && findRegion(outline, home)?.heading;
  return passages.filter(
    ({ part, field: its }) => its === field && (part === heading || part.meaning === field || part.meaning === "first"),
  );
}

/** A passage of prose reaches over labelled items that are not its own. */
function linesOf(note: NoteText, { field, line, end, part }: Passage): number[] {
  const { owners } = note.analysis.outline;
  const isOthers = (index: number): boolean =>
    isProse(field) && index > line && owners[index] !== part && owners[index]?.meaning !== "group";
  return linesIn({ start: line, end }).filter((index) => !isOthers(index));
}

/** The reading of a table row or of a line with several labels leaves words out. */
function wordsAsWritten(note: NoteText, passage: Passage): string {
  const lines = linesOf(note, passage).map((index) => note.line(index));
  const isWhole = !/^\s*\|/.test(lines[0] ?? "") && !sharesItsLine(note, passage);
  return isWhole ? passage.text : lines.join("\n").trim();
}

function sharesItsLine(note: NoteText, { part, line }: Passage): boolean {
  return note.analysis.outline.parts.some(
    (other) => other.line === line && other !== part && other.kind === "label" && part.line === line,
  );
}

function isLabelsValue({ part, line, end }: Passage): boolean {
  return part.line === line && end === line + 1;
}

function takesItems(part: Part): boolean {
  return part.value === "" && part.item === null && part.kind !== "field" && part.kind !== "row";
}

function homeOf(note: NoteText, field: keyof Words): SectionLayout | undefined {
  return layoutOf(note.analysis.outline).find((section) => fieldsIn(section).includes(field));
}

function add(note: NoteText, field: keyof Words, texts: readonly string[], at: number | null): void {
  if (texts.length === 0) return;
  const home = homeOf(note, field);
  const last = note.analysis.passages.findLast((passage) => passage.field === field);
  if (home) addToSection(note, home, field, texts);
  else if (at !== null) insertItems(note, at, itemsOf(field, texts, false));
  else if (last?.part.meaning === field && takesItems(last.part)) {
    insertItems(note, last.end, itemsOf(field, texts, false));
  } else addToFreeForm(note, HEADINGS[field], itemsOf(field, texts, false), itemsOf(field, texts, true));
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
  insertItems(
    note,
    at,
    itemsOf(field, texts, withLabel),
    objective === undefined ? standIns : [...standIns, objective],
  );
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
  const at = placeFor(note.analysis.outline, section);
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

function keepEarlier(note: NoteText, items: readonly string[]): void {
  if (items.length === 0) return;
  const section = layoutOf(note.analysis.outline).find(({ keepsEarlier }) => keepsEarlier);
  if (!section) {
    addToFreeForm(note, EARLIER_LABEL, items, items);
    return;
  }
  const region = regionFor(note, section);
  insertItems(note, region.end, items, linesSaying(note, region, fillerOf(section)));
}
