import { posix } from "node:path";
import { changedPaths } from "../../core/actions/restore";
import { prepareTakeBack } from "../../core/actions/turns";
import { count } from "../../core/base/text/words";
import type { Host } from "../host";
import { settle } from "../snapshots/settle";
import type { TurnTarget } from "./pick";

export async function takeBack(host: Host, { open, id, file }: TurnTarget, onward: boolean): Promise<void> {
  const paths = file === undefined ? undefined : [file];
  const { name, skipped, nothing, planner, apply } = await prepareTakeBack(open.project, { turn: id, onward, paths });
  const canChoose = skipped.some(({ sharedWith }) => sharedWith !== "commits");
  const hint = canChoose ? " To take back a file that was left out, use Take Back on its own row." : "";
  await settle(host, open, {
    question: file === undefined ? `Take back ${name}?` : `Take back what ${name} did to ${posix.basename(file)}?`,
    button: "Take Back",
    progress: "Taking back",
    planner,
    apply,
    done: (plan) => `Took back ${name} in ${count(changedPaths(plan).length, "file")}.${hint}`,
    nothing: nothing + hint,
  });
}
