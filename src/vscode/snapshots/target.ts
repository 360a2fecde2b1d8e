import { CheckpointError } from "../../core/base/errors";
import { listRecoverable, type Recoverable } from "../../core/checkpoints/recoverable";
import { judgeOne } from "../../core/freshness/check";
import type { Host, OpenProject, PickOptions, Target } from "../host";
import { stateOf, textField } from "../shell/pick";

export const WITH_SNAPSHOT: Omit<PickOptions, "title"> = {
  purpose: "change-files",
  only: ({ note }) => note.state?.snapshot !== undefined,
  whenNone: "No checkpoint has a snapshot yet. Every save takes one, unless snapshots are turned off.",
};

/** Like `host.pickCheckpoint`, where the argument may also be a row of the Trash. */
export async function pickTarget(host: Host, argument: unknown, options: PickOptions): Promise<Target | undefined> {
  if (refNamedBy(argument) === undefined) return host.pickCheckpoint(argument, options);
  const open = await host.pickProject(argument);
  const item = open && (await recoverableNamedBy(open, argument));
  return open && item && { open, checkpoint: await judgeOne(open.project, item.checkpoint) };
}

export async function recoverableIn(open: OpenProject): Promise<Recoverable[]> {
  return listRecoverable(open.project, (await stateOf(open)).checkpoints);
}

/** Looks the row up again, since an argument may be old, or not ours. Undefined when the argument is no such row. */
export async function recoverableNamedBy(open: OpenProject, argument: unknown): Promise<Recoverable | undefined> {
  const name = refNamedBy(argument);
  if (name === undefined) return undefined;
  const item = (await recoverableIn(open)).find(({ ref }) => ref.name === name);
  if (item) return item;
  throw noLongerRecoverable();
}

export function noLongerRecoverable(): CheckpointError {
  return new CheckpointError(
    "not-found",
    "That checkpoint is no longer in the Trash.",
    "It has been put back, or has expired.",
  );
}

export function refNamedBy(argument: unknown): string | undefined {
  const field = (value: unknown, name: string): unknown => Reflect.get(Object(value), name);
  return textField(field(field(argument, "recoverable"), "ref"), "name");
}
