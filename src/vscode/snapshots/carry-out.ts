import * as vscode from "vscode";
import {
  ACTIONS,
  type Action,
  type Application,
  type ApplyOptions,
  describeConflict,
  describeLeftAlone,
  type Plan,
  pathsFor,
} from "../../core/actions/restore";
import { count, nameSome } from "../../core/base/text/words";
import { requireRepository } from "../../core/project/project";
import { readUnsaved } from "../../core/snapshots/open";
import { restoreUnsaved } from "../editors/unsaved";
import type { Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { inform, showFailure, warn, withProgress } from "../shell/messages";

const HEADINGS: Record<Action, string> = {
  overwrite: "Overwrite",
  create: "Create",
  delete: "Delete",
  restage: "Restage",
};
const NAMED = 8;

export const PLANNED_AGAIN = "Files changed while you were deciding, so this is a new plan.";

/** A plan as the lines of a dialog. */
export function dialogLines({ project }: OpenProject, plan: Plan, overwrite = HEADINGS.overwrite): string[] {
  const line = (heading: string, names: readonly string[]): string[] => {
    const shown = names.map((name) => asLine(name, 80));
    return shown.length > 0 ? [`• ${heading}: ${nameSome(shown, NAMED)}`] : [];
  };
  return [
    ...ACTIONS.flatMap((action) => line({ ...HEADINGS, overwrite }[action], pathsFor(plan, action))),
    ...line(
      "Conflicts",
      plan.conflicts.map(({ path }) => path),
    ),
    ...line(
      "Unsaved text to bring back",
      plan.unsaved.map(({ path, name }) => path ?? name),
    ),
    ...describeLeftAlone(project.settings, plan).map(({ message }) => message),
  ];
}

/** Applies an agreed plan under a progress notification, and puts its unsaved text back into editors. */
export async function carryOut(
  open: OpenProject,
  title: string,
  agreed: Plan,
  apply: (options: ApplyOptions) => Promise<Application>,
): Promise<Application> {
  const unsaved = await readUnsaved(requireRepository(open.project), agreed.unsaved);
  const application = await withProgress(title, (signal, onProgress) => apply({ agreed, signal, onProgress })).finally(
    () => open.refresh(),
  );
  if (application.applied && unsaved.length > 0) {
    await reloadRewritten(open, application.plan);
    await restoreUnsaved(open, unsaved);
  }
  return application;
}

/** An editor that has not yet noticed its rewritten file would, once made dirty, refuse to save over it. */
async function reloadRewritten(open: OpenProject, { steps, unsaved }: Plan): Promise<void> {
  for (const { path } of steps.filter((step) => step.work && unsaved.some((text) => text.path === step.path))) {
    const uri = open.uriOf(path).toString();
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri);
    if (!document || document.isDirty) continue;
    await vscode.window.showTextDocument(document, { preview: false });
    const isActiveAndClean = vscode.window.activeTextEditor?.document === document && !document.isDirty;
    if (isActiveAndClean) await vscode.commands.executeCommand("workbench.action.files.revert");
  }
}

/** One notification: what was done, any conflicts, and the way back. */
export function report(host: Host, open: OpenProject, done: string, plan: Plan): void {
  const { conflicts, steps } = plan;
  const marked = conflicts.filter(({ kind }) => kind === "marked").slice(0, NAMED);
  const buttons = [...(marked.length > 0 ? ["Open Conflicts"] : []), ...(steps.length > 0 ? ["Undo"] : [])];
  const listed = conflicts.slice(0, 3).map((conflict) => `${conflict.path}: ${describeConflict(conflict)}.`);
  const more = conflicts.length > listed.length ? ["The log lists them all."] : [];
  for (const conflict of conflicts) host.log.warn(`Conflict in ${conflict.path}: ${describeConflict(conflict)}`);
  const answer =
    conflicts.length === 0
      ? inform(done, ...buttons)
      : warn([done, `${count(conflicts.length, "conflict")}.`, ...listed, ...more].join(" "), ...buttons);
  const act = async (choice: string | undefined): Promise<void> => {
    if (choice === "Undo") await vscode.commands.executeCommand("checkpoints.undo", { root: open.project.root });
    if (choice !== "Open Conflicts") return;
    for (const { path } of marked) await vscode.window.showTextDocument(open.uriOf(path), { preview: false });
  };
  answer.then(act).catch((error: unknown) => showFailure(host.log, error));
}
