import { join } from "node:path";
import { foldersAbove } from "../../base/files/paths";
import { entriesOf } from "../../base/files/read";
import { isListable, lookAtPaths } from "../../snapshots/disk";
import type { Step } from "./model";
import type { GitState } from "./present";

/**
 * A file cannot be written where a folder stays, or below a file or a symlink that stays. Git would make room in the
 * index by dropping other entries, so the same goes there.
 */
export function avoidObstacles(
  root: string,
  present: GitState,
  steps: readonly Step[],
): { steps: Step[]; blocked: string[] } {
  const pathsOf = (has: (step: Step) => unknown): Set<string> => new Set(steps.filter(has).map(({ path }) => path));
  const [deleted, written] = [pathsOf(({ work }) => work === null), pathsOf(({ work }) => work)];
  const look = lookAtPaths(root, []);
  const willBeFile = (path: string): boolean => written.has(path) || (look(path).kind === "file" && !deleted.has(path));
  const staysFilled = (folder: string): boolean =>
    !isListable(join(root, folder)) ||
    entriesOf(join(root, folder)).some((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? staysFilled(path) : !deleted.has(path);
    });
  const blocked = pathsOf(
    ({ path, work, found }) =>
      work && (foldersAbove(path).some(willBeFile) || (found.kind === "folder" && staysFilled(path))),
  );
  const possible = steps.filter(({ path }) => !blocked.has(path));
  const clashing = indexClashes(present, possible);
  return {
    steps: possible.flatMap((step) => {
      if (!clashing.has(step.path)) return [step];
      return step.work === undefined ? [] : [{ ...step, staged: undefined }];
    }),
    blocked: [...blocked],
  };
}

function indexClashes(present: GitState, steps: readonly Step[]): Set<string> {
  const added = steps.filter(({ staged, stagedBefore }) => staged && !stagedBefore).map(({ path }) => path);
  if (added.length === 0) return new Set();
  const after = new Set([...present.index.keys(), ...added]);
  for (const { path, staged } of steps) if (staged === null) after.delete(path);
  const folders = new Set([...after].flatMap(foldersAbove));
  return new Set(added.filter((path) => folders.has(path) || foldersAbove(path).some((folder) => after.has(folder))));
}
