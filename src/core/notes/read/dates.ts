import { lazy } from "../../base/lazy";
import { formatOffset, MINUTE, type Moment, twoDigits } from "../../base/text/time";
import { monthNamed } from "./vocabulary";

/** A date in a text. `03/04/2026` has two readings, the day-first one first; any other has one. */
type FoundDate = { readonly readings: readonly Moment[]; readonly index: number; readonly length: number };

type Day = readonly [year: number, month: number, day: number];
type Clock = { readonly time: readonly number[]; readonly offset: number | null; readonly length: number };

const LONGEST_TEXT = 300;

/** In hours east of UTC. Names that several zones share, such as CST and IST, are read as local time. */
const ZONES: Readonly<Record<string, number>> = {
  ...{ Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1 },
  ...{ CET: 1, MEZ: 1, CEST: 2, MESZ: 2, EET: 2, EEST: 3, MSK: 3, МСК: 3 },
  ...{ EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7, AKST: -9, AKDT: -8, HST: -10, BRT: -3, ART: -3 },
  ...{ ICT: 7, WIB: 7, HKT: 8, SGT: 8, AWST: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13, SAST: 2 },
};

/** As our own formats write it. Every note's date is read for each listing, so this one has a short cut. */
const STANDARD = /^((?:19[7-9]|2[01]\d)\d-\d\d-(\d\d))[ T]((?:[01]\d|2[0-3]):\d\d:\d\d) ?([+-]\d\d):?(\d\d)$/;

// In seconds or milliseconds, from 2017 to 2033.
const SINCE_1970 = /^1[5-9]\d{8}(?:\d{3})?$/;

type Spelling = { readonly pattern: RegExp; readonly days: (match: readonly string[]) => Day[] };

const spellings = lazy((): Spelling[] => {
  const word = "([A-Za-zÀ-ÿА-я\\u0300-\\u036f]{3,12})";
  const hangul = (syllable: string): string => `${syllable}|${syllable.normalize("NFD")}`;
  const month = (name = ""): number => monthNamed(name) ?? 0;
  const year = (digits = ""): number => Number(digits) + (digits.length === 2 ? 2000 : 0);
  const spelling = (source: string, days: Spelling["days"]): Spelling => ({ pattern: new RegExp(source, "gi"), days });
  return [
    spelling(
      `(?<!\\d)(\\d{4}) ?(?:[-‐‑–/._年]|${hangul("년")}) ?(\\d\\d?) ?(?:[-‐‑–/._月]|${hangul("월")}) ?(\\d\\d?)(?!\\d)(?: ?(?:日|${hangul("일")}))?`,
      ([, y, m, d]) => [[year(y), Number(m), Number(d)]],
    ),
    // The Japanese era that began in 2019.
    spelling("令和 ?(\\d\\d?)年 ?(\\d\\d?)月 ?(\\d\\d?)日", ([, y, m, d]) => [
      [2018 + Number(y), Number(m), Number(d)],
    ]),
    spelling(
      "(?<![\\da-z#])(20\\d\\d)(\\d\\d)(\\d\\d)(?=\\d{4}(?:\\d\\d)?(?![\\da-z])|T\\d|[^\\da-z]|$)",
      ([, y, m, d]) => [[year(y), Number(m), Number(d)]],
    ),
    spelling(
      "(?<![\\w./-])(\\d\\d?)([./-]) ?(\\d\\d?)\\2 ?(\\d{4}|(?<=/|\\d\\d[.-]\\d\\d[.-])\\d\\d)(?![\\d/]|\\.\\d)",
      ([, a, mark, b, y]) => {
        const dayFirst: Day = [year(y), Number(b), Number(a)];
        return (mark === "." && Number(b) <= 12) || Number(a) === Number(b)
          ? [dayFirst]
          : [dayFirst, [year(y), Number(a), Number(b)]];
      },
    ),
    spelling(
      `(?<![\\d:])(\\d\\d?)(?:st|nd|rd|th|er|º|\\.)?[\\s/-]{0,2}(?:de |of )?${word}\\.?,?[\\s/-]{0,2}(?:del? )?(\\d{4}|(?<=-)\\d\\d)(?![\\d])(?: ?г(?:ода|\\.)?)?`,
      ([, d, m, y]) => [[year(y), month(m), Number(d)]],
    ),
    spelling(
      `${word}\\.?[\\s-]{1,2}(\\d\\d?)(?:st|nd|rd|th)?(?:[-–]\\d\\d?)?(?:,\\s?|[\\s-]{1,2})(\\d{4})(?!\\d)`,
      ([, m, d, y]) => [[year(y), month(m), Number(d)]],
    ),
    spelling(`(?<!\\d)(\\d{4})[ -]${word}[ -](\\d\\d?)(?!\\d)`, ([, y, m, d]) => [[year(y), month(m), Number(d)]]),
    // As `date` and `git log` print it, with the time before the year.
    spelling(
      `${word}\\s{1,2}(\\d\\d?)(?= \\d\\d:\\d\\d(?::\\d\\d)?(?: [AP]M)?(?: [A-Z]{2,5}| [+-]\\d{2,4})? (\\d{4}))`,
      ([, m, d, y]) => [[year(y), month(m), Number(d)]],
    ),
  ];
});

/** The first date in the text, with the time and zone that follow it. */
export function findDate(whole: string): FoundDate | null {
  const standard = standardMoment(whole);
  if (standard) return { readings: [standard], index: 0, length: whole.length };
  if (SINCE_1970.test(whole)) {
    const instant = Number(whole.slice(0, 10)) * 1000;
    const iso = `${new Date(instant).toISOString().slice(0, 19)}+00:00`;
    return { readings: [{ iso, instant, precision: "second" }], index: 0, length: whole.length };
  }
  if (!/[\d０-９]{2}|令和/.test(whole)) return null;
  const text = whole
    .slice(0, LONGEST_TEXT)
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u00a0\u202f\t]/g, " ");
  let first: FoundDate | null = null;
  for (const { pattern, days } of spellings()) {
    for (const match of text.matchAll(pattern)) {
      if (first && match.index >= first.index) break;
      const clock = clockAt(text.slice(match.index + match[0].length));
      const readings = days(match).flatMap((day) => momentFrom(day, clock) ?? []);
      if (readings.length > 0) first = { readings, index: match.index, length: match[0].length + (clock?.length ?? 0) };
    }
  }
  return first;
}

function standardMoment(text: string): Moment | null {
  const match = STANDARD.exec(text);
  if (!match) return null;
  const zone = `${match[4]}:${match[5]}`;
  const iso = `${match[1]}T${match[3]}${zone === "-00:00" ? "+00:00" : zone}`;
  const instant = Date.parse(iso);
  // Date takes February 30 for a day in March.
  const day = Number(match[2]);
  const isReal = !Number.isNaN(instant) && (day <= 28 || new Date(match[1] ?? "").getUTCDate() === day);
  return isReal ? { iso, instant, precision: "second" } : null;
}

/** Adds a time of day, stated apart, to a day. */
export function atTime(day: Moment, time: string): Moment {
  const [year = 0, month = 0, date = 0] = day.iso.split("-").map(Number);
  return (
    (day.precision === "day" && momentFrom([year, month, date], clockAt(` ${time.slice(0, LONGEST_TEXT)}`))) || day
  );
}

const clocks = lazy(() => ({
  written:
    /^\.?(?:\s?\([^()\d]{1,12}\))?[\sT_,@~(|·–—-]{0,4}(?:(?:at|um|à|a las|às|в|около|approx\.?|around|ca\.)\s~?)?(上午|下午|晚上|午前|午後|오전|오후)?\s?(\d\d?)(?:(?::|h|[時时点시] ?)(\d\d)[分분]?(?::(\d\d)(?:[.,]\d{1,9})?)?|(?= ?[ap]m\b))(?!\d)\s?(?:([ap])\.?m\b\.?|Uhr)?/i,
  inName: /^[T_ -]?(\d\d)[-.]?(\d\d)(?:[-.]?(\d\d))?(?=$|Z|[^\da-z])/i,
  zone: /^\s?\(?(?:(?:\d{4} |UTC|GMT)?([+−-])(\d\d?)(?::?(\d\d))?(?![\d:])|([A-ZМСК]{1,4})(?![A-Za-z]))/,
}));

function clockAt(text: string): Clock | null {
  const written = clocks().written.exec(text);
  const inName = written ? null : clocks().inName.exec(text);
  const match = written ?? inName;
  // After a space, four digits are more often a count or a year than a time.
  if (!match || (inName && text.startsWith(" ") && !/^ \d\d[-.]\d\d/.test(text))) return null;
  const time = (written ? [written[2], written[3] ?? "0", written[4]] : match.slice(1))
    .filter((part) => part !== undefined)
    .map(Number);
  const half = written?.[5] ?? written?.[1];
  if (half && (time[0] ?? 0) <= 12) time[0] = ((time[0] ?? 0) % 12) + (/p|下午|晚上|午後|오후/i.test(half) ? 12 : 0);
  if ((time[0] ?? 0) > 23 || (time[1] ?? 0) > 59 || (time[2] ?? 0) > 59) return null;
  const timeLength = match[0].trimEnd().length;
  const zone = clocks().zone.exec(text.slice(timeLength));
  // "10:00-11:30" is a span of hours, not an offset.
  const isSpan = time.length === 2 && !text.startsWith("T") && /^\s?-[1-2]?\d(?::\d\d)?$/.test(zone?.[0] ?? "");
  const offset = zone && !isSpan && (written || zone[4]) ? offsetOf(zone) : null;
  const closing = zone?.[0].includes("(") && text[timeLength + zone[0].length] === ")" ? 1 : 0;
  return { time, offset, length: timeLength + (zone && offset !== null ? zone[0].length + closing : 0) };
}

function offsetOf([, sign, hours, minutes, name]: RegExpExecArray): number | null {
  if (name !== undefined) return ZONES[name] === undefined ? null : ZONES[name] * 60;
  const amount = Number(hours) * 60 + Number(minutes ?? 0);
  const isOffset = amount <= 14 * 60 && Number(minutes ?? 0) % 15 === 0;
  return isOffset ? (sign === "+" ? amount : 0 - amount) : null;
}

function momentFrom([year, month, day]: Day, clock: Clock | null): Moment | null {
  const [hour = 0, minute = 0, second = 0] = clock?.time ?? [];
  const daysInMonth = (Date.UTC(year, month, 1) - Date.UTC(year, month - 1, 1)) / (24 * 60 * MINUTE);
  if (year < 1970 || year > 2200 || month < 1 || month > 12 || day < 1 || day > daysInMonth) return null;
  if (hour > 23 || minute > 59 || second > 59) return null;
  const offset = clock?.offset ?? null;
  const instant =
    offset === null
      ? new Date(year, month - 1, day, hour, minute, second).getTime()
      : Date.UTC(year, month - 1, day, hour, minute, second) - offset * MINUTE;
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  if (!clock) return { iso: date, instant, precision: "day" };
  const zone = offset === null ? "" : formatOffset(offset);
  const iso = `${date}T${twoDigits(hour)}:${twoDigits(minute)}:${twoDigits(second)}${zone}`;
  return { iso, instant, precision: clock.time.length > 2 ? "second" : "minute" };
}

/** The date in a note's name, else in its folder's. */
export function dateInPath(path: string): Moment | null {
  const [name = "", folder = ""] = path.replace(/\.md$/i, "").split("/").reverse();
  const [moment, otherReading] = (findDate(name) ?? findDate(folder))?.readings ?? [];
  return moment && !otherReading ? moment : null;
}
