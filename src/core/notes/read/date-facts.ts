import type { Problem } from "../../base/errors";
import type { Moment } from "../../base/text/time";
import { atTime, dateInPath, findDate } from "./dates";
import { fieldOf, type Meaning } from "./meanings";
import type { Part } from "./parts";
import { Surroundings, shows } from "./signs";
import { type Fact, factAt, firstOf, type Source, type Sources } from "./sources";
import { exactTerm, looseTerm, namesANote, paddedTerm } from "./vocabulary";

const OPENING_LINES = 6;
const ABOUT_NOW = new Set<Meaning | null>([null, "state", "status"]);
const REPORTS = new Set<Meaning | null>([null, "history", "git", "files"]);
const STARTS_WITH_DATE = /^[*_[>\s]{0,4}(?:\d{4}[-/.]\d\d?[-/.]\d|20\d{6}(?!\d))/;
const HEADS_WITH_DATE = /^[^\p{L}\d]{0,12}\d|[(（][^()（）]{0,16}\d{4}/u;

const dayOf = (moment: Moment): string => moment.iso.slice(0, 10);
const isOnState = (heading: string): boolean => fieldOf(looseTerm(heading)?.meaning ?? null) === "state";

/** When a note was saved and when it expires. A date that cannot be told is a problem, never a guess. */
export class DateFacts {
  readonly problems: Problem[] = [];
  private order: "day-first" | "month-first" | "unknown" | null = null;

  constructor(
    private readonly sources: Sources,
    private readonly path: string,
  ) {}

  createdAt(): Fact<Moment> | null {
    const own = this.sources.field("created_at");
    const recorded = own && this.dateIn(own);
    if (recorded) return recorded;
    const stated = this.sources.stating("date");
    const saved = this.saveDate(stated);
    const named = dateInPath(this.path);
    // Where the save date is ambiguous, an earlier date must not pass for it.
    const found =
      saved ??
      (this.problems.length > 0 ? null : this.firstDate(this.sources.stating("started"))) ??
      (named && { value: named, at: null, part: null }) ??
      (this.problems.length > 0 ? null : this.unlabelledDate());
    const unread =
      own ?? (found || this.problems.length > 0 ? null : stated.find(({ text }) => /\d{4}|\d[./-]\d/.test(text)));
    if (unread) this.report("unreadable-date", unread, "is not a full date. Write it as YYYY-MM-DD.");
    if (found?.value.precision !== "day") return found;
    const time = this.sources.stating("time").find(({ line }) => Math.abs(line - (found.at?.line ?? line)) <= 3);
    if (time) return { ...found, value: atTime(found.value, time.text) };
    return named && dayOf(named) === found.value.iso ? { ...found, value: named } : found;
  }

  expiresAt(): Fact<Moment | "never"> | null {
    const own = this.sources.field("expires_at");
    // Among someone's words, "Expires: …" is about a token or a certificate.
    const stated = own
      ? [own]
      : this.sources.stating("expiry").filter(({ part }) => !fieldOf(part?.parent?.meaning ?? null));
    const found = firstOf(stated, (source): Fact<Moment | "never"> | null => {
      const never = /^(["'`]?)never\b/i.exec(source.text);
      return never ? factAt("never", source, never[1]?.length, "never".length) : this.dateIn(source);
    });
    if (own?.text && !found) this.report("unreadable-date", own, 'is neither a date nor "never".');
    return found;
  }

  /** A label, else the title; but a log that has grown past either is as new as its newest entry. */
  private saveDate(stated: readonly Source[]): Fact<Moment> | null {
    const title = this.sources.title();
    const hinted = (): Source[] => this.sources.hinting("date").filter(({ text }) => startsWithDate(text));
    const labelled =
      this.firstDate([...stated, ...this.sources.stating("time")].map(endOfSpan)) ??
      this.firstDate([...hinted().map(endOfSpan), ...(title && !namesADeadline(title.text) ? [title] : [])]);
    const dated = this.sources.log.newest?.dated ?? this.sources.outline.parts.find(isDatedState);
    const entry = dated ? this.dateIn(this.sources.textOf(dated)) : null;
    return entry && (!labelled || dayOf(entry.value) > dayOf(labelled.value)) ? entry : labelled;
  }

  /** A date near the top; else the newest of those that start a line or stand in a heading, outside of plans. */
  private unlabelledDate(): Fact<Moment> | null {
    const { sources } = this;
    const isReport = (about: Meaning | null): boolean => REPORTS.has(about) || fieldOf(about) === "state";
    const opening = sources.lines(["text"], (about, order) => ABOUT_NOW.has(about) && order < OPENING_LINES);
    const logged = sources
      .lines(["text"], isReport)
      .filter(({ text }) => STARTS_WITH_DATE.test(text) && !isAppointment(text));
    const headings = sources
      .lines(["heading"], isReport)
      .filter(({ text }) => !namesADeadline(text))
      .filter(({ text }) => HEADS_WITH_DATE.test(text) || namesANote(text) || isOnState(text));
    const atTop = opening.filter(({ text }) => !STARTS_WITH_DATE.test(text) && datesTheNote(text));
    const alone = sources
      .lines(["text"], (about, order) => isReport(about) && order === 0)
      .filter(({ text }) => !STARTS_WITH_DATE.test(text) && findDate(text)?.length === text.length);
    return (
      this.firstDate([...atTop, ...alone]) ?? this.newestDate([...logged, ...headings]) ?? this.firstDate(this.footer())
    );
  }

  /** The last few lines, where they stand under a rule and say when the note was written. */
  private footer(): Source[] {
    const { lines, blocks } = this.sources.outline;
    const rule = blocks.findLastIndex(({ kind }) => kind === "rule");
    const last = rule >= 0 && lines.length - rule <= OPENING_LINES ? lines.slice(rule) : [];
    return last.flatMap((text, at) => (datesTheNote(text) ? { text, line: rule + at, column: 0, part: null } : []));
  }

  private firstDate(sources: readonly Source[]): Fact<Moment> | null {
    return firstOf(sources, (source) => this.dateIn(source));
  }

  private newestDate(sources: readonly Source[]): Fact<Moment> | null {
    const dates = sources.flatMap((source) => this.dateIn(source) ?? []);
    return dates.sort((a, b) => a.value.instant - b.value.instant).at(-1) ?? null;
  }

  private dateIn(source: Source): Fact<Moment> | null {
    const found = findDate(source.text);
    if (!found) return null;
    const { readings, index, length } = found;
    const moment = readings.length === 1 ? readings[0] : this.settle(readings);
    if (moment) return factAt(moment, source, index, length);
    const written = { ...source, text: source.text.slice(index, index + length) };
    this.report("ambiguous-date", written, `could be ${readings.map(dayOf).join(" or ")}. Write it as one of those.`);
    return null;
  }

  /** Day or month first: the file's name may tell, or the note's other dates, or its language. */
  private settle(readings: readonly Moment[]): Moment | undefined {
    const named = dateInPath(this.path);
    const agreeing = named && readings.find((reading) => dayOf(reading) === dayOf(named));
    if (agreeing) return agreeing;
    this.order ??= this.orderOfDates();
    return this.order === "unknown" ? undefined : readings[this.order === "day-first" ? 0 : 1];
  }

  private orderOfDates(): "day-first" | "month-first" | "unknown" {
    const { lines, parts } = this.sources.outline;
    const shows = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
    const dayFirst = shows(/(?<![\d/-])(?:1[3-9]|2\d|3[01])([/-])(?:0?[1-9]|1[0-2])\1\d{4}/);
    const monthFirst = shows(/(?<![\d/-])(?:0?[1-9]|1[0-2])([/-])(?:1[3-9]|2\d|3[01])\1\d{4}/);
    if (dayFirst !== monthFirst) return dayFirst ? "day-first" : "month-first";
    const terms = parts
      .slice(0, 200)
      .flatMap(({ name, kind }) => (kind === "heading" ? looseTerm(name) : exactTerm(name)) ?? []);
    return terms.filter(({ language }) => language.dayFirst).length * 3 > terms.length ? "day-first" : "unknown";
  }

  private report(code: string, { text, line }: Source, complaint: string): void {
    if (this.problems.length >= 5 || this.problems.some((problem) => problem.line === line + 1)) return;
    this.problems.push({ code, message: `"${text.slice(0, 60)}" ${complaint}`, line: line + 1 });
  }
}

/** Whether the line's date starts it, or goes with a word such as "updated". */
function datesTheNote(line: string): boolean {
  const date = findDate(line);
  if (!date) return false;
  const before = line.slice(0, date.index);
  const words = before.split(/[\s.,;:(]+/).filter((word) => /\p{L}/u.test(word));
  const isDateWord = (name: string): boolean =>
    /^(?:date|started)$/.test((exactTerm(name) ?? paddedTerm(name))?.meaning ?? "");
  if (words.length === 0 || isDateWord(words[0] ?? "")) return true;
  // "Monday 11 May 2026, 17:45".
  const isAllOfIt = words.length === 1 && !/[:：]/.test(before) && !/\p{L}/u.test(line.slice(date.index + date.length));
  const around = new Surroundings(line, date.index, date.length);
  const isCalledANote = words.length <= 4 && namesANote(before);
  return (isAllOfIt || isCalledANote || around.follows("date", 6)) && !around.follows("other", 6);
}

/** "## Current state (2026-03-05)". */
function isDatedState({ kind, meaning, name }: Part): boolean {
  return kind === "heading" && meaning === "state" && HEADS_WITH_DATE.test(name) && !namesADeadline(name);
}

/** "2026-06-01 launch". */
function isAppointment(line: string): boolean {
  return /^[^a-z]*(?:[a-z]+ )?(?:launch|deadline|due|review|freeze|go-live)\W*$/i.test(line.slice(0, 80));
}

function startsWithDate(text: string): boolean {
  const date = findDate(text);
  return date !== null && /^\P{L}*(?:[\p{L}-]+[.,]? )?(?:\p{L}{2} )?$/u.test(text.slice(0, date.index));
}

/** "Handoff for the release on 1 April". */
function namesADeadline(title: string): boolean {
  const before = title.slice(0, findDate(title)?.index ?? 0);
  return (
    /\b(?:on|by|for|due|until|before) $/i.test(before) && new Surroundings(title, before.length, 0).follows("other", 3)
  );
}

const UP_TO = /^\s?(?:to|through|bis|au|al?|até|по|[-–—~〜→至]|->)\s?$/;

/** Of "3 March 2026 to 5 March 2026", or "started …, saved …", the later. */
function endOfSpan(source: Source): Source {
  const first = findDate(source.text);
  const cut = first ? first.index + first.length : source.text.length;
  const rest = source.text.slice(cut);
  const second = findDate(rest);
  if (!second || (second.readings[0]?.instant ?? 0) <= (first?.readings[0]?.instant ?? 0)) return source;
  const between = rest.slice(0, second.index);
  const isEnd = UP_TO.test(between) || (shows("date", between) && !shows("other", between));
  return isEnd ? { ...source, text: rest, column: source.column + cut } : source;
}
