import { resolve } from "node:path";
import { listCheckpoints } from "../core/checkpoints/catalog";
import { CheckpointError } from "../core/errors";
import { realPathOf } from "../core/files/paths";
import { lstatOrNull } from "../core/files/read";
import type { Project } from "../core/project";
import { parseChosenPaths } from "../core/restore/chosen-paths";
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
  const mistaken = ids.find((id) => isPathOfWork(project, folder, id));
  if (mistaken !== undefined) {
    const hint = "Put paths after --. To name a checkpoint, give its whole id.";
    throw new CheckpointError("usage", `"${mistaken}" is a path, where a checkpoint is expected.`, hint);
  }
  return { ids, paths: parseChosenPaths(project, folder, afterDashes) };
}

/** Taken as a part of an id, it would turn a restore of one file into a restore of everything. */
function isPathOfWork(project: Project, folder: string, operand: string): boolean {
  if (operand === "" || !lstatOrNull(resolve(folder, operand))) return false;
  const real = realPathOf(resolve(folder, operand));
  return !listCheckpoints(project).some(({ id, absolutePath }) => id === operand || realPathOf(absolutePath) === real);
}
