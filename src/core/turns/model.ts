import { isRepoPath } from "../base/files/paths";
import { isRecord } from "../base/text/json";
import { isObjectId } from "../git/objects";
import type { TreeEntry } from "../git/status";
import type { LeftOut } from "../snapshots/leave-out";
import type { WorkEntry } from "../snapshots/manifest";

export const TURN_FORMAT = 1;

/** A `raw` blob is a file's bytes on disk; a `committed` one must go through git's checkout conversion. */
export type Version = WorkEntry & { readonly form: "raw" | "committed" };

/** Who else may have changed a file while the turn ran. `commits` is a pull or the like that cannot be told from it. */
export type Sharer = "user" | "session" | "commits";

export type TurnFile = {
  readonly path: string;
  /** Null where there was no file. It already has what the turn pulled in, so other people's commits are no difference. */
  readonly before: Version | null;
  readonly after: Version | null;
  /** The file's blob in HEAD when the turn ended. */
  readonly head: string | null;
  /** Present when the turn also changed the file's entry in the index, and committed neither. */
  readonly staged?: { readonly before: TreeEntry | null; readonly after: TreeEntry | null };
  /** When one of the agent's tools last named it. */
  readonly namedAt?: number;
  readonly sharedWith?: Sharer;
};

/** The ways in which HEAD comes by commits that the turn did not make. */
export type HeadMoveKind = "pull" | "rebase" | "switch" | "merge" | "cherry-pick" | "other";

export type TurnStart = {
  readonly id: string;
  readonly agent: string;
  readonly session: string | null;
  /** The prompt's first line, masked. */
  readonly prompt: string | null;
  readonly startedAt: number;
  /** No prompt was reported, so it reaches back to the session's last event, and may hold the user's edits too. */
  readonly isUnprompted?: boolean;
};

/** What changed from a prompt to the end of the agent's answer. */
export type Turn = TurnStart & {
  /** Null while it runs. */
  readonly endedAt: number | null;
  /** The agent said that it had ended. Otherwise it lasts up to a later event, and may hold the user's edits too. */
  readonly isEndReported: boolean;
  readonly head: string | null;
  readonly branch: string | null;
  readonly headMoves: readonly HeadMoveKind[];
  readonly files: readonly TurnFile[];
  /** What it changed and no snapshot may hold. */
  readonly leftOut: readonly LeftOut[];
};

export const TURN_ID = /^t[0-9a-f]{6}$/;

/** Any program in the worktree can write these files, so what reaches git or the disk is checked first. */
export function isTurn(value: unknown): value is Turn {
  if (!isTurnStart(value)) return false;
  const { endedAt, head, headMoves, files, leftOut } = value;
  return (
    typeof endedAt === "number" &&
    isIdOrNull(head) &&
    Array.isArray(headMoves) &&
    isListOfPaths(leftOut) &&
    isListOfPaths(files) &&
    files.every(({ before, after, staged }) => [before, after].every(isEntryOrNull) && isStaging(staged))
  );
}

export function isTurnStart(value: unknown): value is TurnStart & Record<string, unknown> {
  if (!isRecord(value) || value.format !== TURN_FORMAT) return false;
  const { id, agent, session, prompt, startedAt } = value;
  return (
    typeof id === "string" &&
    TURN_ID.test(id) &&
    typeof agent === "string" &&
    [session, prompt].every((text) => text === null || typeof text === "string") &&
    typeof startedAt === "number"
  );
}

export function isListOfPaths(value: unknown): value is Record<string, unknown>[] {
  return (
    Array.isArray(value) &&
    value.every((item) => isRecord(item) && typeof item.path === "string" && isRepoPath(item.path))
  );
}

export function isEntryOrNull(value: unknown): boolean {
  return value === null || (isRecord(value) && /^\d{6}$/.test(String(value.mode)) && isObjectId(String(value.id)));
}

export function isIdOrNull(value: unknown): boolean {
  return value === null || (typeof value === "string" && isObjectId(value));
}

function isStaging(value: unknown): boolean {
  return value === undefined || (isRecord(value) && [value.before, value.after].every(isEntryOrNull));
}
