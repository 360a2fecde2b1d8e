import { randomBytes } from "node:crypto";
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CheckpointError, throwIfCancelled, writeFailure } from "../base/errors";
import { filesIn, lstatOrNull } from "../base/files/read";
import { makeFolder } from "../base/files/write";
import { hasEnded } from "../base/processes";
import { MINUTE } from "../base/text/time";
import type { Repository } from "./repository";

/** The lock of whatever changes working files. */
export const WORKING_TREE_LOCK = "tree";

const HEARTBEAT = 2000;
/** For an owner whose process cannot be asked: on another machine, or with an id that has been reused. */
const SILENT_FOR = 30_000;
const LONGEST_WAIT = 5 * MINUTE;
const HOST = Buffer.from(hostname()).toString("hex").slice(0, 64);

/** Where this worktree keeps locks and files in passing. Git removes it with the worktree. */
export function stateFolderOf(repo: Repository): string {
  return join(repo.gitDir, "checkpoints");
}

/**
 * Runs one at a time for each name in a worktree. Each contender writes a claim of its own and goes ahead only if it
 * then sees no other, so nobody ever takes over a file that somebody else might also be taking over.
 */
export async function withLock<T>(
  repo: Repository,
  name: string,
  run: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const claim = join(stateFolderOf(repo), `${name}.${process.pid}.${HOST}.${randomBytes(6).toString("hex")}.lock`);
  try {
    await makeFolder(stateFolderOf(repo));
    await waitFor(() => tryClaim(repo, name, claim), signal);
  } catch (error) {
    throw writeFailure(error, "to the .git folder");
  }
  const heartbeat = setInterval(() => touch(claim), HEARTBEAT).unref();
  try {
    return await run();
  } finally {
    clearInterval(heartbeat);
    rmSync(claim, { force: true });
  }
}

/** Waits until no restore, undo or pause is changing this worktree's files. Writes nothing. */
export function waitForWorkingTree(repo: Repository, signal?: AbortSignal): Promise<void> {
  return waitFor(() => !isLocked(repo, WORKING_TREE_LOCK), signal);
}

export function isLocked(repo: Repository, name: string): boolean {
  return claimsOn(repo, name).some(isAlive);
}

async function waitFor(succeeds: () => boolean, signal: AbortSignal | undefined): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT;
  for (;;) {
    throwIfCancelled(signal);
    if (succeeds()) return;
    if (performance.now() > deadline) {
      throw new CheckpointError("busy", "Another operation is still running in this worktree.", "Let it finish first.");
    }
    await sleep(20 + Math.random() * 130);
  }
}

function tryClaim(repo: Repository, name: string, claim: string): boolean {
  if (isLocked(repo, name)) return false;
  writeFileSync(claim, "");
  const others = claimsOn(repo, name).filter((other) => other !== claim);
  const isAlone = !others.some(isAlive);
  for (const file of isAlone ? others : [claim]) rmSync(file, { force: true });
  return isAlone;
}

function claimsOn(repo: Repository, name: string): string[] {
  return filesIn(stateFolderOf(repo)).filter((file) => basename(file).startsWith(`${name}.`) && file.endsWith(".lock"));
}

function isAlive(claim: string): boolean {
  const [, pid, host] = basename(claim).split(".");
  if (Date.now() - (lstatOrNull(claim)?.mtimeMs ?? 0) > SILENT_FOR) return false;
  return host !== HOST || !hasEnded(Number(pid));
}

function touch(claim: string): void {
  try {
    utimesSync(claim, new Date(), new Date());
  } catch {
    // The worktree, and the claim with it, may just have been removed.
  }
}
