import { isDeepStrictEqual } from "node:util";
import { EARLIER_LABEL, LABELS } from "../conventions";
import { escapeText, unescapeText } from "../escapes";
import type { ListedText, WordList, Words } from "../model";
import { isProse } from "../read/meanings";
import { type Passage, wordsOf } from "../read/passages";
import { asTyped } from "../read/values";
import { addWords, homeOf, keepEarlier, takesItems } from "./add-words";
import { fillerOf, fitsOnALine, textsOf } from "./lay-out";
import { frontMatterValue, labelled } from "./markdown";
import type { NoteText } from "./note-text";
import { below, findRegion, linesIn } from "./regions";

const OWN_LEAD = new RegExp(
  String.raw`^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:(?:${Object.values(LABELS).join("|")}|Objective):)?`,
);

/** The goal, state, context and next steps replace the old ones, which stay in the note as earlier. Lists grow. */
export function reviseWords(note: NoteText, field: keyof Words, texts: readonly string[]): void {
  const present = textsOf(wordsOf(note.analysis.passages), field);
  const asRead = texts.map((text) => text.normalize());
  if (isProse(field) || field === "next") {
    if (!isDeepStrictEqual(present, asRead)) replace(note, field, texts);
  } else {
    const added = [...new Set(texts)].filter((text) => !present.includes(text.normalize()));
    addWords(note, field, added);
  }
}

function replace(note: NoteText, field: keyof Words, texts: readonly string[]): void {
  const old = passagesToReplace(note, field);
  const label = `${EARLIER_LABEL} ${field === "next" ? "next step" : field}`;
  const asEarlier = (text: string): string => labelled(label, unescapeText(text));
  const [first] = old;
  const [only] = texts;
  if (first && only && old.length + texts.length === 2 && isLabelsValue(first) && fitsOnALine(only)) {
    const { line, column, value, kind } = first.part;
    note.replace({ line, column, length: value.length }, kind === "field" ? frontMatterValue(only) : escapeText(only));
    keepEarlier(note, [asEarlier(value)]);
    return;
  }
  const earlier = old.map((passage) => asEarlier(everyWordOf(note, passage)));
  const at = first && takesItems(first.part) ? placeOf(note, first) : undefined;
  note.remove(old.flatMap((passage) => linesOf(note, passage)));
  addWords(note, field, texts, at);
  keepEarlier(note, earlier);
  refill(note, field);
}

/** Each step stays where it is, since it still says the same. Its number in the list may have changed. */
export function moveSteps(note: NoteText, moved: ReadonlyMap<string, string>): void {
  const unmarked = (line: string): string => line.replace(OWN_LEAD, "").trimStart();
  const texts = new Map(Array.from(moved, ([then, now]) => [unmarked(then), unmarked(now)]));
  const steps = note.analysis.passages.filter(({ field }) => field === "next");
  for (const index of steps.flatMap((step) => linesOf(note, step))) {
    const line = note.line(index);
    const written = unmarked(line);
    const now = texts.get(unescapeText(written));
    if (now === undefined) continue;
    const lead = line.slice(0, line.length - written.length);
    note.setLine(index, lead + (written === unescapeText(written) ? now : escapeText(now)));
  }
}

const ITEM_NAMES: Readonly<Record<WordList, string>> = {
  next: "next step",
  verified: "check",
  notVerified: "unverified claim",
  decisions: "decision",
  open: "open question",
  avoid: "thing not to redo",
};

const EMPTY_BOX = /^(\s*(?:[-*+]|\d+[.)])\s+)\[ \]/;

/** Takes an item off its list, and keeps its words. One that the note has only from its task is recorded all the same. */
export function retireItem(note: NoteText, { list, text }: ListedText, isDone: boolean): void {
  const passage = note.analysis.passages.find((each) => each.field === list && asTyped(each.text) === text);
  if (!passage && !isDone) return;
  if (passage && isDone && list === "next" && EMPTY_BOX.test(note.line(passage.line))) {
    note.setLine(passage.line, note.line(passage.line).replace(EMPTY_BOX, "$1[x]"));
    return;
  }
  const kept = passage ? unescapeText(everyWordOf(note, passage)) : text;
  if (passage) removeItem(note, passage);
  keepEarlier(note, [labelled(`${EARLIER_LABEL} ${ITEM_NAMES[list]}${isDone ? ", done" : ""}`, kept)]);
  refill(note, list);
}

/** The numbered items below it move up. */
function removeItem(note: NoteText, passage: Passage): void {
  const numberOn = (line: number): string | undefined => /^\d{1,9}(?=[.)]\s)/.exec(note.line(line))?.[0];
  const later = note.analysis.passages.filter(({ part, line }) => part === passage.part && line > passage.line);
  let free = numberOn(passage.line);
  for (const { line } of later) {
    const own = numberOn(line);
    if (free === undefined || own === undefined) break;
    note.replace({ line, column: 0, length: own.length }, free);
    free = own;
  }
  note.remove(linesOf(note, passage));
}

/** No section of a format may be empty. */
export function refill(note: NoteText, field: keyof Words): void {
  const home = homeOf(note, field);
  const region = home && findRegion(note.analysis.outline, home);
  if (region && region.start === region.end) note.insert(region.start, fillerOf(home));
}

/** Where the old words began, but above any subheading, of which the new ones would be read as a detail. */
function placeOf(note: NoteText, { part, line }: Passage): number {
  const { outline } = note.analysis;
  const start = below(outline, part);
  return outline.blocks.slice(start, line).some(({ kind }) => kind === "heading") ? start : line;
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

/** A reading may leave words of its lines out: a comment, a table's cell, a remark in a label. */
function everyWordOf(note: NoteText, passage: Passage): string {
  const lines = linesOf(note, passage).map((index) => note.line(index));
  const written = lines.join("\n").replace(OWN_LEAD, "").trim();
  const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}\p{Extended_Pictographic}]+/gu) ?? [];
  const read = new Set(wordsIn(passage.text));
  return wordsIn(written).every((word) => read.has(word)) ? passage.text : written;
}

function isLabelsValue({ part, line, end }: Passage): boolean {
  return part.value !== "" && part.line === line && end === line + 1;
}
