import * as vscode from "vscode";
import { setAutoSave } from "../../core/actions/automatic";
import {
  applyCleanup,
  type CleanupPlan,
  countAll,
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
  describePrunePlan,
  howToPruneOthers,
  planPrune,
  quoteSoleCopy,
} from "../../core/actions/trash";
import { count } from "../../core/base/text/words";
import { type Project, requireRepository } from "../../core/project/project";
import { SETTINGS_FILE } from "../../core/project/settings";
import type { OpenProject } from "../host";
import { flash, inform } from "../shell/messages";
import { askAbout, nameTitles } from "./dialogs";

export async function prune(open: OpenProject): Promise<void> {
  requireRepository(open.project);
  const answer = await vscode.window.showInputBox({
    title: "Prune Old Checkpoints",
    prompt: "How many of each branch's newest checkpoints should stay?",
    value: String(DEFAULT_KEEP),
    validateInput: (text) => (/^\s*0*[1-9]\d{0,8}\s*$/.test(text) ? null : "Give a whole number, 1 or more."),
  });
  if (answer === undefined) return;
  const { project } = open;
  const plan = await planPrune(project, { keep: Number(answer) });
  const whole = [describePrunePlan(project, plan), howToPruneOthers(plan)].filter(Boolean).join("\n");
  if (plan.remove.length === 0) return void inform(whole);
  const [sole, ...more] = plan.soleCopies;
  const lines = [
    `Removes ${nameTitles(plan.remove)}, and keeps the newest ${plan.keep} of each branch.`,
    sole !== undefined &&
      `An unfinished task loses its only copy of ${quoteSoleCopy(sole)}${more.length > 0 ? ` and ${more.length} more` : ""}.`,
    `You can put them back from Trash for ${count(project.settings.recoverableDays, "day")}.`,
  ];
  const question = `Remove ${count(plan.remove.length, "checkpoint")}?`;
  if (!(await askAbout({ question, lines, whole, buttons: ["Prune"] }))) return;
  const removed = await applyPrune(project, plan);
  await open.refresh();
  flash(`Moved ${count(removed.length, "checkpoint")} to Trash`);
}

export async function cleanUp(open: OpenProject): Promise<void> {
  const { checkpoints, status } = await open.refresh();
  const { project } = open;
  const plan = await planCleanup(project, { all: checkpoints, status });
  const [plain, withLost] = ["Clean Up", `Also Trash ${count(plan.lost.length, "Lost Checkpoint")}`];
  const hasPlain = countCleanup(plan, {}) > 0;
  if (!hasPlain && plan.lost.length === 0) return void inform(describeCleanup(project, plan, {}));
  const choice = await askAbout({
    question: "Clean up?",
    lines: cleanupLines(plan, !hasPlain),
    whole: describeCleanup(project, plan, { withLost: !hasPlain }),
    buttons: hasPlain && plan.lost.length > 0 ? [plain, withLost] : [plain],
  });
  if (!choice) return;
  const choices = { withLost: !hasPlain || choice === withLost };
  const stayed = await applyCleanup(project, plan, choices);
  await open.refresh();
  (stayed.length > 0 ? inform : flash)(describeCleaned(plan, choices, stayed));
}

function cleanupLines(plan: CleanupPlan, withLost: boolean): (string | false)[] {
  const { temporary, expired, damaged, incomplete, overdue, forks, lost } = plan;
  const dropped = countAll([
    [temporary.length, "temporary file"],
    [expired.length, "expired snapshot"],
    [damaged.length, "unreadable snapshot"],
  ]);
  const ofLost = `${nameTitles(lost.map(({ checkpoint }) => checkpoint))}, whose ${lost.length === 1 ? "note is" : "notes are"} gone`;
  return [
    dropped !== "" && `Deletes ${dropped} for good.`,
    incomplete.length > 0 && `Repairs ${count(incomplete.length, "damaged snapshot")}.`,
    overdue.length > 0 && `Moves ${count(overdue.length, "old automatic checkpoint")} to Trash.`,
    forks.length > 0 && `Removes ${count(forks.length, "fork")} with no work.`,
    lost.length > 0 && (withLost ? `Moves ${ofLost}, to Trash.` : `Keeps ${ofLost}.`),
  ];
}

/** False when the user backs out. */
export async function removeAllStored(open: OpenProject): Promise<boolean> {
  const { project } = open;
  const plan = await agreeOnRemoval(project, await planRemoval(project));
  if (!plan) return false;
  if (isNothingStored(plan)) {
    void inform(describeRemoval(project, plan));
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
  const stored = countAll([
    [plan.worktrees.flatMap(({ notes }) => notes).length, "checkpoint"],
    [plan.refs.length, "snapshot"],
    [plan.forks.length, "fork"],
  ]);
  const lines = [
    `Removes ${stored || "what it stored"}, in every worktree. This cannot be undone.`,
    plan.paused.length > 0 &&
      `${sparesPaused ? "Keeps" : "Removes the only copy of"} the paused work of ${nameTitles(plan.paused)}.`,
    "Finished tasks, their memories, turns and the settings file go too.",
    plan.setup !== null && "Takes Checkpoint out of the coding agents' set-up.",
    "Your working files stay as they are.",
  ];
  const question = "Remove everything that Checkpoint stored here?";
  const choice = await askAbout({ question, lines, whole: describeRemoval(project, plan), buttons });
  if (choice === withPaused) return agreeOnRemoval(project, await planRemoval(project, { withPaused: true }));
  return choice ? plan : null;
}

export async function switchAutoSave(open: OpenProject, value: "on" | "off"): Promise<void> {
  requireRepository(open.project);
  await setAutoSave(open.project, value);
  await open.refresh();
  void inform(`Automatic saves are ${value} for this repository, as set in ${SETTINGS_FILE}.`);
}
