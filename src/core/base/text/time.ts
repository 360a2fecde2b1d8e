import { count } from "./words";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A time as a note states it. */
export type Moment = {
  /** ISO 8601 in the note's own terms: `2026-05-13T11:42:33+08:00`, `2026-05-13T11:42:00` or `2026-05-13`. */
  readonly iso: string;
  /** Milliseconds since 1970 at which it starts. A time with no offset is read as local. */
  readonly instant: number;
  readonly precision: "day" | "minute" | "second";
};

export function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

/** Minutes east of UTC, as in `+08:00`. */
export function formatOffset(offset: number): string {
  const minutes = Math.abs(offset);
  return `${offset < 0 ? "-" : "+"}${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

export function momentOf(date: Date): Moment {
  const offset = -date.getTimezoneOffset();
  const local = new Date(date.getTime() + offset * MINUTE).toISOString().slice(0, 19);
  return { iso: local + formatOffset(offset), instant: Math.floor(date.getTime() / 1000) * 1000, precision: "second" };
}

/** The last millisecond that the moment covers. */
export function endOf(moment: Moment): number {
  return moment.instant + { day: DAY, minute: MINUTE, second: 1000 }[moment.precision] - 1;
}

const AGE_UNITS: readonly (readonly [name: string, length: number])[] = [
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
];

export function describeAge(instant: number, now: Date): string {
  const elapsed = now.getTime() - instant;
  const unit = AGE_UNITS.find(([, length]) => Math.abs(elapsed) >= length);
  if (!unit) return "just now";
  const span = count(Math.floor(Math.abs(elapsed) / unit[1]), unit[0]);
  return elapsed < 0 ? `in ${span}` : `${span} ago`;
}
