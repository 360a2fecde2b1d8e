import { CheckpointError, type Problem } from "../base/errors";
import { count, shellWord } from "../base/text/words";
import { Catalog, isReadable } from "../checkpoints/catalog";
import type { Checkpoint, JudgedCheckpoint } from "../checkpoints/model";
import { findRecoverable, listRecoverable, type Recoverable } from "../checkpoints/recoverable";
import { judgeCheckpoints } from "../freshness/check";
import { readStatus, type Status } from "../git/status";
import type { Project } from "../project/project";
import { findCheckpoint, latestOn } from "./by-name";

/** The notes and git's state, as of one moment. */
export type Survey = {
  readonly all: readonly Checkpoint[];
  readonly status: Status | null;
  readonly notices: readonly Problem[];
};

export type Selected = Survey & {
  readonly checkpoint: JudgedCheckpoint;
  /** Nothing was asked for, this branch has no written checkpoint, and this one is another branch's. */
  readonly isFromOtherBranch: boolean;
  /** Its note is gone, and this was read from the copy in its snapshot. */
  readonly isRecovered: boolean;
};

/** Holds back work that blocks until the git processes that were just asked for have started. */
export async function whileGitRuns<T>(work: () => T): Promise<T> {
  await new Promise((next) => setImmediate(next));
  return work();
}

export async function survey(project: Project, known?: Status, catalog = new Catalog(project)): Promise<Survey> {
  const [status, all] = await Promise.all([
    known ?? (project.repo && readStatus(project.repo)),
    whileGitRuns(() => catalog.list()),
  ]);
  return { all, status, notices: catalog.notices };
}

/** The checkpoint that `query` names, else the latest; null when there is none at all. */
export async function selectFrom(
  project: Project,
  found: Survey,
  query?: string,
  folder?: string,
): Promise<Selected | null> {
  const { all, status } = found;
  const branch = status?.branch ?? null;
  const chosen =
    query === undefined ? defaultOf(all, branch) : (await findHereOrLost(project, all, query, folder)).checkpoint;
  if (!chosen) return null;
  const isFromOtherBranch = query === undefined && status !== null && (chosen.branch ?? branch) !== branch;
  const isRecovered = !all.includes(chosen);
  const notices = [...found.notices];
  if (isFromOtherBranch) {
    const here = branch === null ? "HEAD is detached" : `${branch} has no checkpoint`;
    notices.push({
      code: "other-branch",
      message: `${here}, so this is the newest of any branch, from ${chosen.branch}.`,
    });
  }
  if (isRecovered)
    notices.push({
      code: "note-lost",
      message: `This is its snapshot's copy of the note. ${putBackHint(chosen, query)}`,
    });
  return { all, status, notices, checkpoint: await judgeOne(project, chosen, status), isFromOtherBranch, isRecovered };
}

/** What names a checkpoint, or a way to work that out from the survey that is made anyway. */
export type Query = string | ((found: Survey) => string | undefined);

export async function selectCheckpoint(project: Project, query?: Query, folder?: string): Promise<Selected> {
  const found = await survey(project);
  const selected = await selectFrom(project, found, typeof query === "function" ? query(found) : query, folder);
  if (selected) return selected;
  const hint = (await describeLostNotes(project)) ?? "Run checkpoint save to make one.";
  throw new CheckpointError("no-checkpoints", "There are no checkpoints here.", hint);
}

/** For a command that changes files, which must never fall on another branch's checkpoint by default. */
export async function selectOwnCheckpoint(project: Project, query?: Query, folder?: string): Promise<Selected> {
  const selected = await selectCheckpoint(project, query, folder);
  if (!selected.isFromOtherBranch) return selected;
  const hint = `The newest is ${selected.checkpoint.id}, on ${selected.checkpoint.branch}. Name it if you mean it.`;
  throw new CheckpointError("no-checkpoints", "This branch has no checkpoint.", hint);
}

/** For a command that changes the note itself, which a snapshot's copy cannot stand in for. */
export async function selectOwnNote(project: Project, query?: Query, folder?: string): Promise<Selected> {
  const selected = await selectOwnCheckpoint(project, query, folder);
  const { checkpoint, isRecovered } = selected;
  if (isRecovered)
    throw new CheckpointError("not-found", `${checkpoint.path} is no longer there.`, putBackHint(checkpoint, query));
  return selected;
}

/** For a project that lists no checkpoint, as after `git clean -x`. */
export async function describeLostNotes(project: Project): Promise<string | null> {
  const lost = (await listRecoverable(project, [])).filter(({ why }) => why === "lost").length;
  return lost > 0 ? `${count(lost, "lost note")} can be put back: run checkpoint recover.` : null;
}

/** The checkpoint that `query` names: a note that is here, or else one that is lost and that its snapshot has a copy of. */
export async function findHereOrLost(
  project: Project,
  all: readonly Checkpoint[],
  query: string,
  folder?: string,
): Promise<{ checkpoint: Checkpoint; lost?: Recoverable }> {
  try {
    return { checkpoint: findCheckpoint(project, all, query, folder) };
  } catch (error) {
    const isMissing = error instanceof CheckpointError && error.code === "not-found";
    const recoverable = isMissing ? await findRecoverable(project, all, query) : null;
    if (!recoverable) throw error;
    const { why, checkpoint } = recoverable;
    if (why === "deleted")
      throw new CheckpointError("not-found", `${checkpoint.id} was deleted.`, putBackHint(checkpoint, query));
    return { checkpoint, lost: recoverable };
  }
}

/** Several versions of a note may be in the trash, and only their snapshots' ids tell them apart. */
function putBackHint({ id, note }: Checkpoint, query?: Query): string {
  const snapshot = note.state?.snapshot;
  return `To put it back, run: checkpoint recover ${shellWord(snapshot !== undefined && snapshot === query ? snapshot : id)}`;
}

export async function judgeOne(
  project: Project,
  checkpoint: Checkpoint,
  status?: Status | null,
): Promise<JudgedCheckpoint> {
  const [judged] = await judgeCheckpoints(project, [checkpoint], status);
  if (!judged) throw new Error(`${checkpoint.id} was not judged`);
  return judged;
}

function defaultOf(all: readonly Checkpoint[], branch: string | null): Checkpoint | undefined {
  return (
    latestOn(all, branch) ??
    all.find((each) => !each.automatic && isReadable(each)) ??
    all.find((each) => each.automatic && each.branch === branch) ??
    all[0]
  );
}
