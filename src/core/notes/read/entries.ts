import type { Moment } from "../../base/text/time";
import { findDate } from "./dates";
import { stepInSentence } from "./loose-steps";
import { fieldOf, isProse, type Meaning } from "./meanings";
import type { Outline } from "./outline";
import { type Part, unlistedPart } from "./parts";
import { namesANote } from "./vocabulary";

/** One entry of a log. `part` is its heading, or its date label where it has none. */
type Entry = {
  readonly part: Part;
  readonly end: number;
  /** The heading or label that dates it. */
  readonly dated: Part | null;
  readonly date: Moment | null;
};

/** `superseded` says for each line whether it is in an older entry. */
export type Log = { readonly newest: Entry | null; readonly superseded: readonly boolean[] };

export const NO_LOG: Log = { newest: null, superseded: [] };

type Children = ReadonlyMap<Part | null, readonly Part[]>;

/** Finds the logs in a note, and marks all but the newest entry of each as superseded. */
export function readEntryLog(outline: Outline): Log {
  if (outline.format === "agent-handoff") return NO_LOG;
  const superseded = new Array<boolean>(outline.lines.length).fill(false);
  const children = childrenOf(outline.parts);
  const latest: Entry[] = [];
  const settle = (entries: readonly Entry[] | null): void => {
    if (!entries?.length) return;
    latest.push(newestOf(entries, saysNewestFirst(outline, entries)));
    for (const entry of entries) if (entry !== latest.at(-1)) superseded.fill(true, entry.part.line, entry.end);
  };
  for (const [parent, siblings] of children) {
    const field = fieldOf(parent?.meaning ?? null);
    if (siblings.length < 2 || (field && !isProse(field)) || (parent && superseded[parent.line])) continue;
    settle(headedEntries(siblings, children) ?? labelledEntries(siblings, parent?.end ?? superseded.length));
  }
  if (latest.length === 0 && outline.format === "free-form") settle(datedLines(outline));
  const [newest = null] = latest.sort((a, b) => (b.date?.instant ?? 0) - (a.date?.instant ?? 0));
  for (const part of outline.parts) part.superseded = superseded[part.line] ?? false;
  return { newest, superseded };
}

const CALLED_LATER = /session #?2\b|afternoon|evening|night|\blater?\b|continu(?:ed|ation)|follow.?up/i;

/** A day's first session often has no heading. This is the line of the last one added below it, or 0. */
export function lastResumption({ parts }: Outline): number {
  const sessions = parts
    .filter(({ kind, meaning, name }) => kind === "heading" && meaning === null && namesANote(name))
    .filter(({ name }) => CALLED_LATER.test(name) || /\d/.test(name) || hourIn(name) !== null);
  const last = sessions.at(-1);
  const runsDown = CALLED_LATER.test(sessions[0]?.name ?? "") && !TIMES_OF_DAY[0]?.test(last?.name ?? "");
  return last && !last.superseded && runsDown ? last.line : 0;
}

export function isInNewest({ line }: Part, { newest }: Log): boolean {
  return newest !== null && line >= newest.part.line && line < newest.end;
}

function childrenOf(parts: readonly Part[]): Children {
  const children = new Map<Part | null, Part[]>();
  for (const part of parts) {
    if (part.kind === "field") continue;
    const siblings = children.get(part.parent) ?? [];
    if (siblings.push(part) === 1) children.set(part.parent, siblings);
  }
  return children;
}

function dateOf(part: Part): Moment | null {
  return findDate(part.kind === "heading" ? `${part.name} ${part.value}` : part.value)?.readings[0] ?? null;
}

const STARTS_WITH_TIME = /^\W{0,4}\d\d?:\d\d\b/;

// "Next steps (2 May)" is a section with a date, not an entry.
const MEANINGS_OF_ENTRIES = new Set<Meaning | null>([null, "title", "history", "date"]);

function headedEntries(siblings: readonly Part[], children: Children): Entry[] | null {
  const headings = siblings.filter((part) => part.kind === "heading");
  const candidates = headings.flatMap((part) => entryUnder(part, children.get(part) ?? []) ?? []);
  const reports = candidates.filter(({ part }) => fieldOf(part.meaning) === "state");
  const whole = candidates.filter(
    ({ part }) => MEANINGS_OF_ENTRIES.has(part.meaning) || (fieldOf(part.meaning) === "state" && children.has(part)),
  );
  if (whole.length >= 2 && areAlike(whole, children)) return withFlatSections(whole, headings);
  return reports.length >= 2 ? withFlatSections(reports, headings) : null;
}

function entryUnder(part: Part, children: readonly Part[]): Entry | null {
  const isItsDate = ({ meaning, line }: Part): boolean =>
    (meaning === "date" || meaning === "started") && line <= part.line + 4;
  const dated = [children.find(isItsDate), part].find((source) => source && dateOf(source)) ?? null;
  const isNumbered = (/\d/.test(part.name) && namesANote(part.name)) || STARTS_WITH_TIME.test(part.name);
  return dated || isNumbered ? { part, end: part.end, dated, date: dated && dateOf(dated) } : null;
}

/** Dated sections on different subjects are no log: entries are headed like entries, or state the same things. */
function areAlike(entries: readonly Entry[], children: Children): boolean {
  const isHeadedAsEntry = ({ part }: Entry): boolean =>
    namesANote(part.name) ||
    STARTS_WITH_TIME.test(part.name) ||
    (findDate(part.name)?.index ?? 9) <= 4 ||
    part.meaning === "date";
  if (entries.filter(isHeadedAsEntry).length >= 2) return true;
  const meaningsIn = ({ part }: Entry): Meaning[] => children.get(part)?.flatMap(({ meaning }) => meaning ?? []) ?? [];
  const meanings = entries.flatMap((entry) => [...new Set(meaningsIn(entry))]);
  return new Set(meanings).size < meanings.length;
}

const isBare = ({ line, end }: Part): boolean => end === line + 1;

/** Sections that stand level with a log's entries belong to the entry above if they repeat, or if it has no text. */
function withFlatSections(entries: readonly Entry[], headings: readonly Part[]): Entry[] {
  const uses = new Map<string, number>();
  for (const { name } of headings) uses.set(name, (uses.get(name) ?? 0) + 1);
  const ends = new Map(entries.map(({ part }) => [part, part.end]));
  let current: Part | null = null;
  for (const heading of headings) {
    if (ends.has(heading)) current = heading;
    else if (current && (isBare(current) || (uses.get(heading.name) ?? 0) > 1)) ends.set(current, heading.end);
  }
  return entries.map((entry) => ({ ...entry, end: ends.get(entry.part) ?? entry.end }));
}

/** Blocks of labels, each starting with the same date label. */
function labelledEntries(siblings: readonly Part[], end: number): Entry[] | null {
  const first = siblings.find((part) => part.meaning === "date");
  const dates = siblings.filter((part) => part.kind === "label" && part.name === first?.name && dateOf(part));
  if (dates.length < 2) return null;
  const heading = siblings.find((part) => part.kind === "heading");
  return dates.map((part, index) => {
    const next = dates[index + 1]?.line ?? (heading && heading.line > part.line ? heading.line : end);
    return { part, end: next, dated: part, date: dateOf(part) };
  });
}

const MOST_LEAD = 4;

/** Paragraphs or bullets that start with a date. They are a log, and not a schedule, when several say what comes next. */
function datedLines({ lines, blocks, owners, parts }: Outline): Entry[] {
  const starts = lines.flatMap((whole, line) => {
    const block = blocks[line];
    if (block?.kind !== "text" || block.item?.parent) return [];
    const column = block.item?.line === line ? block.item.column : 0;
    const text = whole.slice(column, column + 80);
    const date = /^[*_[(]{0,3}\d/.test(text) ? findDate(text) : null;
    return date && date.index <= MOST_LEAD ? [{ line, column, text, date: date.readings[0] ?? null }] : [];
  });
  if (starts.length < 2) return [];
  const statesSomething = new Set(
    parts.filter(({ meaning }) => meaning === "branch" || fieldOf(meaning) === "next").map(({ line }) => line),
  );
  let telling = 0;
  const entries = starts.map(({ line, column, text, date }, index): Entry => {
    let end = line + 1;
    while (end < (starts[index + 1]?.line ?? lines.length) && blocks[end]?.kind !== "heading") end++;
    const tells = (each: string, offset: number): boolean =>
      statesSomething.has(line + offset) || stepInSentence(each) !== null;
    if (MEANINGS_OF_ENTRIES.has(owners[line]?.meaning ?? null) && lines.slice(line, end).some(tells)) telling++;
    const part = unlistedPart({ name: text, value: text, column }, null, line);
    return { part, end, dated: part, date };
  });
  return telling >= 2 && telling * 2 > entries.length ? entries : [];
}

const TIMES_OF_DAY = [
  /morning|vormittag|morgens|matin|mañana|manhã|утр[оа]|上午|早上|午前|朝|오전|아침/i,
  /afternoon|nachmittag|après-midi|tarde|день|днём|下午|午後|오후/i,
  /evening|night|abend|soir|noche|noite|вечер|晚上|夕方|夜|저녁|밤/i,
];

/** In hours, from the time or the word for one in a heading. */
function hourIn(heading: string): number | null {
  const [, hour, minute, half = ""] = /(?<![\d:])(\d\d?):(\d\d)(?:\s?([ap])m)?/i.exec(heading) ?? [];
  if (hour) return (half ? Number(hour) % 12 : Number(hour)) + (/p/i.test(half) ? 12 : 0) + Number(minute) / 60;
  const index = TIMES_OF_DAY.findIndex((pattern) => pattern.test(heading));
  return index < 0 ? null : 9 + 6 * index;
}

const CALLED_EARLIER = /(?:^\W{0,8}|[([])(?:earlier|previous|prior|older)\b/i;
const CALLED_LATEST = /(?:^\W{0,8}|[([])(?:latest|current|newest|most recent)\b|最新/i;

/** By date; within a day by time, by name, by number, or by the way the log runs: down, unless it shows otherwise. */
function newestOf(entries: readonly Entry[], isNewestFirst: boolean): Entry {
  const dayOf = (entry: Entry): string => entry.date?.iso.slice(0, 10) ?? "";
  const days = entries.map(dayOf).filter(Boolean);
  const lastDay = days.toSorted().at(-1) ?? "";
  const tied = entries.filter((entry) => dayOf(entry) === lastDay);
  const greatest = (rank: (entry: Entry) => number | null): Entry | undefined => {
    const ranks = tied.map(rank);
    const most = ranks.reduce((a: number, b) => Math.max(a, b ?? 0), 0);
    const isClear = !ranks.includes(null) && ranks.indexOf(most) === ranks.lastIndexOf(most);
    return isClear ? tied[ranks.indexOf(most)] : undefined;
  };
  // "API session 4" may well follow "Session 5".
  const series = new Set(tied.flatMap(({ part }) => /^[a-z ]+(?= \d)/.exec(part.name.toLowerCase())?.[0] ?? []));
  const runsUpwards = days[0] === days.at(-1) ? isNewestFirst : (days[0] ?? "") > (days.at(-1) ?? "");
  return (
    greatest(({ date }) => (date && date.precision !== "day" ? date.instant : null)) ??
    greatest(({ part }) => Number(CALLED_LATEST.test(part.name)) + Number(!CALLED_EARLIER.test(part.name))) ??
    greatest(({ part }) => (series.size > 1 ? null : (numberIn(part.name) ?? 0))) ??
    greatest(({ part }) => hourIn(part.name)) ??
    (tied.at(runsUpwards ? 0 : -1) as Entry)
  );
}

/** The 12 of "Session 12" or "#12". */
function numberIn(heading: string): number | null {
  const date = findDate(heading);
  const rest = date ? heading.slice(0, date.index) + heading.slice(date.index + date.length) : heading;
  const [, name = "", number] = /^([^\d—–:：]{0,30})(\d{1,5})/.exec(rest.replace(/^[\s—–:(-]+/, "")) ?? [];
  const counts =
    namesANote(name) ||
    /#$|第$|(?:part|round|day)\W*$/i.test(name) ||
    (name === "" && /^\d+[.)]/.test(rest.replace(/^\W+/, "")));
  return number !== undefined && counts ? Number(number) : null;
}

const NEWEST_FIRST = [
  /(?:newest|latest|most recent|new entries)[^.]{0,30}(?:first|top)|reverse.chronological|prepend/i,
  /倒序|最新.{0,6}[上前]|新しい.{0,6}[上順]|최신.{0,6}[위순]/,
  /neueste.{0,20}(?:oben|zuerst)|plus récent.{0,14}(?:haut|premier)|reci?ente.{0,14}(?:arriba|prime[ri]|topo)|новые.{0,12}сверху/i,
];

function saysNewestFirst({ lines }: Outline, [first]: readonly Entry[]): boolean {
  const start = first?.part.line ?? 0;
  const introduction = lines.slice(Math.max(0, start - 15), start).map((line) => line.slice(0, 400));
  return NEWEST_FIRST.some((pattern) => introduction.some((line) => pattern.test(line)));
}
