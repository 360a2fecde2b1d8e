import * as vscode from "vscode";
import { setAutoSave } from "../../core/actions/automatic";
import {
  applyCleanup,
  countCleanup,
  describeCleaned,
  describeCleanup,
  describeRemoval,
  describeRemoved,
  isNothingStored,
  planCleanup,
  planRemoval,
  type RemovalPlan,
  removeEverything,
} from "../../core/actions/doctor";
import {
  applyPrune,
  DEFAULT_KEEP,
  describePruned,
  describePrunePlan,
  howToPruneOthers,
  planPrune,
} from "../../core/actions/trash";
import { count } from "../../core/base/text/words";
import { type Project, requireRepository } from "../../core/project/project";
import { SETTINGS_FILE } from "../../core/project/settings";
import type { OpenProject } from "../host";
import { flash, inform } from "../shell/messages";
import { askAbout, DIALOG_ROWS } from "./dialogs";

export async function prune(open: OpenProject): Promise<void> {
  requireRepository(open.project);
  const answer = await vscode.window.showInputBox({
    title: "Prune Old Checkpoints",
    prompt: "How many of each branch's newest checkpoints should stay?",
    value: String(DEFAULT_KEEP),
    validateInput: (text) => (/^\s*0*[1-9]\d{0,8}\s*$/.test(text) ? null : "Give a whole number, 1 or more."),
  });
  if (answer === undefined) return;
  const plan = planPrune(open.project, { keep: Number(answer) });
  const described = [describePrunePlan(open.project, plan, DIALOG_ROWS), howToPruneOthers(plan)]
    .filter(Boolean)
    .join("\n");
  if (plan.remove.length === 0) return void inform(described);
  if (!(await askAbout(`Remove ${count(plan.remove.length, "checkpoint")}?`, described, "Prune"))) return;
  const removed = await applyPrune(open.project, plan);
  await open.refresh();
  flash(describePruned(open.project, removed));
}

export async function cleanUp(open: OpenProject): Promise<void> {
  const { checkpoints, status } = await open.refresh();
  const { project } = open;
  const plan = await planCleanup(project, { all: checkpoints, status });
  const [plain, withLost] = ["Clean Up", `Also Trash ${count(plan.lost.length, "Lost Checkpoint")}`];
  const hasPlain = countCleanup(plan, {}) > 0;
  if (!hasPlain && plan.lost.length === 0) return void inform(describeCleanup(project, plan, {}, DIALOG_ROWS));
  const buttons = hasPlain && plan.lost.length > 0 ? [plain, withLost] : [plain];
  const choice = await askAbout(
    "Clean up?",
    describeCleanup(project, plan, { withLost: !hasPlain }, DIALOG_ROWS),
    ...buttons,
  );
  if (!choice) return;
  const choices = { withLost: !hasPlain || choice === withLost };
  const stayed = await applyCleanup(project, plan, choices);
  await open.refresh();
  (stayed.length > 0 ? inform : flash)(describeCleaned(plan, choices, stayed));
}

/** False when the user backs out. */
export async function removeAllStored(open: OpenProject): Promise<boolean> {
  const { project } = open;
  const plan = await agreeOnRemoval(project, await planRemoval(project));
  if (!plan) return false;
  if (isNothingStored(plan)) {
    void inform(describeRemoval(project, plan, DIALOG_ROWS));
    return true;
  }
  const kept = await removeEverything(project, plan);
  await open.refresh();
  void inform(describeRemoved(kept));
  return true;
}

/** Losing paused work takes a choice of its own, and then a second look at the plan. */
async function agreeOnRemoval(project: Project, plan: RemovalPlan): Promise<RemovalPlan | null> {
  const [remove, withPaused] = ["Remove Everything", "Include Paused Work"];
  const sparesPaused = plan.paused.length > 0 && !plan.withPaused;
  const buttons = [...(isNothingStored(plan) ? [] : [remove]), ...(sparesPaused ? [withPaused] : [])];
  if (buttons.length === 0) return plan;
  const described = describeRemoval(project, plan, DIALOG_ROWS);
  const choice = await askAbout("Remove everything that Checkpoint stored here?", described, ...buttons);
  if (choice === withPaused) return agreeOnRemoval(project, await planRemoval(project, { withPaused: true }));
  return choice ? plan : null;
}

export async function switchAutoSave(open: OpenProject, value: "on" | "off"): Promise<void> {
  requireRepository(open.project);
  await setAutoSave(open.project, value);
  await open.refresh();
  void inform(`Automatic saves are ${value} for this repository, as set in ${SETTINGS_FILE}.`);
}
