import { parseChosenPaths } from "../core/actions/restore";
import { CheckpointError } from "../core/base/errors";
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
  return { ids, paths: parseChosenPaths(project, folder, afterDashes) };
}
