import { CheckpointError } from "../../base/errors";
import { nameSome } from "../../base/text/words";
import { isOurs } from "../../checkpoints/catalog";
import type { Project } from "../../project/project";
import { listForks } from "../forks/find";
import { holdingsOf } from "../forks/holdings";
import type { Fork } from "../forks/marker";
import { removeFork } from "../forks/remove";
import type { Kept } from "./removal";

/** Tells the forks that hold nothing of their own from those that must stay. `forGood`: no trash will hold their notes. */
export async function sortForks(
  project: Project,
  { forGood = false } = {},
): Promise<{ removable: Fork[]; kept: Kept[] }> {
  const removable: Fork[] = [];
  const kept: Kept[] = [];
  for (const fork of listForks(project)) {
    const because = await whyItStays(project, fork, forGood).catch(asReason);
    if (because === null) removable.push(fork);
    else kept.push(keptFork(fork, because));
  }
  return { removable, kept };
}

/** Each is looked at once more, and one that refuses does not keep the others. Returns those that stayed. */
export async function removeForks(project: Project, forks: readonly Fork[]): Promise<Kept[]> {
  const kept: Kept[] = [];
  for (const fork of forks) {
    await removeFork(project, fork).catch((error: unknown) => kept.push(keptFork(fork, asReason(error))));
  }
  return kept;
}

async function whyItStays(project: Project, fork: Fork, forGood: boolean): Promise<string | null> {
  if (fork.root === project.root) return "you are working in it";
  const { work, ignored, checkpoints } = await holdingsOf(project, fork);
  if (work.length > 0) return `it holds ${nameSome(work)}`;
  const foreign = checkpoints.flatMap((checkpoint) => (forGood && !isOurs(checkpoint) ? [checkpoint.path] : []));
  if (foreign.length > 0) return `it holds notes by another tool or by hand (${nameSome(foreign)})`;
  return ignored.length > 0 ? `it holds ignored files (${nameSome(ignored)})` : null;
}

function keptFork({ branch }: Fork, because: string): Kept {
  return { name: `the fork ${branch}`, because };
}

function asReason(error: unknown): string {
  if (error instanceof CheckpointError) return error.message.replace(/\.$/, "");
  throw error;
}
