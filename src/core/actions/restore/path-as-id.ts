import { resolve } from "node:path";
import { CheckpointError } from "../../base/errors";
import { isAtOrBelow, realPathOf, toRepoPath } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import type { Project } from "../../project/project";
import { isWholeName } from "../../select/by-name";
import type { Selected } from "../../select/select";

/** A file's name is often a part of an id, which would turn a restore of that file into a restore of everything. */
export function refusePathAsId(
  project: Project,
  folder: string,
  query: string,
  { checkpoint, status }: Selected,
): void {
  const absolute = resolve(folder, query);
  const isTheNote = realPathOf(absolute) === realPathOf(checkpoint.absolutePath) || query === checkpoint.path;
  if (isTheNote || isWholeName(checkpoint, query)) return;
  const path = toRepoPath(project.root, absolute);
  const named = [...checkpoint.basis.files, ...(status?.entries ?? [])];
  const isKnown = path !== null && named.some((file) => isAtOrBelow(file.path, new Set([path])));
  if (!isKnown && !lstatOrNull(absolute)) return;
  throw new CheckpointError(
    "usage",
    `"${query}" is a path, where a checkpoint is expected.`,
    `Give it as a path (on the command line, after --), or name the checkpoint in full: ${checkpoint.id}`,
  );
}
