import { planUndo, previewPlan, questionFor, undoChanges } from "../../core/actions/restore";
import { count } from "../../core/base/text/words";
import type { Host } from "../host";
import { ask, inform, withProgress } from "../shell/messages";
import { carryOut, dialogLines, PLANNED_AGAIN, report } from "./carry-out";

export async function undo(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const { project } = open;
  let plan = await withProgress("Planning the undo", (signal) =>
    previewPlan(project, () => planUndo(project, undefined, signal), signal),
  );
  for (let isAgain = false; ; isAgain = true) {
    const lines = [...(isAgain ? [PLANNED_AGAIN] : []), ...plan.remarks, "", ...dialogLines(open, plan)];
    if (plan.steps.length === 0) {
      return void inform(["There is nothing to undo.", ...dialogLines(open, { ...plan, unsaved: [] })].join(" "));
    }
    if (!(await ask(questionFor(plan), lines.join("\n"), "Undo"))) return;
    const application = await carryOut(open, "Undoing", plan, (options) => undoChanges(project, undefined, options));
    plan = application.plan;
    if (application.applied)
      return report(host, open, `Returned ${count(plan.steps.length, "file")} to the state before.`, plan);
  }
}
