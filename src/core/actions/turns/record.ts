import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { withLock } from "../../git/lock";
import type { Status } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { sameEntry } from "../../snapshots/content";
import { runningKeys } from "../../turns/activity";
import { sessionKey } from "../../turns/folder";
import { dropOrphanedTurnRefs, keepBlobs } from "../../turns/keep";
import type { Turn, TurnStart } from "../../turns/model";
import { isPastLimits, listRecords, writeRecord } from "../../turns/records";
import { isSilent, listRunning, type RunningTurn, readRunning, removeRunning, writeRunning } from "../../turns/running";
import { forgetOldSessions, readSession, writeSession } from "../../turns/sessions";
import { readTakeBacks, TURNS_LOCK } from "../../turns/taken-back";
import { readWorkState, storeFiles, type WorkState } from "../../turns/work-state";
import { turnSoFar } from "./measure";
import { firstLineOf } from "./prompt";

export type Speaker = Pick<TurnStart, "agent" | "session">;

export type Prompted = Speaker & { readonly prompt: string | null; readonly agentTurn?: string | null };

export type Stopped = Speaker & {
  /** False when it is the session that ends, at any time after the turn did. */
  readonly isEndReported: boolean;
  /** The agent had stopped before, and another hook sent it back to work. */
  readonly isContinued?: boolean;
};

/** Takes the snapshot that a turn starts from. That also ends the session's last turn, if nothing else has. */
export function beginTurn(project: Project, prompted: Prompted, status: Status): Promise<void> {
  const repo = requireRepository(project);
  const { agent, session, agentTurn = null } = prompted;
  const key = sessionKey(prompted);
  return withLock(repo, TURNS_LOCK, async () => {
    const now = project.now().getTime();
    const running = listRunning(repo);
    const own = running.find((turn) => sessionKey(turn) === key);
    // A prompt that is typed while the agent works joins the turn.
    if (agentTurn !== null && own?.agentTurn === agentTurn) return;
    const start = await readWorkState(project, status, storeFiles);
    for (const turn of running.filter((each) => each === own || isSilent(each, now))) {
      // One that cannot be recorded must not cost the session its next.
      await close(project, turn, start, false).catch(() => {});
    }
    if (!readSession(repo, key)) await beginSession(project, key);
    const blobs = blobsOfState(start);
    if (blobs.length > 0) await keepBlobs(repo, new Map([[runningHolder(key), blobs]]), now);
    const prompt = project.settings.turnPrompts ? firstLineOf(prompted.prompt) : null;
    await writeRunning(repo, { id: newTurnId(), agent, session, prompt, startedAt: now, agentTurn, start });
  });
}

/** Records the session's running turn, and gives it. Null when there is none, or it changed nothing. */
export async function endTurn(project: Project, stopped: Stopped, status: Status): Promise<Turn | null> {
  const repo = requireRepository(project);
  const key = sessionKey(stopped);
  if (!stopped.isContinued && !runningKeys(repo).includes(key)) return null;
  return withLock(repo, TURNS_LOCK, async () => {
    const session = readSession(repo, key);
    const last = stopped.isContinued ? session?.last : undefined;
    const continuation: RunningTurn | undefined = last && {
      ...{ id: newTurnId(), agent: stopped.agent, session: stopped.session, agentTurn: null, activity: [] },
      ...{ prompt: last.prompt, startedAt: last.at, start: last.state },
    };
    const running = readRunning(repo, key) ?? continuation;
    if (!running) return null;
    const state = await readWorkState(project, status, storeFiles);
    const turn = await close(project, running, state, stopped.isEndReported);
    const at = project.now().getTime();
    if (session) await writeSession(repo, key, { ...session, last: { prompt: running.prompt, at, state } });
    return turn;
  });
}

async function close(
  project: Project,
  running: RunningTurn,
  end: WorkState,
  isEndReported: boolean,
): Promise<Turn | null> {
  const repo = requireRepository(project);
  const key = sessionKey(running);
  try {
    const found = await turnSoFar(project, running, end, storeFiles);
    const records = listRecords(repo);
    const now = project.now().getTime();
    // The order of turns must hold even if the clock stands still or goes back.
    const turn = found && { ...found, isEndReported, endedAt: Math.max(now, (records[0]?.endedAt ?? 0) + 1) };
    const past = records.filter((record, newer) => isPastLimits(record, newer + (turn ? 1 : 0), now));
    for (const { path } of past) rmSync(path, { force: true });
    const holdings = new Map<string, string[]>(past.map(({ id }) => [endedHolder(id), []]));
    if (blobsOfState(running.start).length > 0) holdings.set(runningHolder(key), []);
    if (turn) holdings.set(endedHolder(turn.id), blobsOfTurn(turn));
    await keepBlobs(repo, holdings, now);
    if (turn) await writeRecord(repo, turn);
    return turn;
  } finally {
    removeRunning(repo, key);
  }
}

async function beginSession(project: Project, key: string): Promise<void> {
  const repo = requireRepository(project);
  forgetOldSessions(repo);
  await dropOrphanedTurnRefs(repo);
  const toldUpTo = readTakeBacks(repo).at(-1)?.at ?? 0;
  await writeSession(repo, key, { startedAt: project.now().getTime(), toldUpTo });
}

function newTurnId(): string {
  return `t${randomBytes(3).toString("hex")}`;
}

function runningHolder(key: string): string {
  return `running/${key}`;
}

/** Spread over folders, so that a new turn rewrites no tree that lists them all. */
function endedHolder(id: string): string {
  return `${id.slice(0, 2)}/${id}`;
}

function blobsOfState({ files }: WorkState): string[] {
  const entries = files.flatMap(({ work, index, head }) => [work, sameEntry(index, head) ? null : index]);
  return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
}

function blobsOfTurn({ files }: Turn): string[] {
  const entries = files.flatMap(({ before, after, staged }) => [before, after, staged?.before]);
  return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
}
