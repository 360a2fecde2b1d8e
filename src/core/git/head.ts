import { join } from "node:path";
import { lstatOrNull } from "../base/files/read";
import { type HeadMove, readHeadMoves } from "./reflog";
import type { Repository } from "./repository";

const MOST_MOVES = 1500;

/** The branch that is checked out; null when HEAD is detached. */
export async function readCurrentBranch({ git }: Repository): Promise<string | null> {
  const name = await git.text(["symbolic-ref", "--quiet", "HEAD"], { allowExit: [1] });
  return /^refs\/heads\/([^\n]+)/.exec(name)?.[1] ?? null;
}

/** This worktree's recent moves of HEAD, newest first. Where the reflog is a plain file, that spares a process. */
export async function listHeadMoves(repo: Repository): Promise<HeadMove[]> {
  if (repo.refFormat === "files") return readHeadMoves(repo);
  const format = ["--format=%H %gd %gs", "--date=unix", "--no-show-signature", "--no-color"];
  const walk = ["--walk-reflogs", `--max-count=${MOST_MOVES}`, "--ignore-missing", "HEAD", "--"];
  const output = await repo.git.text(["log", ...format, ...walk]);
  const moves = [...output.matchAll(/^([0-9a-f]+) \S*@\{(\d+)\} (.*)$/gm)];
  return moves.map(([, to = "", seconds, action = ""], index) => ({
    from: moves[index + 1]?.[1] ?? "0".repeat(to.length),
    to,
    at: Number(seconds) * 1000,
    action,
  }));
}

/** Changes whenever HEAD may have moved, which tells an idle watcher when to ask git. Starts no process. */
export function headStamp({ gitDir, refFormat }: Repository): string {
  const stats = lstatOrNull(join(gitDir, refFormat === "files" ? "logs/HEAD" : "reftable/tables.list"));
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
