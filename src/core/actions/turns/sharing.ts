import { isAtOrBelow } from "../../base/files/paths";
import { sameEntry } from "../../snapshots/content";
import { sessionKey, type TurnsHome } from "../../turns/folder";
import type { Sharer, Turn, TurnFile } from "../../turns/model";
import { listRecords, readRecords } from "../../turns/records";
import { isSilent, listRunning, type RunningTurn, touchedBy } from "../../turns/running";

/** What another session's turn has to do with a file: its tools named it, it may have changed it, or neither. */
type Claim = "named" | "possible" | null;
type Rival = (file: TurnFile) => Claim;

/** These agents' own edits are saved by the editor. */
const IN_THE_EDITOR: ReadonlySet<string> = new Set(["vscode", "cursor"]);
const SAME_SAVE = 5000;

/** Marks the files that the user saved during a turn, or that another session may have changed at the same time. */
export function markShared(home: TurnsHome, turn: RunningTurn, files: readonly TurnFile[], now: number): TurnFile[] {
  if (files.length === 0) return [];
  const isOther = (other: Pick<Turn, "agent" | "session">): boolean => sessionKey(other) !== sessionKey(turn);
  const ended = readRecords(listRecords(home).filter(({ endedAt }) => endedAt > turn.startedAt)).filter(isOther);
  const running = listRunning(home).filter((other) => isOther(other) && !isSilent(other, now));
  const rivals = [
    ...ended.map((other) => endedRival(other, turn)),
    ...running.map((other) => runningRival(other, turn)),
  ];
  const [named, saved] = [touchedBy(turn, "agent"), savedByUser(turn)];
  const sharerOf = (file: TurnFile): Sharer | undefined => {
    const claims = rivals.map((rival) => rival(file));
    if (isAtOrBelow(file.path, saved)) return "user";
    return claims.includes("named") || (claims.includes("possible") && !named.has(file.path)) ? "session" : undefined;
  };
  return files.map((file) => ({
    ...file,
    namedAt: named.get(file.path),
    sharedWith: file.sharedWith ?? sharerOf(file),
  }));
}

function savedByUser({ agent, activity }: RunningTurn): Set<string> {
  const isAgentsSave = (path: string, when: number): boolean =>
    IN_THE_EDITOR.has(agent) &&
    activity.some(({ by, at, paths }) => by === "agent" && Math.abs(at - when) < SAME_SAVE && paths.includes(path));
  return new Set(
    activity.flatMap(({ by, at, paths }) => (by === "user" ? paths.filter((path) => !isAgentsSave(path, at)) : [])),
  );
}

function endedRival(other: Turn, turn: RunningTurn): Rival {
  const changed = new Map(other.files.map((file) => [file.path, file]));
  return ({ path, before }) => {
    const theirs = changed.get(path);
    // It left the file as this turn found it, so its change came first.
    if (!theirs || sameEntry(theirs.after, before)) return null;
    return (theirs.namedAt ?? 0) >= turn.startedAt ? "named" : "possible";
  };
}

function runningRival(other: RunningTurn, turn: RunningTurn): Rival {
  const named = touchedBy(other, "agent");
  const found = new Map(other.start.files.map(({ path, work }) => [path, work]));
  return ({ path, after }) => {
    // The file was already as this turn leaves it when the other began.
    if (found.has(path) && sameEntry(found.get(path), after)) return null;
    return (named.get(path) ?? 0) >= turn.startedAt ? "named" : "possible";
  };
}
