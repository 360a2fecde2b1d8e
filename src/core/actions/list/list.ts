import type { Problem } from "../../base/errors";
import type { Checkpoint } from "../../checkpoints/model";
import { survey } from "../../checkpoints/survey";
import { continuedBy } from "../../checkpoints/task";
import { judgeCheckpoints } from "../../freshness/check";
import type { JudgedCheckpoint, Verdict } from "../../freshness/model";
import type { Project } from "../../project/project";
import { matcherFor, searchableText } from "./search";

export type ListRequest = {
  readonly branch?: string;
  readonly verdicts?: readonly Verdict[];
  readonly search?: string;
  readonly limit?: number;
};

export type Listing = {
  /** Newest first. */
  readonly checkpoints: readonly JudgedCheckpoint[];
  /** The same by task, each newest first. */
  readonly tasks: () => JudgedCheckpoint[][];
  /** How many match, whatever the limit. */
  readonly matching: number;
  /** How many there are, whatever was asked. */
  readonly total: number;
  readonly notices: readonly Problem[];
};

export async function listMatching(project: Project, request: ListRequest): Promise<Listing> {
  const { branch, verdicts, search, limit } = request;
  const { all, status, notices } = await survey(project);
  const matches = matcherFor(search ?? "");
  const named = all.filter((each) => (!branch || each.branch === branch) && (!search || matches(searchableText(each))));
  // Judging is the costly part, so it is spared wherever the verdict does not decide what is shown.
  const judged = await judgeCheckpoints(project, verdicts ? named : named.slice(0, limit), status, all);
  const wanted = judged.filter(({ freshness }) => verdicts?.includes(freshness.verdict) ?? true);
  const checkpoints = wanted.slice(0, limit);
  const matching = (verdicts ? wanted : named).length;
  return { checkpoints, tasks: () => byTask(all, checkpoints), matching, total: all.length, notices };
}

function byTask(all: readonly Checkpoint[], shown: readonly JudgedCheckpoint[]): JudgedCheckpoint[][] {
  const tasks: JudgedCheckpoint[][] = [];
  const taskAt = new Map<string, JudgedCheckpoint[]>();
  for (const checkpoint of shown) {
    const chain = new Set<string>();
    let link: Checkpoint | null = checkpoint;
    while (link && !taskAt.has(link.absolutePath) && !chain.has(link.absolutePath)) {
      chain.add(link.absolutePath);
      link = continuedBy(all, link);
    }
    const task = (link && taskAt.get(link.absolutePath)) ?? [];
    if (task.push(checkpoint) === 1) tasks.push(task);
    for (const path of chain) taskAt.set(path, task);
  }
  return tasks;
}
