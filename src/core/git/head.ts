import { join } from "node:path";
import { lstatOrNull } from "../base/files/read";
import { type HeadMove, listMoves } from "./reflog";
import type { Repository } from "./repository";

/** The branch that is checked out; null when HEAD is detached. */
export async function readCurrentBranch({ git }: Repository): Promise<string | null> {
  const name = await git.text(["symbolic-ref", "--quiet", "HEAD"], { allowExit: [1] });
  return /^refs\/heads\/([^\n]+)/.exec(name)?.[1] ?? null;
}

/** This worktree's recent moves of HEAD, newest first. */
export function listHeadMoves(repo: Repository): Promise<HeadMove[]> {
  return listMoves(repo, "HEAD");
}

/** The same for a local branch. */
export function listBranchMoves(repo: Repository, branch: string): Promise<HeadMove[]> {
  return listMoves(repo, `refs/heads/${branch}`);
}

/** Changes whenever HEAD may have moved, which tells an idle watcher when to ask git. Starts no process. */
export function headStamp({ gitDir, refFormat }: Repository): string {
  const stats = lstatOrNull(join(gitDir, refFormat === "files" ? "logs/HEAD" : "reftable/tables.list"));
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
