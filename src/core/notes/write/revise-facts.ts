import type { Moment } from "../../base/text/time";
import { escapeFrontMatter, escapeText, unescapeText } from "../escapes";
import { findDate } from "../read/dates";
import { headingText } from "../read/find-parts";
import type { Meaning } from "../read/meanings";
import type { Part } from "../read/parts";
import type { Span } from "../read/sources";
import { saysNothing } from "../read/vocabulary";
import { UNKNOWN } from "./generated";
import { frontMatterValue, timestamp } from "./markdown";
import type { NoteText } from "./note-text";
import { topOf } from "./regions";

const TIME_HEADING = /^(\s*# +Checkpoint: +)(.+?)\s*$/i;
const EARLIER_COMMIT = " (earlier: ";

export function reviseTitle(note: NoteText, title: string): void {
  const { facts, format } = note.analysis;
  const { title: old, createdAt } = facts;
  const heading = titleHeading(note);
  if (old?.part?.kind === "field" && old.at) {
    // The heading repeats the title, unless somebody has reworded it.
    if (heading && unescapeText(headingText(note.line(heading.line))) === unescapeText(old.value)) {
      note.replace(spanOf(note, heading.line, headingText(note.line(heading.line))), escapeText(title));
    }
    note.replace(old.at, frontMatterValue(title));
  } else if (format !== "free-form" && old?.part === heading && timeInHeading(note)) {
    addLabel(note, "Title", escapeText(title));
  } else if (old?.at) {
    note.replace(old.at, escapeText(title));
    // The old title may have been all that dated the note.
    if (createdAt && createdAt.value.iso !== note.analysis.facts.createdAt?.value.iso) {
      addLabel(note, "Saved", timestamp(createdAt.value));
    }
  } else if (!setField(note, "title", frontMatterValue(title))) {
    note.insertApart(topOf(note.analysis.outline), [`# ${escapeText(title)}`]);
  }
}

export function reviseCreatedAt(note: NoteText, moment: Moment): void {
  if (setField(note, "created_at", timestamp(moment))) return;
  const heading = timeInHeading(note);
  if (heading) note.replace(heading, spelledLike(textAt(note, heading), moment));
  const { at, part } = note.analysis.facts.createdAt ?? {};
  // The time at which the work began, or the date in a title or of a log's entry, is history, and stays.
  if (at && part?.meaning === "date") note.replace(at, spelledLike(textAt(note, at), moment));
  else if (!heading) addLabel(note, "Updated", timestamp(moment));
}

export function reviseExpiry(note: NoteText, expiresAt: Moment | "never"): void {
  if (setField(note, "expires_at", timestamp(expiresAt))) return;
  const { at, part, value } = note.analysis.facts.expiresAt ?? {};
  if (!at) {
    addLabel(note, "Expires", timestamp(expiresAt));
  } else if (expiresAt !== "never" && value !== "never" && value?.precision === "day") {
    note.replace(at, expiresAt.iso.slice(0, 10));
  } else if (expiresAt !== "never" || (part?.line === at.line && at.column <= part.column + 1)) {
    // "Never" would make nonsense of a sentence such as "when it is merged, or on 15 March".
    note.replace(at, timestamp(expiresAt));
  }
}

/** A free-form note keeps its author, and one that another tool wrote gains none. */
export function reviseAuthor(note: NoteText, author: string, isOurs: boolean): void {
  const { facts, format } = note.analysis;
  if (format === "free-form" || setField(note, "created_by", frontMatterValue(author))) return;
  const dated = facts.createdAt?.at;
  if (facts.author?.at) note.replace(facts.author.at, escapeText(author));
  else if (isOurs && format === "private" && dated) {
    note.replace({ ...dated, column: dated.column + dated.length, length: 0 }, ` by ${escapeText(author)}`);
  } else if (isOurs) addLabel(note, "Author", escapeText(author));
}

/** A note that names no branch counts for all, so it gains one only when `adds` says so. */
export function reviseBranch(note: NoteText, branch: string, adds: boolean): void {
  if (setField(note, "branch", escapeFrontMatter(branch))) return;
  const old = note.analysis.facts.branch;
  // A sentence or a title that names the branch is somebody's words. A label outranks it.
  const isInWords = old !== null && (old.part === null || old.part.meaning === "title");
  const at = isInWords ? null : (old?.at ?? emptyValue(note, "branch"));
  if (at) note.replace(at, branch);
  else if (isInWords ? old.value !== branch : adds) addLabel(note, "Branch", branch);
}

export function reviseCommit(note: NoteText, commit: string | null): void {
  if (setField(note, "base_commit", commit ?? UNKNOWN) || commit === null) return;
  const { at, part, value = "" } = note.analysis.facts.commit ?? {};
  if (value !== "" && commit.startsWith(value)) return;
  if (!at || !part || part.meaning === "recentCommits") {
    const empty = emptyValue(note, "commit");
    if (empty) note.replace(empty, commit);
    else addLabel(note, "Commit", commit);
    return;
  }
  const id = commit.slice(0, at.length);
  const line = note.line(at.line);
  const end = part.line === at.line ? part.column + part.value.length : line.trimEnd().length;
  const rest = line.slice(at.column + at.length, end);
  const [tick] = /^`?/.exec(rest) ?? [""];
  const isDescribed = part.meaning === "commit" && part.kind !== "field" && /\p{L}/u.test(rest);
  // What follows the id is about the old commit, and must not come to describe the new one.
  if (isDescribed && !rest.startsWith(tick + EARLIER_COMMIT)) {
    note.replace({ ...at, length: end - at.column }, `${id}${tick}${EARLIER_COMMIT}${tick}${value}${rest})`);
  } else {
    note.replace(at, id);
  }
}

/** Sets a key of agent-handoff/v1's front matter. False in any other note. */
export function setField(note: NoteText, key: string, value: string): boolean {
  const { format, parts, frontMatter } = note.analysis.outline;
  if (format !== "agent-handoff" || !frontMatter) return false;
  const part = parts.find(({ kind, name }) => kind === "field" && name.toLowerCase() === key);
  if (!part) note.insert(frontMatter.end - 1, [`${key}: ${value}`]);
  else if (part.value === "") note.setLine(part.line, `${note.line(part.line).trimEnd()} ${value}`);
  else note.replace(valueSpan(part), value);
  return true;
}

/** Below the label that dates the note, in its style; else below the title. */
function addLabel(note: NoteText, name: string, value: string): void {
  const { outline, facts } = note.analysis;
  const dated = facts.createdAt?.part;
  if (dated?.kind === "label" && dated.value !== "" && !dated.superseded && dated.end === dated.line + 1) {
    const [, marker = "", bold] = /^(\s*(?:[-*+] +)?)(\*\*)?/.exec(note.line(dated.line)) ?? [];
    note.insert(dated.end, [`${marker}${bold ? `**${name}:**` : `${name}:`} ${value}`]);
  } else {
    note.insertApart(topOf(outline), [`${name}: ${value}`]);
  }
}

/** Where a label says that there is none, as "Branch: (detached)" does. */
function emptyValue(note: NoteText, meaning: Meaning): Span | null {
  const part = note.analysis.outline.parts.find((each) => each.meaning === meaning && !each.superseded);
  const word = part && /^\S*/.exec(part.value)?.[0];
  const isEmpty = word && (word === "(detached)" || word === UNKNOWN || saysNothing(part.value));
  return isEmpty ? { ...valueSpan(part), length: saysNothing(part.value) ? part.value.length : word.length } : null;
}

function titleHeading(note: NoteText): Part | undefined {
  return note.analysis.outline.parts.find(({ kind, meaning }) => kind === "heading" && meaning === "title");
}

/** The time in a heading that says nothing else. */
function timeInHeading(note: NoteText): Span | null {
  const line = titleHeading(note)?.line ?? -1;
  const [, lead = "", time = ""] = TIME_HEADING.exec(note.line(line).slice(0, 100)) ?? [];
  return findDate(time)?.length === time.length ? { line, column: lead.length, length: time.length } : null;
}

/** In the old text's spelling where that is ISO, and to the minute at least. */
function spelledLike(old: string, moment: Moment): string {
  const [, separator, seconds, zone] = /^\d{4}-\d\d-\d\d([T ])\d\d:\d\d(:\d\d)?(?:\.\d+)?(.*)$/.exec(old) ?? [];
  if (zone?.trim()) return separator === "T" ? moment.iso : timestamp(moment);
  return moment.iso.slice(0, seconds ? 19 : 16).replace("T", separator ?? " ");
}

function valueSpan({ line, column, value }: Part): Span {
  return { line, column, length: value.length };
}

function spanOf(note: NoteText, line: number, text: string): Span {
  return { line, column: note.line(line).lastIndexOf(text), length: text.length };
}

function textAt(note: NoteText, { line, column, length }: Span): string {
  return note.line(line).slice(column, column + length);
}
