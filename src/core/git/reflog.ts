import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { CheckpointError } from "../base/errors";
import { isRepoPath } from "../base/files/paths";
import { entriesOf, readTextOrNull } from "../base/files/read";
import { lazy } from "../base/lazy";
import type { Repository } from "./repository";

const TAIL_BYTES = 256 * 1024;
/** About as many as fit in those bytes. */
const MOST_MOVES = 1500;
const RENAMED = "Branch: renamed ";
const WALK = ["log", "--walk-reflogs", "--format=%H %gd %gs", "--date=unix", "--no-show-signature", "--ignore-missing"];

/** One move of a ref. `action` is git's own text, such as `commit: fix login` or `pull: Fast-forward`. */
export type HeadMove = { readonly from: string; readonly to: string; readonly at: number; readonly action: string };

/** The recent moves of `HEAD` or `refs/heads/…`, newest first. Where the reflog is a plain file, that spares a process. */
export async function listMoves(repo: Repository, ref: string): Promise<HeadMove[]> {
  if (!isRepoPath(ref)) return [];
  if (repo.refFormat === "files") {
    return parseLogFile(readTail(join(ref === "HEAD" ? repo.gitDir : repo.commonDir, "logs", ref)));
  }
  return parseWalk(await repo.git.text([...WALK, `--max-count=${MOST_MOVES}`, ref, "--"]));
}

/** Gives the name that a branch has now, from the one that it had at some instant. */
export function followBranchRenames(repo: Repository | null): (branch: string, at: number) => string {
  const renames = lazy(() => (repo === null ? [] : repo.refFormat === "files" ? readRenames(repo) : askRenames(repo)));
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

/** A branch's log moves with it, and HEAD's outlives a branch that was deleted. Starts no process. */
function readRenames(repo: Repository): Rename[] {
  const branches = new Set(filesBelow(branchLogs(repo)));
  const moves = [join(repo.gitDir, "logs", "HEAD"), ...branches]
    .map(readTail)
    .flatMap((log) => (log.includes(RENAMED) ? parseLogFile(log).reverse() : []));
  return renamesAmong(moves, (name) => branches.has(join(branchLogs(repo), name)));
}

const askedRenames = new Map<string, { readonly tables: string | null; readonly renames: Rename[] }>();

/** Only git can read a reftable. It is asked again only when some ref has changed. */
function askRenames({ git, gitDir, commonDir }: Repository): Rename[] {
  const tables = readTextOrNull(join(commonDir, "reftable", "tables.list"));
  const known = askedRenames.get(gitDir);
  if (known?.tables === tables) return known.renames;
  try {
    const moves = parseWalk(git.textNow([...WALK, `--grep-reflog=${RENAMED}`, "HEAD", "--branches", "--"])).reverse();
    const branches = lazy(() => git.textNow(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/"]));
    const renames = renamesAmong(moves, (name) => branches().split("\n").includes(name));
    askedRenames.set(gitDir, { tables, renames });
    return renames;
  } catch (error) {
    // Notes are listed also in a repository that git cannot read.
    if (error instanceof CheckpointError) return [];
    throw error;
  }
}

/** Oldest first. */
function renamesAmong(moves: readonly HeadMove[], isBranch: (name: string) => boolean): Rename[] {
  return moves
    .flatMap(({ action, at }) => {
      const [, from, to] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/.exec(action) ?? [];
      return from && to ? [{ from, to, at, isNameTaken: isBranch(from) }] : [];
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

function parseWalk(output: string): HeadMove[] {
  const moves = [...output.matchAll(/^([0-9a-f]+) \S*@\{(\d+)\} (.*)$/gm)];
  return moves.map(([, to = "", seconds, action = ""], index) => ({
    from: moves[index + 1]?.[1] ?? "0".repeat(to.length),
    to,
    at: Number(seconds) * 1000,
    action,
  }));
}

function parseLogFile(log: string): HeadMove[] {
  return log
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
