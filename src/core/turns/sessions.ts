import { rmSync } from "node:fs";
import { filesIn, lstatOrNull } from "../base/files/read";
import { DAY } from "../base/text/time";
import { type TurnsHome, turnsPath } from "./folder";
import { readJson, writeJson } from "./json-file";
import { TURN_DAYS } from "./records";
import { isWorkState, type WorkState } from "./work-state";

/** What is remembered of a session from one turn to the next. */
export type Session = {
  readonly startedAt: number;
  /** False until a prompt is reported, which the hooks of an earlier set-up never do. */
  readonly hasPrompts: boolean;
  /** It knows of the take-backs up to this time. */
  readonly toldUpTo: number;
  /** Where its last turn ended, for work that comes with no prompt. */
  readonly last?: { readonly prompt: string | null; readonly at: number; readonly state: WorkState };
};

export function readSession(home: TurnsHome, key: string): Session | null {
  const { startedAt, hasPrompts, toldUpTo, last } = readJson(turnsPath(home, "sessions", `${key}.json`)) ?? {};
  if (typeof startedAt !== "number" || typeof toldUpTo !== "number") return null;
  const { prompt, at, state } = Object(last);
  const hasLast = typeof at === "number" && isWorkState(state);
  return {
    startedAt,
    hasPrompts: hasPrompts !== false,
    toldUpTo,
    last: hasLast ? { prompt: typeof prompt === "string" ? prompt : null, at, state } : undefined,
  };
}

export function writeSession(home: TurnsHome, key: string, session: Session): Promise<void> {
  return writeJson(turnsPath(home, "sessions", `${key}.json`), session);
}

export function forgetOldSessions(home: TurnsHome): void {
  for (const file of filesIn(turnsPath(home, "sessions"))) {
    if (Date.now() - (lstatOrNull(file)?.mtimeMs ?? 0) > TURN_DAYS * DAY) rmSync(file, { force: true });
  }
}
