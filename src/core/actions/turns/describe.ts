import { momentOf } from "../../base/text/time";
import { nameSome, shorten, showPath } from "../../base/text/words";
import type { Settings } from "../../project/settings";
import { describeLeftOut } from "../../snapshots/leave-out";
import type { HeadMoveKind, Sharer, Turn, TurnFile } from "../../turns/model";
import { isAgent } from "../agents/names";
import { PROFILES } from "../setup/profiles";
import type { ListedFile, ListedTurn } from "./list";

const HEAD_MOVES: Readonly<Record<HeadMoveKind, string>> = {
  pull: "pulled",
  rebase: "rebased",
  switch: "switched branch",
  merge: "merged",
  "cherry-pick": "cherry-picked",
  other: "moved HEAD",
};

/** A few words for a row, and more for a plan or a tooltip. */
export const SHARERS: Readonly<Record<Sharer, { readonly mark: string; readonly reason: string }>> = {
  user: { mark: "also yours", reason: "also changed by you while the turn ran" },
  session: { mark: "maybe another session's", reason: "perhaps changed by another session at the same time" },
  commits: { mark: "mixed with commits", reason: "mixed with other people's commits" },
};

export function agentTitle(agent: string): string {
  return isAgent(agent) ? PROFILES[agent].title : agent;
}

export function titleOf({ prompt, id }: Pick<Turn, "prompt" | "id">): string {
  return prompt ?? `Turn ${id}`;
}

/** For the middle of a sentence. */
export function nameOf({ prompt, id }: Pick<Turn, "prompt" | "id">): string {
  return prompt === null ? `turn ${id}` : `"${shorten(prompt, 60)}"`;
}

export function changeOf({ before, after }: TurnFile): "added" | "deleted" | "modified" {
  return before && after ? "modified" : before ? "deleted" : "added";
}

export function isTakenBack({ files }: ListedTurn): boolean {
  return files.some((file) => file.isTakenBack) && files.every((file) => file.isTakenBack || file.sharedWith);
}

function mayHoldUserEdits({ isEndReported, isUnprompted }: Turn): boolean {
  return !isEndReported || isUnprompted === true;
}

/** What sets a turn apart, in a word or two each. */
export function marksOf(turn: ListedTurn): string[] {
  const { isRunning, files, headMoves } = turn;
  return [
    isTakenBack(turn) ? "taken back" : files.some((file) => file.isTakenBack) && "partly taken back",
    isRunning ? "running" : mayHoldUserEdits(turn) && "may hold your edits too",
    ...headMoves.map((kind) => HEAD_MOVES[kind]),
  ].filter((mark) => typeof mark === "string");
}

export function marksOfFile({ isTakenBack, sharedWith }: ListedFile): string[] {
  return isTakenBack ? ["taken back"] : sharedWith ? [SHARERS[sharedWith].mark] : [];
}

/** "src/a.ts (also yours)" */
export function describeFile(file: ListedFile): string {
  return [showPath(file.path), ...marksOfFile(file).map((mark) => `(${mark})`)].join(" ");
}

/** The marks in sentences, for whoever is about to rely on the turn. */
export function remarksOn(settings: Settings, turn: Turn): string[] {
  const { endedAt, isUnprompted, headMoves, leftOut } = turn;
  const moves = nameSome(headMoves.map((kind) => HEAD_MOVES[kind]));
  const doubt =
    endedAt === null ? "It has not ended" : `The agent did not report its ${isUnprompted ? "prompt" : "end"}`;
  return [
    ...(mayHoldUserEdits(turn) ? [`${doubt}, so it may hold your own edits too.`] : []),
    ...(moves ? [`It ${moves}. The commits that this brought in are no part of it.`] : []),
    ...describeLeftOut(settings, leftOut, "Changed, but not stored").map(({ message }) => message),
  ];
}

/** A sentence for each kind of file that is not the turn's alone. */
export function describeShared(files: readonly Pick<TurnFile, "path" | "sharedWith">[], opening = ""): string[] {
  return Object.entries(SHARERS).flatMap(([sharer, { reason }]) => {
    const paths = files.filter(({ sharedWith }) => sharedWith === sharer).map(({ path }) => path);
    return paths.length > 0 ? [`${opening}${nameSome(paths, 5)}: ${reason}.`] : [];
  });
}

/** A turn as programs read it. Fields may be added; none may go or change its meaning. */
export function turnJson(settings: Settings, turn: ListedTurn): Record<string, unknown> & { files: object[] } {
  const { id, prompt, agent, session, startedAt, endedAt, branch, headMoves, leftOut } = turn;
  return {
    ...{ id, prompt, agent, session },
    startedAt: momentOf(new Date(startedAt)).iso,
    endedAt: endedAt === null ? null : momentOf(new Date(endedAt)).iso,
    running: turn.isRunning,
    mayHoldUserEdits: mayHoldUserEdits(turn),
    takenBack: isTakenBack(turn),
    ...{ branch, headMoves },
    files: turn.files.map((file) => ({
      path: file.path,
      change: changeOf(file),
      sharedWith: file.sharedWith ?? null,
      takenBack: file.isTakenBack,
    })),
    leftOut,
    remarks: remarksOn(settings, turn),
  };
}
