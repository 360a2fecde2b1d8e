import { posix } from "node:path";
import type { Scratch } from "../../snapshots/content";
import { readSnapshot } from "../../snapshots/open";
import { ignoredThen } from "../../snapshots/saved-tree";
import { listUndoPoints } from "./safety";

/**
 * The paths that were ignored until one of our own operations, made after `since`, changed the rules. The user never
 * chose to make those files work, so a snapshot from before that has no say on them.
 */
export async function exposedSince(scratch: Scratch, since: number, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const exposed: string[][] = [];
  for (const point of await listUndoPoints(scratch.repo)) {
    const snapshot = point.at >= since ? await readSnapshot(scratch.repo, point).catch(() => null) : null;
    const changedRules = snapshot?.manifest.files.some(({ path }) => posix.basename(path) === ".gitignore");
    if (snapshot && changedRules) exposed.push([...(await ignoredThen(scratch, snapshot.manifest, paths))]);
  }
  return exposed.flat();
}
