import { resolve } from "node:path";
import { CheckpointError } from "../errors";
import { realPathOf, toRepoPath } from "../files/paths";
import type { Project } from "../project";

/** Files or folders as typed in `folder`, as paths from the root. Undefined means everything. */
export function parseChosenPaths(project: Project, folder: string, given: readonly string[]): string[] | undefined {
  // An unset shell variable must not come to mean everything.
  if (given.includes("")) throw new CheckpointError("bad-file", "A path cannot be empty.", "Use . for a whole folder.");
  const paths = given.map((typed) => {
    const absolute = resolve(folder, typed);
    const path = toRepoPath(project.root, absolute) ?? (realPathOf(absolute) === project.root ? "" : null);
    if (path !== null) return path;
    throw new CheckpointError(
      "bad-file",
      `${typed} is outside the repository's files.`,
      "Name a file or a folder inside it.",
    );
  });
  return paths.length === 0 || paths.includes("") ? undefined : paths;
}
