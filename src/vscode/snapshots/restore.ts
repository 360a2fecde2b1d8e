import * as vscode from "vscode";
import {
  actionOf,
  changedPaths,
  isEmpty,
  type RestoreChoice,
  type RestoreMode,
  restoreCheckpoint,
  restoreChoices,
} from "../../core/actions/restore";
import { count } from "../../core/base/text/words";
import type { Host, Target } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { inform, withProgress } from "../shell/messages";
import { textField } from "../shell/pick";
import { askAboutPlan } from "./ask-plan";
import { countChanges, dialogLines, MOST_LINES, PLANNED_AGAIN } from "./plan-lines";
import { carryOut, report } from "./settle";
import { pickTarget, WITH_SNAPSHOT } from "./target";

const WAYS: Record<RestoreMode, { readonly button: string; readonly meaning: string }> = {
  replace: { button: "Replace My Edits", meaning: "the saved edits, instead of your present ones" },
  "keep-edits": { button: "Keep My Edits", meaning: "the saved edits, merged with your present ones" },
  exact: { button: "Exactly as Saved", meaning: "the saved files, whatever was committed since" },
};

type Options = {
  /** Paused work is being resumed, so no way that discards later work is offered. */
  readonly keepEdits?: boolean;
  readonly paths?: readonly string[];
};

export async function restore(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Restore Snapshot", ...WITH_SNAPSHOT });
  if (target) await restoreSnapshot(host, target, {});
}

export async function restoreFiles(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Restore Chosen Files", ...WITH_SNAPSHOT });
  if (!target) return;
  const file = textField(argument, "file");
  const paths = file === undefined ? await pickFiles(target) : [file];
  if (paths && paths.length > 0) await restoreSnapshot(host, target, { paths });
}

/** Shows the plan, asks and restores. False only when the user says no. */
export async function restoreSnapshot(host: Host, target: Target, { keepEdits, paths }: Options): Promise<boolean> {
  const { open, checkpoint } = target;
  const title = asLine(checkpoint.title, 80);
  for (let isAgain = false; ; isAgain = true) {
    const choices = await choicesFor(target, keepEdits ? ["keep-edits"] : waysFor(target), paths);
    const useful = choices.filter(({ plan }) => !isEmpty(plan) || plan.conflicts.length > 0);
    const choice = useful.length === 0 ? choices[0] : await choose(target, useful, choices.length > 1, isAgain);
    if (!choice) return false;
    const { applied, plan } = await carryOut(open, `Restoring "${title}"`, choice.plan, (options) =>
      restoreCheckpoint(open.project, checkpoint, { mode: choice.mode, paths }, options),
    );
    if (!applied) continue;
    const restored = changedPaths(plan).length;
    if (useful.length > 0) report(host, open, `Restored ${count(restored, "file")} from "${title}".`, plan);
    else if (!keepEdits) report(host, open, `Nothing to restore from "${title}".`, plan);
    return true;
  }
}

/** The first gets the prominent button. */
function waysFor({ checkpoint }: Target): RestoreMode[] {
  return checkpoint.paused ? ["keep-edits", "replace", "exact"] : ["replace", "keep-edits", "exact"];
}

function choicesFor(
  { open, checkpoint }: Target,
  modes: readonly RestoreMode[],
  paths?: readonly string[],
): Promise<RestoreChoice[]> {
  return withProgress("Planning the restore", (signal) =>
    restoreChoices(open.project, checkpoint, { modes, paths }, signal),
  );
}

async function choose(
  { open, checkpoint }: Target,
  choices: readonly RestoreChoice[],
  waysDiffer: boolean,
  isAgain: boolean,
): Promise<RestoreChoice | undefined> {
  const title = asLine(checkpoint.title, 80);
  const question = checkpoint.paused ? `Bring back the paused work of "${title}"?` : `Restore "${title}"?`;
  const opening = isAgain ? [PLANNED_AGAIN] : [];
  const [only] = choices;
  if (only && choices.length === 1) {
    const lines = dialogLines(only.plan, waysDiffer ? [...opening, `This gives ${WAYS[only.mode].meaning}.`] : opening);
    return askAboutPlan(open, question, lines, [{ ...only, button: "Restore" }]);
  }
  const offers = choices.map((choice) => ({ ...choice, button: WAYS[choice.mode].button }));
  const ways = offers.map(({ button, mode, plan }) => {
    const reverts = mode === "exact" ? ", and so reverts later commits" : "";
    const conflicts = plan.conflicts.length > 0 ? `, with ${count(plan.conflicts.length, "conflict")}` : "";
    return `${button} ${countChanges(plan)}${reverts}${conflicts}.`;
  });
  const shared = only?.plan.remarks.filter((remark) => choices.every(({ plan }) => plan.remarks.includes(remark)));
  return askAboutPlan(open, question, [...opening, ...ways, ...(shared ?? [])].slice(0, MOST_LINES), offers);
}

async function pickFiles(target: Target): Promise<string[] | undefined> {
  const descriptions = new Map<string, string>();
  for (const { plan } of (await choicesFor(target, waysFor(target))).toReversed()) {
    for (const { path } of plan.texts) if (path !== null) descriptions.set(path, "unsaved text");
    for (const step of plan.steps) descriptions.set(step.path, DESCRIPTIONS[actionOf(step)]);
  }
  if (descriptions.size === 0)
    return void inform(`The files are as they were in "${asLine(target.checkpoint.title, 80)}".`);
  const items = [...descriptions]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([path, what]) => ({ label: asLabel(path), description: what, path }));
  const options = {
    title: "Restore Chosen Files",
    placeHolder: "Choose the files to restore",
    canPickMany: true,
  } as const;
  return (await vscode.window.showQuickPick(items, options))?.map(({ path }) => path);
}

const DESCRIPTIONS = {
  overwrite: "changed since",
  create: "missing now",
  delete: "added since",
  restage: "staged differently",
};
