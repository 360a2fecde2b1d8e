import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository";

const TAIL_BYTES = 256 * 1024;

/** One move of this worktree's HEAD. `action` is git's own text, such as `commit: fix login` or `pull: Fast-forward`. */
export type HeadMove = { readonly from: string; readonly to: string; readonly at: number; readonly action: string };

/** The recent moves, newest first, read without starting git. Empty where the repository keeps no reflog file. */
export function readHeadMoves(repo: Repository): HeadMove[] {
  return readTail(join(repo.gitDir, "logs", "HEAD"))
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
