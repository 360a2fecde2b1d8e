import { CheckpointError, type Problem } from "../errors";
import { judgeCheckpoints } from "../freshness/check";
import { readStatus, type Status } from "../git/status";
import type { Project } from "../project";
import { Catalog, isReadable } from "./catalog";
import { findCheckpoint, latestOn } from "./find";
import type { Checkpoint, JudgedCheckpoint } from "./model";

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
  const chosen = query === undefined ? defaultOf(all, branch) : findCheckpoint(project, all, query, folder);
  if (!chosen) return null;
  const checkpoint = await judgeOne(project, chosen, status);
  const isFromOtherBranch = query === undefined && status !== null && (chosen.branch ?? branch) !== branch;
  const here = branch === null ? "HEAD is detached" : `${branch} has no checkpoint`;
  const said = {
    code: "other-branch",
    message: `${here}, so this is the newest of any branch, from ${chosen.branch}.`,
  };
  return { ...found, notices: [...found.notices, ...(isFromOtherBranch ? [said] : [])], checkpoint, isFromOtherBranch };
}

export async function selectCheckpoint(project: Project, query?: string, folder?: string): Promise<Selected> {
  const selected = await selectFrom(project, await survey(project), query, folder);
  if (selected) return selected;
  throw new CheckpointError("no-checkpoints", "There are no checkpoints here yet.", "Run checkpoint save to make one.");
}

/** For a command that changes a checkpoint, which must never fall on another branch's by default. */
export async function selectOwnCheckpoint(project: Project, query?: string, folder?: string): Promise<Selected> {
  const selected = await selectCheckpoint(project, query, folder);
  if (!selected.isFromOtherBranch) return selected;
  const hint = `The newest is ${selected.checkpoint.id}, on ${selected.checkpoint.branch}. Name it if you mean it.`;
  throw new CheckpointError("no-checkpoints", "This branch has no checkpoint.", hint);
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
