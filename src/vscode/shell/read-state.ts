import { CheckpointError } from "../../core/base/errors";
import { mapYielding } from "../../core/base/yielding";
import { Catalog } from "../../core/checkpoints/catalog";
import type { Checkpoint } from "../../core/checkpoints/model";
import { survey } from "../../core/checkpoints/survey";
import { judgeCheckpoints } from "../../core/freshness/check";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { readOperation } from "../../core/git/operation";
import type { Status } from "../../core/git/status";
import type { Project } from "../../core/project/project";
import { latestOn } from "../../core/select/rule";
import type { ProjectState } from "../host";

const FIRST_ROWS = 10;
/** Up to this many, judging all takes hardly longer than judging the first rows. */
const FEW_CHECKPOINTS = 30;

export type ReadOptions = {
  readonly previous: ProjectState | null;
  /** Gets the newest few ahead of the rest, when there are many and nothing is shown yet. */
  readonly onFirstRows?: (state: ProjectState) => void;
};

/** Reads and judges a project's checkpoints. Where git fails they are still listed, with no verdict. */
export async function readState(project: Project, catalog: Catalog, options: ReadOptions): Promise<ProjectState> {
  try {
    return await readAndJudge(project, catalog, options);
  } catch (error) {
    if (!project.repo || !(error instanceof CheckpointError)) throw error;
    const withoutGit = { ...project, repo: null, whyNoRepo: error };
    return readAndJudge(withoutGit, new Catalog(withoutGit), { previous: null });
  }
}

async function isRebasing({ repo }: Project): Promise<boolean> {
  return repo !== null && (await readOperation(repo)) === "rebase";
}

async function readAndJudge(project: Project, catalog: Catalog, options: ReadOptions): Promise<ProjectState> {
  const { previous, onFirstRows } = options;
  const [wasRebasing, { status, all, notices }] = await Promise.all([
    isRebasing(project),
    survey(project, undefined, catalog),
  ]);
  const judge = (some: readonly Checkpoint[]): Promise<JudgedCheckpoint[]> =>
    judgeCheckpoints(project, some, status, all);
  const stateOf = (checkpoints: readonly JudgedCheckpoint[], rebasing: boolean): ProjectState => {
    const latest = latestOn(checkpoints, status?.branch ?? null);
    return { status, checkpoints, latest, rebasing, notices, whyUnchecked: project.whyNoRepo };
  };
  if (!previous && onFirstRows && all.length > FEW_CHECKPOINTS) {
    await parseYielding(all.slice(0, FIRST_ROWS));
    onFirstRows(stateOf(await judge(firstRowsOf(all, status)), wasRebasing));
  }
  await parseYielding(all);
  const judged = await judge(all);
  const rebasing = wasRebasing || (await isRebasing(project));
  return stateOf(rebasing && previous ? withEarlierVerdicts(judged, previous.checkpoints) : judged, rebasing);
}

/** A note is parsed when first used, which would otherwise be all at once. */
async function parseYielding(checkpoints: readonly Checkpoint[]): Promise<void> {
  await mapYielding(checkpoints, ({ note }) => note);
}

function firstRowsOf(all: readonly Checkpoint[], status: Status | null): Checkpoint[] {
  const latest = latestOn(all, status?.branch ?? null);
  return all.filter((checkpoint, index) => index < FIRST_ROWS || checkpoint === latest);
}

/** Half-way through a rebase the files say nothing about the notes, so each unchanged note keeps its verdict. */
function withEarlierVerdicts(
  now: readonly JudgedCheckpoint[],
  before: readonly JudgedCheckpoint[],
): JudgedCheckpoint[] {
  const earlier = new Map(before.map((checkpoint) => [checkpoint.absolutePath, checkpoint]));
  return now.map((checkpoint) => {
    const known = earlier.get(checkpoint.absolutePath);
    return known?.modifiedAt === checkpoint.modifiedAt ? known : checkpoint;
  });
}
