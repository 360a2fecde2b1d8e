import type { Moment } from "../../text/time";
import { findDate } from "./dates";
import { fieldOf, isProse } from "./meanings";
import type { Outline } from "./outline";
import type { Part } from "./parts";
import { namesANote } from "./vocabulary";

/** One entry of a log. `part` is its heading, or its date label where it has none. */
export type Entry = {
  readonly part: Part;
  readonly end: number;
  /** The heading or label that dates it. */
  readonly dated: Part | null;
  readonly date: Moment | null;
};

export type Log = { readonly newest: Entry | null; readonly superseded: readonly boolean[] };

/** Finds the logs in a note, and marks all but the newest entry of each as superseded. */
export function readLog(outline: Outline): Log {
  const superseded = new Array<boolean>(outline.lines.length).fill(false);
  if (outline.format === "agent-handoff") return { newest: null, superseded };
  const children = new Map<Part | null, Part[]>();
  for (const part of outline.parts) {
    if (part.kind === "field") continue;
    const siblings = children.get(part.parent) ?? [];
    if (siblings.push(part) === 1) children.set(part.parent, siblings);
  }
  let newest: Entry | null = null;
  for (const [parent, siblings] of children) {
    const field = fieldOf(parent?.meaning ?? null);
    if (siblings.length < 2 || (field && !isProse(field)) || (parent && superseded[parent.line])) continue;
    const entries = headedEntries(siblings, children) ?? labelledEntries(siblings, parent?.end ?? outline.lines.length);
    if (!entries) continue;
    const latest = newestOf(entries, saysNewestFirst(outline, entries));
    for (const entry of entries) if (entry !== latest) superseded.fill(true, entry.part.line, entry.end);
    if (!newest || (latest.date?.instant ?? 0) > (newest.date?.instant ?? 0)) newest = latest;
  }
  for (const part of outline.parts) part.superseded = superseded[part.line] ?? false;
  return { newest, superseded };
}

function dateOf(part: Part | undefined): Moment | null {
  return (part && findDate(`${part.kind === "heading" ? part.name : ""} ${part.value}`)?.readings[0]) ?? null;
}

function headedEntries(siblings: readonly Part[], children: ReadonlyMap<Part | null, Part[]>): Entry[] | null {
  const headings = siblings.filter((part) => part.kind === "heading");
  const all = headings.flatMap((part): Entry[] => {
    const label = children.get(part)?.find((child) => child.meaning === "date" || child.meaning === "started");
    const dated = [label, part].find((source) => dateOf(source)) ?? null;
    const isNumbered = /\d/.test(part.name) && namesANote(part.name) && fieldOf(part.meaning) !== "next";
    return dated || isNumbered ? [{ part, end: part.end, dated, date: dateOf(dated ?? undefined) }] : [];
  });
  // "Status (1 May)" and "Next steps (2 May)" are two sections, not two entries.
  const kindOf = ({ part }: Entry): string =>
    fieldOf(part.meaning) === "state"
      ? "state"
      : part.meaning === "title" || part.meaning === "history" || part.meaning === "date"
        ? ""
        : (part.meaning ?? "");
  const plain = all.filter((entry) => kindOf(entry) === "" || (kindOf(entry) === "state" && children.has(entry.part)));
  const entries = plain.length >= 2 ? plain : all.filter((entry) => kindOf(entry) === "state");
  if (entries.length < 2) return null;

  // In a flat log, the sections that repeat belong to the entry above them.
  const uses = new Map<string, number>();
  for (const { name } of headings) uses.set(name, (uses.get(name) ?? 0) + 1);
  const ends = new Map<Part, number>(entries.map(({ part }) => [part, part.end]));
  let current: Part | null = null;
  for (const heading of headings) {
    if (ends.has(heading)) current = heading;
    else if (current && (uses.get(heading.name) ?? 0) > 1) ends.set(current, heading.end);
  }
  return entries.map((entry) => ({ ...entry, end: ends.get(entry.part) ?? entry.end }));
}

/** Blocks of labels, each starting with the same date label. */
function labelledEntries(siblings: readonly Part[], end: number): Entry[] | null {
  const first = siblings.find((part) => part.meaning === "date");
  const dates = siblings.filter((part) => part.kind === "label" && part.name === first?.name && dateOf(part));
  if (!first || dates.length < 2) return null;
  const heading = siblings.find((part) => part.kind === "heading");
  return dates.map((part, index) => {
    const next = dates[index + 1]?.line ?? (heading && heading.line > part.line ? heading.line : end);
    return { part, end: next, dated: part, date: dateOf(part) };
  });
}

/** By date; within a day by time, else by number, else by the way the log runs, which is downwards unless it shows otherwise. */
function newestOf(entries: readonly Entry[], isNewestFirst: boolean): Entry {
  const dayOf = (entry: Entry): string => entry.date?.iso.slice(0, 10) ?? "";
  const days = entries.map(dayOf).filter(Boolean);
  const lastDay = days.toSorted().at(-1) ?? "";
  const tied = entries.filter((entry) => dayOf(entry) === lastDay);
  const greatest = (rank: (entry: Entry) => number | null): Entry | undefined => {
    const ranks = tied.map(rank);
    const most = ranks.reduce((a: number, b) => Math.max(a, b ?? 0), 0);
    return ranks.includes(null) || ranks.indexOf(most) !== ranks.lastIndexOf(most)
      ? undefined
      : tied[ranks.indexOf(most)];
  };
  const runsUpwards = days[0] === days.at(-1) ? isNewestFirst : (days[0] ?? "") > (days.at(-1) ?? "");
  return (
    greatest(({ date }) => (date && date.precision !== "day" ? date.instant : null)) ??
    greatest(({ part }) => (/(?:^\W*|[([])(?:latest|current|newest|most recent)\b|最新/i.test(part.name) ? 1 : 0)) ??
    greatest(({ part }) => numberIn(part.name)) ??
    (tied.at(runsUpwards ? 0 : -1) as Entry)
  );
}

function numberIn(heading: string): number | null {
  const date = findDate(heading);
  const rest = date ? heading.slice(0, date.index) + heading.slice(date.index + date.length) : heading;
  const match = /^([^\d—–:：]{0,30})(\d{1,5})/.exec(rest.replace(/^[\s—–:(-]+/, ""));
  return match && (namesANote(match[1] ?? "") || /^\W*$|#$|第$|(?:part|round|day|cp)\W*$/i.test(match[1] ?? ""))
    ? Number(match[2])
    : null;
}

const NEWEST_FIRST =
  /(?:newest|latest|most recent|new entries)[^.\n]{0,30}(?:first|top)|reverse.chronological|prepend|倒序|最新.{0,6}(?:上|前)|新しい.{0,6}(?:上|順)|최신.{0,6}(?:위|순)|neueste.{0,20}(?:oben|zuerst)|plus récente?s?.{0,12}(?:haut|premier)|m[áa]i?s reci?entes?.{0,12}(?:arriba|primero|primeiro|topo)|новые.{0,12}сверху/i;

function saysNewestFirst({ lines }: Outline, [first]: readonly Entry[]): boolean {
  const start = first?.part.line ?? 0;
  return lines.slice(Math.max(0, start - 15), start).some((line) => NEWEST_FIRST.test(line.slice(0, 400)));
}
