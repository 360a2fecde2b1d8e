import { resolve } from "node:path";
import { CheckpointError } from "../core/errors";
import { realPathOf, toRepoPath } from "../core/files/paths";
import type { Call } from "./command";

export type Operands = {
  readonly ids: readonly string[];
  /** From the root. Absent when none was given, or when one of them is the root itself. */
  readonly paths?: readonly string[];
};

/** Reads `[ID...] [-- PATH...]`. */
export function readOperands({ project, folder, args, afterDashes }: Call<unknown>, mostIds: number): Operands {
  const ids = args.slice(0, args.length - afterDashes.length);
  if (ids.length > mostIds) {
    throw new CheckpointError("usage", `"${ids.at(-1)}" is one checkpoint too many.`, "Put paths after --.");
  }
  // An unset shell variable must not come to mean everything.
  if (afterDashes.includes(""))
    throw new CheckpointError("bad-file", "A path cannot be empty.", "Use . for a whole folder.");
  const paths = afterDashes.map((typed) => {
    const absolute = resolve(folder, typed);
    const path = toRepoPath(project.root, absolute) ?? (realPathOf(absolute) === project.root ? "" : null);
    if (path !== null) return path;
    throw new CheckpointError(
      "bad-file",
      `${typed} is outside the repository's files.`,
      "Name a file or a folder inside it.",
    );
  });
  return { ids, paths: paths.length === 0 || paths.includes("") ? undefined : paths };
}
