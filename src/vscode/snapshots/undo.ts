import { changedPaths, listUndoPoints, type Plan, planUndo, undoChanges } from "../../core/actions/restore";
import { describeAge } from "../../core/base/text/time";
import { count } from "../../core/base/text/words";
import { requireRepository } from "../../core/project/project";
import type { Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { inform } from "../shell/messages";
import { stateOf } from "../shell/pick";
import { settle } from "./settle";
import { recoverableIn } from "./target";

export async function undo(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const { project } = open;
  const [point] = await listUndoPoints(requireRepository(project));
  if (!point) return void inform("There is nothing to undo.");
  // The question says what the plan's first remark does, and by title.
  const unsaid = (plan: Plan): Plan => ({ ...plan, remarks: plan.remarks.slice(1) });
  await settle(host, open, {
    question: `${await actOn(open, point.cause ?? "restore")}, made ${describeAge(point.at, project.now())}?`,
    button: "Undo",
    progress: "Undoing",
    planner: async (signal) => unsaid(await planUndo(project, point.id, signal)),
    apply: (options) => undoChanges(project, point.id, options),
    done: (plan) => `Returned ${count(changedPaths(plan).length, "file")} to the state before.`,
    nothing: "The files are already as they were before.",
  });
}

/** "Undo the restore of auth-2", with the title in place of the id. */
async function actOn(open: OpenProject, cause: string): Promise<string> {
  const [, act, id] = /^(.*?\b(?:restore|pause)) of ([^"].*)$/s.exec(cause) ?? [];
  if (act === undefined) return `Undo the ${asLine(cause.replace(/" \(t[0-9a-f]{6}\)/, '"'), 100)}`;
  const checkpoint =
    (await stateOf(open)).checkpoints.find((each) => each.id === id) ??
    (await recoverableIn(open)).find((each) => each.checkpoint.id === id)?.checkpoint;
  return checkpoint ? `Undo the ${act} of "${asLine(checkpoint.title, 60)}"` : `Undo the ${act}`;
}
