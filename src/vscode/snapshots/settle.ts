import * as vscode from "vscode";
import {
  type Application,
  type ApplyOptions,
  describeConflict,
  describeLeftAlone,
  isEmpty,
  type Plan,
  type Planner,
  previewPlan,
} from "../../core/actions/restore";
import { count } from "../../core/base/text/words";
import type { Host, OpenProject } from "../host";
import { inform, showFailure, warn, withProgress } from "../shell/messages";
import { askAboutPlan } from "./ask-plan";
import { dialogLines, PLANNED_AGAIN } from "./plan-lines";

export type Operation = {
  readonly question: string;
  readonly button: string;
  /** The title of its progress, such as "Undoing". */
  readonly progress: string;
  readonly planner: Planner;
  readonly apply: (options: ApplyOptions) => Promise<Application>;
  readonly done: (plan: Plan) => string;
  readonly nothing: string;
};

const MOST_OPENED = 8;

/** Shows the plan, asks, applies and reports; and asks again when a file has changed meanwhile. Undefined on Cancel. */
export async function settle(host: Host, open: OpenProject, operation: Operation): Promise<Application | undefined> {
  const { question, button, progress, planner } = operation;
  let plan = await withProgress("Planning", (signal) => previewPlan(open.project, planner, signal));
  for (let opening: string[] = []; ; opening = [PLANNED_AGAIN]) {
    const isAgreed =
      isEmpty(plan) || (await askAboutPlan(open, question, dialogLines(plan, opening), [{ button, plan }]));
    if (!isAgreed) return undefined;
    const application = await carryOut(open, progress, plan, operation.apply);
    plan = application.plan;
    if (!application.applied) continue;
    report(host, open, isEmpty(plan) ? operation.nothing : operation.done(plan), plan);
    return application;
  }
}

/** Applies an agreed plan under a progress notification. */
export function carryOut(
  open: OpenProject,
  title: string,
  agreed: Plan,
  apply: Operation["apply"],
): Promise<Application> {
  return withProgress(title, (signal, onProgress) => apply({ agreed, signal, onProgress })).finally(() =>
    open.refresh(),
  );
}

/** One notification: what was done, any conflicts, what was left alone, and the way back. */
export function report(host: Host, open: OpenProject, done: string, plan: Plan): void {
  const { conflicts } = plan;
  const marked = conflicts.filter(({ kind }) => kind === "marked").slice(0, MOST_OPENED);
  const buttons = [...(marked.length > 0 ? ["Open Conflicts"] : []), ...(isEmpty(plan) ? [] : ["Undo"])];
  const listed = conflicts.slice(0, 3).map((conflict) => `${conflict.path}: ${describeConflict(conflict)}.`);
  const more = conflicts.length > listed.length ? ["The log lists them all."] : [];
  const leftAlone = describeLeftAlone(open.project.settings, plan).map(({ message }) => message);
  for (const conflict of conflicts) host.log.warn(`Conflict in ${conflict.path}: ${describeConflict(conflict)}`);
  const answer =
    conflicts.length === 0
      ? inform([done, ...leftAlone].join(" "), ...buttons)
      : warn([done, `${count(conflicts.length, "conflict")}.`, ...listed, ...more, ...leftAlone].join(" "), ...buttons);
  const act = async (choice: string | undefined): Promise<void> => {
    if (choice === "Undo") await vscode.commands.executeCommand("checkpoints.undo", { root: open.project.root });
    if (choice !== "Open Conflicts") return;
    for (const { path } of marked) await vscode.window.showTextDocument(open.uriOf(path), { preview: false });
  };
  answer.then(act).catch((error: unknown) => showFailure(host.log, error));
}
