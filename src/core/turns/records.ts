import { randomBytes } from "node:crypto";
import { entriesOf } from "../base/files/read";
import { DAY } from "../base/text/time";
import { type TurnsHome, turnsPath } from "./folder";
import { readJson, writeJson } from "./json-file";
import { isTurn, type Turn } from "./model";

export const TURN_DAYS = 14;
export const MOST_TURNS = 500;

/** A turn's file. Its name says enough to order turns and to apply the limits, so neither reads any. */
export type TurnRecord = { readonly id: string; readonly endedAt: number; readonly path: string };

/** Newest first. */
export function listRecords(home: TurnsHome): TurnRecord[] {
  const folder = turnsPath(home, "ended");
  return entriesOf(folder)
    .flatMap(({ name }) => {
      const [, endedAt, id] = /^(\d+)-(t[0-9a-f]{6})\.json$/.exec(name) ?? [];
      return id ? [{ id, endedAt: Number(endedAt), path: `${folder}/${name}` }] : [];
    })
    .sort((a, b) => b.endedAt - a.endedAt);
}

/** Ids are short, so among 500 turns two would now and then be drawn alike. */
export function unusedTurnId(taken: ReadonlySet<string>): string {
  const id = `t${randomBytes(3).toString("hex")}`;
  return taken.has(id) ? unusedTurnId(taken) : id;
}

export function isPastLimits({ endedAt }: TurnRecord, newer: number, now: number): boolean {
  return newer >= MOST_TURNS || now - endedAt > TURN_DAYS * DAY;
}

/** Passes over a file that is damaged. */
export function readRecords(records: readonly TurnRecord[]): Turn[] {
  return records.map(({ path }): unknown => readJson(path)).filter(isTurn);
}

/** The turns that have ended and are within the limits, newest first. */
export function readEndedTurns(home: TurnsHome, now: number): Turn[] {
  return readRecords(listRecords(home).filter((record, newer) => !isPastLimits(record, newer, now)));
}

export function writeRecord(home: TurnsHome, turn: Turn): Promise<void> {
  return writeJson(turnsPath(home, "ended", `${turn.endedAt}-${turn.id}.json`), turn);
}

export function sessionsWithTurns(home: TurnsHome): Set<string> {
  return new Set(readEndedTurns(home, Date.now()).flatMap(({ session }) => session ?? []));
}
