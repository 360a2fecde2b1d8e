import { rmSync } from "node:fs";
import { withLock } from "../git/lock";
import type { Repository } from "../git/repository";
import { dropOrphanedTurnRefs, endedHolder, keepBlobs } from "./keep";
import { isPastLimits, listRecords } from "./records";
import { TURNS_LOCK } from "./taken-back";

/** Each turn that ends does this too. It is for a worktree in which no agent works any more. */
export async function expireTurns(repo: Repository, now: number): Promise<void> {
  if (listRecords(repo).some((record, newer) => isPastLimits(record, newer, now))) {
    await withLock(repo, TURNS_LOCK, () => keepBlobs(repo, removePastRecords(repo, now, 0), now));
  }
  await dropOrphanedTurnRefs(repo);
}

/** Leaves room for `coming` more. Gives the holders that now hold nothing. */
export function removePastRecords(repo: Repository, now: number, coming: number): Map<string, string[]> {
  const past = listRecords(repo).filter((record, newer) => isPastLimits(record, newer + coming, now));
  for (const { path } of past) rmSync(path, { force: true });
  return new Map(past.map(({ id }) => [endedHolder(id), []]));
}
