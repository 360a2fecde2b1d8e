import { messageOf, type Problem } from "../../base/errors";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { EditorCapture } from "../../editors/model";
import { isLocked, WORKING_TREE_LOCK, withLock } from "../../git/lock";
import { operationInProgress, type Repository } from "../../git/repository";
import { readStatus, type Status } from "../../git/status";
import type { AutomaticTrigger } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { type SaveResult, saveCheckpoint } from "../save/save";
import { carryWords } from "./carry";
import { digestOf, formatDigest } from "./digest";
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
};

export type AutomaticResult =
  | ({ readonly kind: "saved" } & SaveResult)
  | { readonly kind: "skipped"; readonly why: "unchanged" | "rebase" | "busy"; readonly message: string };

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
  return (
    skipIfMidOperation(repo, request) ??
    withLock(repo, "automatic", async () => {
      const status = request.status ?? (await readStatus(repo));
      const result = skipIfMidOperation(repo, request) ?? (await saveIfChanged(project, request, status));
      if (result.kind === "skipped") return result;
      // The checkpoint is safe by now, whatever becomes of the old ones.
      const problems = await retireAutomatic(project, status, result.checkpoint).then(
        () => [],
        describeRetentionFailure,
      );
      return { ...result, notices: [...result.notices, ...problems] };
    })
  );
}

/** Work that is about to be discarded is worth saving in any state, as the conflicts of a rebase are. */
function skipIfMidOperation(repo: Repository, { trigger }: AutomaticRequest): AutomaticResult | null {
  if (trigger === "destructive") return null;
  if (operationInProgress(repo) === "rebase") {
    return { kind: "skipped", why: "rebase", message: "Nothing was saved, because a rebase is in progress." };
  }
  if (!isLocked(repo, WORKING_TREE_LOCK)) return null;
  return { kind: "skipped", why: "busy", message: "Nothing was saved, because a restore or a pause is in progress." };
}

async function saveIfChanged(project: Project, request: AutomaticRequest, status: Status): Promise<AutomaticResult> {
  const { trigger, editors } = request;
  const session = request.session ?? undefined;
  const all = listCheckpoints(project);
  const digest = await digestOf(project, status, editors?.unsaved ?? []);
  const same = await findSaveOfSameState(project, { all, status, digest, trigger });
  if (same) return { kind: "skipped", why: "unchanged", message: `Nothing has changed since ${same.id}.` };
  const carried = await carryWords(project, all, status, session);
  const { checkpoint, notices } = await saveCheckpoint(project, {
    title: request.title || TITLES[trigger],
    words: carried?.words,
    author: request.author,
    session,
    editors,
    status,
    automatic: { trigger, digest: formatDigest(digest), ...(carried && { carried: carried.origin }) },
  });
  return { kind: "saved", checkpoint, notices };
}

function describeRetentionFailure(error: unknown): Problem[] {
  return [{ code: "retention-failed", message: `Old automatic checkpoints were not removed. ${messageOf(error)}` }];
}
