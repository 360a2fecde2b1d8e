import { withLock } from "../../git/lock";
import type { Status } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { sameEntry } from "../../snapshots/content";
import { removePastRecords } from "../../turns/expire";
import { sessionKey, type TurnsHome } from "../../turns/folder";
import { dropOrphanedTurnRefs, endedHolder, keepBlobs, runningHolder } from "../../turns/keep";
import type { Turn, TurnStart } from "../../turns/model";
import { listRecords, unusedTurnId, writeRecord } from "../../turns/records";
import { isSilent, listRunning, type RunningTurn, readRunning, removeRunning, writeRunning } from "../../turns/running";
import { forgetOldSessions, readSession, type Session, writeSession } from "../../turns/sessions";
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
    const known = readSession(repo, key) ?? (await newSession(project));
    if (!known.hasPrompts || known.last) await writeSession(repo, key, { ...known, hasPrompts: true, last: undefined });
    const blobs = blobsOfState(start);
    if (blobs.length > 0) await keepBlobs(repo, new Map([[runningHolder(key), blobs]]), now);
    const prompt = project.settings.turnPrompts ? firstLineOf(prompted.prompt) : null;
    await writeRunning(repo, { id: newTurnId(repo), agent, session, prompt, startedAt: now, agentTurn, start });
  });
}

/** Notes the files as a session finds them, in case its first turn comes with no prompt. */
export async function beginSession(project: Project, speaker: Speaker, status: Status): Promise<void> {
  const repo = requireRepository(project);
  const key = sessionKey(speaker);
  if (readSession(repo, key)) return;
  const last = { prompt: null, at: project.now().getTime(), state: await readWorkState(project, status, storeFiles) };
  await withLock(repo, TURNS_LOCK, async () => {
    if (!readSession(repo, key)) await writeSession(repo, key, { ...(await newSession(project)), last });
  });
}

/** Records the session's running turn, and gives it. Null when there is none, or it changed nothing. */
export async function endTurn(project: Project, stopped: Stopped, status: Status): Promise<Turn | null> {
  const repo = requireRepository(project);
  const key = sessionKey(stopped);
  const toEnd = (): RunningTurn | null => readRunning(repo, key) ?? turnWithoutPrompt(repo, stopped);
  if (!toEnd()) return null;
  return withLock(repo, TURNS_LOCK, async () => {
    const [running, session] = [toEnd(), readSession(repo, key)];
    if (!running) return null;
    const state = await readWorkState(project, status, storeFiles);
    try {
      return await close(project, running, state, stopped.isEndReported);
    } finally {
      // Also after a failure, or each later turn that has no prompt would start from the same lost snapshot.
      const at = project.now().getTime();
      if (session) await writeSession(repo, key, { ...session, last: { prompt: running.prompt, at, state } });
    }
  });
}

function turnWithoutPrompt(home: TurnsHome, stopped: Stopped): RunningTurn | null {
  const known = readSession(home, sessionKey(stopped));
  const { agent, session, isEndReported, isContinued } = stopped;
  if (!known?.last || !isEndReported || (known.hasPrompts && !isContinued)) return null;
  const { prompt, at, state } = known.last;
  const start = { id: newTurnId(home), agent, session, prompt, startedAt: at, isUnprompted: !known.hasPrompts };
  return { ...start, agentTurn: null, start: state, activity: [] };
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
    const now = project.now().getTime();
    // The order of turns must hold even if the clock stands still or goes back.
    const turn = found && { ...found, isEndReported, endedAt: Math.max(now, (listRecords(repo)[0]?.endedAt ?? 0) + 1) };
    const holdings = removePastRecords(repo, now, turn ? 1 : 0);
    if (blobsOfState(running.start).length > 0) holdings.set(runningHolder(key), []);
    if (turn) holdings.set(endedHolder(turn.id), blobsOfTurn(turn));
    await keepBlobs(repo, holdings, now);
    if (turn) await writeRecord(repo, turn);
    return turn;
  } finally {
    removeRunning(repo, key);
  }
}

async function newSession(project: Project): Promise<Session> {
  const repo = requireRepository(project);
  forgetOldSessions(repo);
  await dropOrphanedTurnRefs(repo);
  const toldUpTo = readTakeBacks(repo).at(-1)?.at ?? 0;
  return { startedAt: project.now().getTime(), hasPrompts: false, toldUpTo };
}

function newTurnId(home: TurnsHome): string {
  return unusedTurnId(new Set([...listRecords(home), ...listRunning(home)].map(({ id }) => id)));
}

function blobsOfState({ files }: WorkState): string[] {
  const entries = files.flatMap(({ work, index, head }) => [work, sameEntry(index, head) ? null : index]);
  return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
}

function blobsOfTurn({ files }: Turn): string[] {
  const entries = files.flatMap(({ before, after, staged }) => [before, after, staged?.before]);
  return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
}
