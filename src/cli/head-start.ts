import { isLocked, WORKING_TREE_LOCK } from "../core/git/lock";
import { openRepository } from "../core/git/repository";
import { readStatus, type Status } from "../core/git/status";
import { logGitRun } from "./output";

/** With one of these, a save is of another folder, of a later moment, or is none. */
const NOT_HERE_AND_NOW = /^(?:-C|--directory|--stdin|--auto|-h|--help)/;

let started: Promise<Status> | undefined;

/** Loading the commands takes about as long as `git status` in a large repository, so a save has git begin first. */
export async function startStatus(args: readonly string[]): Promise<void> {
  if (args.some((arg) => NOT_HERE_AND_NOW.test(arg))) return;
  // The command meets any failure again, and reports it.
  const repo = await openRepository(".", logGitRun).catch(() => null);
  if (!repo || isLocked(repo, WORKING_TREE_LOCK)) return;
  started = readStatus(repo);
  started.catch(() => {});
}

export function startedStatus(): Promise<Status> | undefined {
  return started;
}
