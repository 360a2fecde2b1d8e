import { resolve } from "node:path";
import { CheckpointError } from "../../base/errors";
import { foldersAbove, realPathOf, toRepoPath } from "../../base/files/paths";
import { nameSome } from "../../base/text/words";
import type { Project } from "../../project/project";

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

/** A mistyped path would otherwise select nothing, and look like success. */
export function refuseUnknownPaths(chosen: readonly string[], known: Iterable<string>): void {
  const unmatched = new Set(chosen);
  for (const path of known) for (const place of [path, ...foldersAbove(path)]) unmatched.delete(place);
  if (unmatched.size === 0) return;
  throw new CheckpointError(
    "no-such-path",
    `Neither the snapshot nor git knows ${nameSome([...unmatched])}.`,
    "Run checkpoint diff --stat to see which files differ.",
  );
}
