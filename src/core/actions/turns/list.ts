import { CheckpointError } from "../../base/errors";
import { isAtOrBelow } from "../../base/files/paths";
import { nameSome } from "../../base/text/words";
import { readStatus } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { sessionKey } from "../../turns/folder";
import type { Turn, TurnFile } from "../../turns/model";
import { listRecords, MOST_TURNS, readEndedTurns, TURN_DAYS } from "../../turns/records";
import { isSilent, listRunning, type RunningTurn } from "../../turns/running";
import { takenBackIn } from "../../turns/taken-back";
import { hashOnly, type Identify, readWorkState, storeFiles } from "../../turns/work-state";
import { turnSoFar } from "./measure";

const ID_START = /^t[0-9a-f]{3,6}$/;

export type ListedFile = TurnFile & { readonly isTakenBack: boolean };

export type ListedTurn = Omit<Turn, "files"> & {
  readonly files: readonly ListedFile[];
  /** It has not ended, and its agent has lately shown signs of life. */
  readonly isRunning: boolean;
};

/** Those that have changed something, newest first; with `paths`, those that changed one of them. It writes nothing. */
export async function listTurns(project: Project, paths?: readonly string[]): Promise<ListedTurn[]> {
  const all = await withRunning(project, listRunning(requireRepository(project)), hashOnly);
  const places = new Set(paths);
  return paths ? all.filter(({ files }) => files.some(({ path }) => isAtOrBelow(path, places))) : all;
}

/** Whether a word is the id of a turn here, or enough of its start. */
export function namesTurn({ repo }: Project, word: string): boolean {
  return (
    repo !== null &&
    ID_START.test(word) &&
    [...listRecords(repo), ...listRunning(repo)].some(({ id }) => id.startsWith(word))
  );
}

/**
 * The turn that `query` names, and the turns that came after it, newest first. The files of one that has not ended are
 * stored in git first, so that they can be read like any other's.
 */
export async function openTurn(project: Project, query: string): Promise<{ turn: ListedTurn; later: ListedTurn[] }> {
  const repo = requireRepository(project);
  const isNamed = ({ id }: Pick<Turn, "id">): boolean => ID_START.test(query) && id.startsWith(query);
  const running = listRunning(repo);
  const sessions = new Set(
    [...running, ...readEndedTurns(repo, project.now().getTime())].filter(isNamed).map(sessionKey),
  );
  const all = await withRunning(
    project,
    running.filter((each) => sessions.has(sessionKey(each))),
    storeFiles,
  );
  const [turn, ...others] = all.filter(isNamed);
  if (turn && others.length === 0) return { turn, later: all.slice(0, all.indexOf(turn)) };
  if (turn) {
    const ids = nameSome([turn, ...others].map(({ id }) => id));
    throw new CheckpointError("ambiguous", `"${query}" matches more than one turn.`, `Use one of ${ids}.`);
  }
  throw noSuchTurn(query);
}

export function noSuchTurn(query: string): CheckpointError {
  return new CheckpointError(
    "no-such-turn",
    `No turn of this worktree matches "${query}".`,
    `Run checkpoint turns to see them. The last ${MOST_TURNS} are kept, for ${TURN_DAYS} days.`,
  );
}

async function withRunning(
  project: Project,
  running: readonly RunningTurn[],
  identify: Identify,
): Promise<ListedTurn[]> {
  const repo = requireRepository(project);
  const now = project.now().getTime();
  const turns: Turn[] = [];
  if (running.length > 0) {
    const state = await readWorkState(project, await readStatus(repo), identify);
    for (const each of running) {
      // One whose start git has lost must not hide the rest.
      const turn = await turnSoFar(project, each, state, identify).catch(() => null);
      if (turn) turns.push(turn);
    }
  }
  // A turn may have ended while the files were read.
  const ended = readEndedTurns(repo, now);
  const isTakenBack = takenBackIn(repo);
  return [...turns.filter(({ id }) => !ended.some((turn) => turn.id === id)), ...ended].map((turn) => ({
    ...turn,
    prompt: project.settings.turnPrompts ? turn.prompt : null,
    files: turn.files.map((file) => ({ ...file, isTakenBack: turn.endedAt !== null && isTakenBack(turn, file) })),
    isRunning: turn.endedAt === null && running.some((each) => each.id === turn.id && !isSilent(each, now)),
  }));
}
