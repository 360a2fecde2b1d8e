import { listFlagged } from "../core/git/index-entries";
import { isLocked, WORKING_TREE_LOCK } from "../core/git/lock";
import { openRepository, type Repository } from "../core/git/repository";
import { readStatus, type Status } from "../core/git/status";
import { logGitRun } from "./output";

/** With one of these, a save is of another folder, of a later moment, or is none. */
const NOT_HERE_AND_NOW = /^(?:-C|--directory|--stdin|--auto|-h|--help)/;

type HeadStart = { readonly repo: Repository; readonly status: Promise<Status> };

let started: HeadStart | undefined;

/** Loading the command takes about as long as `git status` in a large repository, so a save has git begin first. */
export async function startGit(args: readonly string[]): Promise<void> {
  if (args.some((arg) => NOT_HERE_AND_NOW.test(arg))) return;
  // The command meets any failure again, and reports it.
  const repo = await openRepository(".", logGitRun).catch(() => null);
  if (!repo || isLocked(repo, WORKING_TREE_LOCK)) return;
  started = { repo, status: readStatus(repo) };
  void Promise.allSettled([started.status, listFlagged(repo)]);
}

export function headStart(): HeadStart | undefined {
  return started;
}
