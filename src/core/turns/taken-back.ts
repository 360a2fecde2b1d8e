import { isRecord } from "../base/text/json";
import { DAY } from "../base/text/time";
import { withLock } from "../git/lock";
import type { Project } from "../project/project";
import { noteActivity } from "./activity";
import { sessionKey, type TurnsHome, turnsPath } from "./folder";
import { readJson, writeJson } from "./json-file";
import { isListOfPaths, type Turn, type TurnFile } from "./model";
import { TURN_DAYS } from "./records";
import { listRunning } from "./running";

export const TURNS_LOCK = "turns";

/** `after` tells this change from a later one that the same turn, still running, makes to the file. */
export type TakenFile = { readonly turn: string; readonly path: string; readonly after: string | null };

/** The blobs that a file had on either side of a take-back. */
export type WrittenFile = { readonly path: string; readonly before: string | null; readonly after: string | null };

export type TakeBack = {
  /** When it was made, or last undone or redone. No two are equal. */
  readonly at: number;
  /** As its safety snapshot has it. */
  readonly cause: string;
  readonly files: readonly TakenFile[];
  readonly written: readonly WrittenFile[];
  readonly isUndone: boolean;
};

const UNDO_OF = "undo of the ";

/** Oldest first. */
export function readTakeBacks(home: TurnsHome): TakeBack[] {
  const { all } = readJson(turnsPath(home, "taken-back.json")) ?? {};
  return (Array.isArray(all) ? all : []).filter(
    (each) =>
      isRecord(each) &&
      typeof each.at === "number" &&
      typeof each.cause === "string" &&
      [each.files, each.written].every(isListOfPaths),
  );
}

/** `session` is the agent session that asked for it, if one did. */
export function noteTakeBack(
  project: Project,
  made: Omit<TakeBack, "at" | "isUndone">,
  session: string | null,
): Promise<void> {
  return revise(project, session, (all, at) => [...all, { ...made, at, isUndone: false }]);
}

/** Follows an undo, or the undo of one, by the cause of its plan. The files are already right, so it never fails. */
export async function noteUndo(project: Project, planCause: string): Promise<void> {
  const isUndone = planCause.startsWith(UNDO_OF);
  const cause = isUndone ? planCause.slice(UNDO_OF.length) : planCause;
  const isMeant = (each: TakeBack): boolean => each.cause === cause && each.isUndone !== isUndone;
  if (!project.repo || !readTakeBacks(project.repo).some(isMeant)) return;
  await revise(project, null, (all, at) => {
    const meant = all.findLast(isMeant);
    return meant ? [...all.filter((each) => each !== meant), { ...meant, at, isUndone }] : all;
  }).catch(() => {});
}

/** Says of a turn's file whether its change stands taken back. */
export function takenBackIn(home: TurnsHome): (turn: Pick<Turn, "id">, file: TurnFile) => boolean {
  const keyOf = ({ turn, after, path }: TakenFile): string => `${turn} ${after} ${path}`;
  const taken = new Set(readTakeBacks(home).flatMap(({ files, isUndone }) => (isUndone ? [] : files.map(keyOf))));
  return (turn, file) => taken.has(keyOf(takenFile(turn, file)));
}

export function takenFile({ id }: Pick<Turn, "id">, { path, after }: TurnFile): TakenFile {
  return { turn: id, path, after: after?.id ?? null };
}

/** `change` puts the entry that it makes or changes last. */
async function revise(
  { repo, now }: Project,
  session: string | null,
  change: (all: TakeBack[], at: number) => TakeBack[],
): Promise<void> {
  if (!repo) return;
  await withLock(repo, TURNS_LOCK, async () => {
    const kept = readTakeBacks(repo).filter(({ at }) => now().getTime() - at <= TURN_DAYS * DAY);
    const at = Math.max(now().getTime(), (kept.at(-1)?.at ?? 0) + 1);
    const all = change(kept, at);
    await writeJson(turnsPath(repo, "taken-back.json"), { all });
    // A turn that is running meanwhile did not do this.
    const files = all.at(-1)?.files ?? [];
    for (const turn of listRunning(repo)) {
      if ((session !== null && turn.session === session) || files.some((file) => file.turn === turn.id)) continue;
      noteActivity(repo, sessionKey(turn), { at, by: "user", paths: files.map(({ path }) => path) });
    }
  });
}
