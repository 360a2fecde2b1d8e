import { messageOf, type Problem } from "../../base/errors";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import type { EditorCapture } from "../../editors/model";
import { isLocked, WORKING_TREE_LOCK, withLock } from "../../git/lock";
import { type Operation, readOperation } from "../../git/operation";
import type { Repository } from "../../git/repository";
import { readStatus, type Status } from "../../git/status";
import type { AutomaticTrigger } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { type SaveResult, saveCheckpoint } from "../save/save";
import { carryWords } from "./carry";
import { digestOf, formatDigest } from "./digest";
import { addFlood, withoutFlood } from "./flood";
import { retireAutomatic } from "./retire";
import { findSaveOfSameState } from "./unchanged";

export type AutomaticRequest = {
  readonly trigger: AutomaticTrigger;
  readonly session?: string | null;
  readonly author?: string | null;
  readonly editors?: EditorCapture | null;
  readonly title?: string;
  /** From a caller that has just read it. */
  readonly status?: Status;
  readonly signal?: AbortSignal;
  /** For a caller that cannot wait: a flood of untracked files is stored last, and only if this is time enough. */
  readonly secondsForFlood?: number;
};

export type AutomaticResult =
  | ({ readonly kind: "saved" } & SaveResult)
  | { readonly kind: "skipped"; readonly why: "unchanged"; readonly message: string; readonly checkpoint: Checkpoint }
  | { readonly kind: "skipped"; readonly why: "rebase" | "busy"; readonly message: string };

const TITLES: Record<AutomaticTrigger, string> = {
  timer: "While working",
  commit: "After a commit",
  close: "At closing",
  command: "Automatic save",
  session: "Agent session",
  destructive: "Before a destructive command",
};

/**
 * Saves the working state if no checkpoint holds it yet, then applies the limits. One runs at a time in a worktree, so
 * whoever comes second finds nothing to save. Whether automatic saves are turned on is the caller's question.
 */
export async function saveAutomatic(project: Project, request: AutomaticRequest): Promise<AutomaticResult> {
  const repo = requireRepository(project);
  const save = async (): Promise<AutomaticResult> => {
    const status = request.status ?? (await readStatus(repo));
    // Work that is about to be discarded is worth saving in any state, as the conflicts of a rebase are.
    const operation = request.trigger === "destructive" ? undefined : await readOperation(repo);
    const result =
      skipIfRebasing(operation) ??
      skipIfBusy(repo, request) ??
      (await saveIfChanged(project, request, status, operation));
    if (result.kind === "skipped") return result;
    // The checkpoint is safe by now, whatever becomes of the old ones.
    const problems = await retireAutomatic(project, status, result.checkpoint).then(() => [], describeRetentionFailure);
    return { ...result, notices: [...result.notices, ...problems] };
  };
  return skipIfBusy(repo, request) ?? withLock(repo, "automatic", save, request.signal);
}

function skipIfRebasing(operation?: Operation | null): AutomaticResult | null {
  if (operation !== "rebase") return null;
  return { kind: "skipped", why: "rebase", message: "Nothing was saved, because a rebase is in progress." };
}

function skipIfBusy(repo: Repository, { trigger }: AutomaticRequest): AutomaticResult | null {
  if (trigger === "destructive" || !isLocked(repo, WORKING_TREE_LOCK)) return null;
  return { kind: "skipped", why: "busy", message: "Nothing was saved, because a restore or a pause is in progress." };
}

async function saveIfChanged(
  project: Project,
  request: AutomaticRequest,
  status: Status,
  operation?: Operation | null,
): Promise<AutomaticResult> {
  const { trigger, editors, signal, secondsForFlood } = request;
  const session = request.session ?? undefined;
  const unsaved = editors?.unsaved ?? [];
  const all = listCheckpoints(project);
  const first = secondsForFlood === undefined ? status : withoutFlood(status);
  const digest = await digestOf(project, first, unsaved);
  // Even a look at each file of a flood would hold up the tracked edits, so it is never known to be unchanged.
  const same = first === status && (await findSaveOfSameState(project, { all, status, digest, trigger }));
  if (same) {
    return { kind: "skipped", why: "unchanged", message: `Nothing has changed since ${same.id}.`, checkpoint: same };
  }
  const carried = await carryWords(project, all, status, session);
  const started = performance.now();
  const saved = await saveCheckpoint(project, {
    title: request.title || TITLES[trigger],
    words: carried?.words,
    author: request.author,
    session,
    editors,
    status: first,
    operation,
    signal,
    automatic: { trigger, digest: formatDigest(digest), ...(carried && { carried: carried.origin }) },
  });
  const allowed = (secondsForFlood ?? 0) * 1000;
  if (first === status || timeForFlood(first, performance.now() - started) > allowed)
    return { kind: "saved", ...saved };
  const limits = [AbortSignal.timeout(allowed), ...(signal ? [signal] : [])];
  return { kind: "saved", ...(await addFlood(project, saved, { status, unsaved, signal: AbortSignal.any(limits) })) };
}

/**
 * A guess from the time that the first save took, about half of which any save takes. Looking at files cannot be
 * interrupted, so what will not finish must not be begun.
 */
function timeForFlood({ entries, postponed = [] }: Status, firstTook: number): number {
  return (firstTook / 2) * (1 + postponed.length / entries.length);
}

function describeRetentionFailure(error: unknown): Problem[] {
  return [{ code: "retention-failed", message: `Old automatic checkpoints were not removed. ${messageOf(error)}` }];
}
