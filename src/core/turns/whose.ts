import { describeAge } from "../base/text/time";
import { count, nameSome, oneLine } from "../base/text/words";
import type { Status, StatusEntry } from "../git/status";
import type { Project } from "../project/project";
import { lookAtPaths, rawEntryOf } from "../snapshots/disk";
import { isSecretLikePath, isTooLarge } from "../snapshots/leave-out";
import { isOwnFile } from "../snapshots/own-files";
import { sessionKey, type TurnsHome } from "./folder";
import type { Turn, TurnFile, TurnStart } from "./model";
import { readEndedTurns } from "./records";
import { isSilent, listRunning, type RunningTurn, touchedBy } from "./running";
import { readSession } from "./sessions";
import { readTakeBacks, takenBackIn, type WrittenFile } from "./taken-back";

/** Who made the uncommitted changes. A file that several changed is listed for each. */
export type WhoseWork = {
  readonly thisSession: readonly string[];
  readonly otherSessions: readonly string[];
  readonly otherAgents: readonly string[];
  /** Changed outside any turn. */
  readonly user: readonly string[];
  /** Null for a person, and for a session that no hook has reported. */
  readonly sessionStartedAt: number | null;
};

type TurnChange = {
  readonly turn: TurnStart & Partial<Pick<Turn, "endedAt">>;
  readonly file: TurnFile;
  readonly isTakenBack?: boolean;
};
type Change = TurnChange | { readonly takeBack: WrittenFile };
type Hand = TurnStart | "user";

/** Null when no turn is known here. It starts no process, and reads only files that a turn may have changed. */
export async function whoseWork(project: Project, status: Status, session: string | null): Promise<WhoseWork | null> {
  const { repo, settings } = project;
  if (!repo) return null;
  const now = project.now().getTime();
  const [ended, running] = [readEndedTurns(repo, now), listRunning(repo).filter((turn) => !isSilent(turn, now))];
  if (ended.length + running.length === 0) return null;
  const changes = changesByPath(repo, ended);
  const live = running.map(liveChangeIn);
  const look = lookAtPaths(repo.root, []);
  const hands = new Map<string, Hand[]>();
  for (const entry of status.entries) {
    const { path, isRepository, code } = entry;
    if (isRepository || isOwnFile(project, path) || isSecretLikePath(path)) continue;
    const found = look(path);
    // No turn holds such a file, so nothing is known of it.
    if (found.kind === "file" && isTooLarge(settings, found.size, code !== "??")) continue;
    const isKnown = changes.has(path) || live.length > 0;
    const id = isKnown ? ((await rawEntryOf(repo, found).catch(() => null))?.id ?? null) : null;
    const own = live.flatMap((changeOf) => changeOf(entry, id) ?? []);
    // Of turns that run side by side, one whose tools named the file has the better claim.
    const latest = own.find(({ file }) => file.namedAt) ?? own[0];
    hands.set(path, handsOn(entry, id, [...(latest ? [latest] : []), ...(changes.get(path) ?? [])]));
  }
  const isOwn = (hand: Hand): boolean => hand !== "user" && session !== null && hand.session === session;
  const isOther = (hand: Hand): hand is TurnStart => hand !== "user" && !isOwn(hand);
  const pathsOf = (test: (hand: Hand) => boolean): string[] =>
    [...hands].flatMap(([path, all]) => (all.some(test) ? [path] : []));
  return {
    thisSession: pathsOf(isOwn),
    otherSessions: pathsOf(isOther),
    otherAgents: [
      ...new Set(
        [...hands.values()]
          .flat()
          .filter(isOther)
          .map(({ agent }) => agent),
      ),
    ],
    user: pathsOf((hand) => hand === "user"),
    sessionStartedAt:
      session === null ? null : (readSession(repo, sessionKey({ agent: "", session }))?.startedAt ?? null),
  };
}

/** Newest first. */
function changesByPath(home: TurnsHome, ended: readonly Turn[]): Map<string, Change[]> {
  const isTakenBack = takenBackIn(home);
  const made = ended.flatMap((turn) =>
    turn.files.map((file) => ({
      at: turn.endedAt ?? 0,
      path: file.path,
      turn,
      file,
      isTakenBack: isTakenBack(turn, file),
    })),
  );
  const reversed = readTakeBacks(home).flatMap(({ at, written, isUndone }) =>
    isUndone ? [] : written.map((takeBack) => ({ at, path: takeBack.path, takeBack })),
  );
  const changes = new Map<string, Change[]>();
  for (const change of [...made, ...reversed].sort((a, b) => b.at - a.at)) {
    const known = changes.get(change.path);
    if (known) known.push(change);
    else changes.set(change.path, [change]);
  }
  return changes;
}

/** Walks from the file as it is back to HEAD. What lies between two turns is the user's. */
function handsOn({ head }: StatusEntry, present: string | null, changes: readonly Change[]): Hand[] {
  const hands: Hand[] = [];
  let id = present;
  for (const change of changes) {
    if ("takeBack" in change) {
      if (change.takeBack.after === id) id = change.takeBack.before;
      continue;
    }
    const { turn, file, isTakenBack } = change;
    const isCommitted = file.head !== (head?.id ?? null) || file.after?.form === "committed";
    if (isCommitted) break;
    // Sessions that ran side by side all saw this change. Unless a tool named the file, it may be any one's.
    const rivals = file.sharedWith === "session" && !file.namedAt ? changesDuring(turn, changes) : [];
    if (rivals.some((rival) => rival.file.namedAt)) continue;
    if (!isTakenBack) hands.push(...rivals.flatMap((rival) => (rival.isTakenBack ? [] : rival.turn)));
    const isEditedSince = (file.after?.id ?? null) !== id && file.sharedWith !== "session";
    if (isEditedSince || (!isTakenBack && (file.sharedWith === "user" || turn.isUnprompted))) hands.push("user");
    if (!isTakenBack && (file.sharedWith !== "user" || file.namedAt)) hands.push(turn);
    id = file.before?.id ?? null;
    if (file.before?.form === "committed" || id === file.head) return hands;
  }
  return hands.length > 0 && id === (head?.id ?? null) ? hands : [...hands, "user"];
}

/** The changes to the file by turns that ran at any moment of this one. */
function changesDuring({ startedAt, endedAt }: TurnChange["turn"], changes: readonly Change[]): TurnChange[] {
  return changes
    .filter((change) => "file" in change)
    .filter(({ turn }) => (turn.endedAt ?? Infinity) > startedAt && turn.startedAt < (endedAt ?? Infinity));
}

function liveChangeIn(turn: RunningTurn): (entry: StatusEntry, present: string | null) => TurnChange | null {
  const atStart = new Map(turn.start.files.map(({ path, work }) => [path, work]));
  const unheld = turn.start.leftOut.map(({ path }) => path);
  const [named, saved] = [touchedBy(turn, "agent"), touchedBy(turn, "user")];
  return ({ path, head }, present) => {
    const work = atStart.get(path);
    const isUnknown = unheld.some((place) => path === place || path.startsWith(`${place}/`));
    if (isUnknown || (work !== undefined && (work?.id ?? null) === present)) return null;
    const file: TurnFile = {
      path,
      before: work === undefined ? head && { ...head, form: "committed" } : work && { ...work, form: "raw" },
      after: present === null ? null : { mode: "", id: present, form: "raw" },
      head: head?.id ?? null,
      namedAt: named.get(path),
      sharedWith: saved.has(path) ? "user" : undefined,
    };
    return { turn, file };
  };
}

/** One line. Null when there is nothing to say. */
export function describeWhoseWork(whose: WhoseWork | null, now: Date): string | null {
  if (!whose) return null;
  const { thisSession, otherSessions, otherAgents, user, sessionStartedAt } = whose;
  const others = `${sessionStartedAt === null ? "an agent's" : "another"} session (${otherAgents.join(", ")})`;
  const groups = [
    [thisSession, "this session"],
    [otherSessions, others],
    [user, "the user"],
  ] as const;
  const parts = groups.flatMap(([paths, who]) => (paths.length > 0 ? [`${nameSome(paths)} from ${who}`] : []));
  const sentences = [
    parts.length > 0 && `Uncommitted: ${parts.join("; ")}.`,
    sessionStartedAt !== null && `This session has run for ${describeLength(sessionStartedAt, now)}.`,
  ];
  return oneLine(sentences.filter(Boolean).join(" ")) || null;
}

function describeLength(since: number, now: Date): string {
  const age = describeAge(Math.min(since, now.getTime()), now);
  return age.endsWith(" ago") ? age.slice(0, -" ago".length) : `less than ${count(1, "minute")}`;
}
