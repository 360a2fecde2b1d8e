import { rmSync } from "node:fs";
import { HOUR } from "../base/text/time";
import { type Activity, activityPath, readActivity, runningKeys } from "./activity";
import { sessionKey, type TurnsHome, turnsPath } from "./folder";
import { readJson, writeJson } from "./json-file";
import { isTurnStart, type TurnStart } from "./model";
import { isWorkState, type WorkState } from "./work-state";

/** Some agents send nothing when they are interrupted or closed. After this long a turn is taken to be over. */
const SILENT_FOR = HOUR;

export type RunningTurn = TurnStart & {
  /** The agent's own id for it, which a prompt typed during the turn shares. */
  readonly agentTurn: string | null;
  readonly start: WorkState;
  readonly activity: readonly Activity[];
};

export function readRunning(home: TurnsHome, key: string): RunningTurn | null {
  const stored = readJson(turnsPath(home, "running", `${key}.json`));
  if (!isTurnStart(stored) || !isWorkState(stored.start) || sessionKey(stored) !== key) return null;
  const { id, agent, session, prompt, startedAt, start } = stored;
  const agentTurn = typeof stored.agentTurn === "string" ? stored.agentTurn : null;
  return { id, agent, session, prompt, startedAt, agentTurn, start, activity: readActivity(home, key) };
}

/** Newest first. */
export function listRunning(home: TurnsHome): RunningTurn[] {
  return runningKeys(home)
    .flatMap((key) => readRunning(home, key) ?? [])
    .sort((a, b) => b.startedAt - a.startedAt);
}

export async function writeRunning(home: TurnsHome, turn: Omit<RunningTurn, "activity">): Promise<void> {
  rmSync(activityPath(home, sessionKey(turn)), { force: true });
  await writeJson(turnsPath(home, "running", `${sessionKey(turn)}.json`), turn);
}

export function removeRunning(home: TurnsHome, key: string): void {
  rmSync(turnsPath(home, "running", `${key}.json`), { force: true });
  rmSync(activityPath(home, key), { force: true });
}

export function isSilent({ startedAt, activity }: RunningTurn, now: number): boolean {
  return now - (activity.findLast(({ by }) => by === "agent")?.at ?? startedAt) > SILENT_FOR;
}

/** When each file was last touched by that hand. */
export function touchedBy({ activity }: RunningTurn, hand: Activity["by"]): Map<string, number> {
  return new Map(
    activity.flatMap(({ by, at, paths }) => (by === hand ? paths.map((path) => [path, at] as const) : [])),
  );
}
