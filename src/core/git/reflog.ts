import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { isRepoPath } from "../base/files/paths";
import { entriesOf } from "../base/files/read";
import { lazy } from "../base/lazy";
import type { Repository } from "./repository";

const TAIL_BYTES = 256 * 1024;

/** One move of this worktree's HEAD. `action` is git's own text, such as `commit: fix login` or `pull: Fast-forward`. */
export type HeadMove = { readonly from: string; readonly to: string; readonly at: number; readonly action: string };

/** The recent moves, newest first, read without starting git. Empty where the repository keeps no reflog file. */
export function readHeadMoves(repo: Repository): HeadMove[] {
  return parseMoves(readTail(join(repo.gitDir, "logs", "HEAD")));
}

/** The same for a local branch. */
export function readBranchMoves(repo: Repository, branch: string): HeadMove[] {
  return isRepoPath(branch) ? parseMoves(readTail(join(branchLogs(repo), branch))) : [];
}

/** Gives the name that a branch has now, from the one that it had at some instant. Starts no process. */
export function followBranchRenames(repo: Repository | null): (branch: string, at: number) => string {
  const renames = lazy(() => (repo ? readRenames(repo) : []));
  return (branch, at) => {
    let [name, since] = [branch, at];
    for (const rename of renames()) {
      // A reflog keeps whole seconds. Within the rename's own, a new branch of the old name is the likelier one.
      const isLater = since < rename.at + (rename.isNameTaken ? 0 : 1000);
      if (rename.from === name && isLater) [name, since] = [rename.to, rename.at - 1];
    }
    return name;
  };
}

type Rename = { readonly from: string; readonly to: string; readonly at: number; readonly isNameTaken: boolean };

/** Oldest first. A branch's log moves with it, and HEAD's outlives a branch that was deleted. */
function readRenames(repo: Repository): Rename[] {
  const branches = new Set(filesBelow(branchLogs(repo)));
  return [join(repo.gitDir, "logs", "HEAD"), ...branches]
    .flatMap((log) => parseMoves(readTail(log), "Branch: renamed ").reverse())
    .flatMap(({ action, at }) => {
      const [, from, to] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/.exec(action) ?? [];
      return from && to ? [{ from, to, at, isNameTaken: branches.has(join(branchLogs(repo), from)) }] : [];
    })
    .sort((a, b) => a.at - b.at);
}

function branchLogs(repo: Repository): string {
  return join(repo.commonDir, "logs", "refs", "heads");
}

function filesBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name),
  );
}

function parseMoves(log: string, holding = ""): HeadMove[] {
  return (log.includes(holding) ? log : "")
    .split("\n")
    .flatMap((line) => {
      const [, from, to, seconds, action] =
        /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^>]*> (\d+) \S+\t?(.*)/.exec(line) ?? [];
      return from && to ? [{ from, to, at: Number(seconds) * 1000, action: action ?? "" }] : [];
    })
    .reverse();
}

function readTail(path: string): string {
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch {
    return "";
  }
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return tail.toString("utf8");
  } finally {
    closeSync(descriptor);
  }
}
