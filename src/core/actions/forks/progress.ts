import { count } from "../../base/text/words";
import { listCheckpoints } from "../../checkpoints/catalog";
import { type Check, judgeChecks } from "../../checkpoints/checks";
import { readStatus } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { latestOn } from "../../select/rule";
import { countLines } from "../compare/patch";
import { compareFork } from "./changes";
import { openFork } from "./find";
import type { Fork } from "./marker";

/** How far a fork has come since it was made. The checks are its latest checkpoint's, judged against its own code. */
export type ForkProgress = {
  readonly files: number;
  readonly added: number;
  readonly removed: number;
  readonly checks: readonly Check[];
};

/** Null for a fork that is still being made. */
export async function progressOf(project: Project, fork: Fork): Promise<ForkProgress | null> {
  if (fork.isUnfinished) return null;
  const comparison = await compareFork(project, fork);
  const files = comparison.differences.length;
  const counts = files > 0 ? [...(await countLines(requireRepository(project), comparison)).values()] : [];
  const sum = (side: "added" | "removed"): number => counts.reduce((total, file) => total + (file[side] ?? 0), 0);
  const checks = fork.isGone ? [] : await checksOf(openFork(project, fork));
  return { files, added: sum("added"), removed: sum("removed"), checks };
}

async function checksOf(fork: Project): Promise<Check[]> {
  const status = await readStatus(requireRepository(fork));
  const latest = latestOn(listCheckpoints(fork), status.branch);
  return latest ? (await judgeChecks(fork, [latest], status))(latest) : [];
}

/** "3 files +40 -2" */
export function describeProgress({ files, added, removed }: ForkProgress): string {
  return files === 0 ? "no changes" : `${count(files, "file")} +${added} -${removed}`;
}
