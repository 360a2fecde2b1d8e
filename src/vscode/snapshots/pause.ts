import * as vscode from "vscode";
import { describeConflict, pauseWork, planPause, previewPlan } from "../../core/actions/restore";
import { openTask } from "../../core/actions/save";
import { count } from "../../core/base/text/words";
import { closeEditors } from "../editors/unsaved";
import type { Host } from "../host";
import { askForCheckpoint } from "../saving/prompts";
import { handBackTyped } from "../saving/report";
import { asLine } from "../shell/inert";
import { ask, inform, showFailure, showNotices, withProgress } from "../shell/messages";
import { stateOf } from "../shell/pick";
import { dialogLines } from "./carry-out";

export async function pause(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const { project } = open;
  // Asked before the title, so that neither a refusal nor a change of mind costs what was typed.
  const preview = await withProgress("Planning the pause", (signal) =>
    previewPlan(project, () => planPause(project, signal), signal),
  );
  if (preview.steps.length > 0) {
    const detail = [
      "Your work is saved first, and the editors close. Resuming the checkpoint brings everything back.",
      dialogLines(open, preview, "Return to HEAD").join("\n"),
    ];
    if (!(await ask(`Save, then clear ${count(preview.steps.length, "file")}?`, detail.join("\n\n"), "Pause"))) return;
  }
  const { checkpoints, status } = await stateOf(open);
  const answers = await askForCheckpoint(openTask(project, checkpoints, status?.branch ?? null), checkpoints);
  if (!answers) return;

  const editors = await host.captureEditors(project);
  const { checkpoint, notices, plan, stored } = await withProgress("Pausing", (signal, onProgress) =>
    pauseWork(project, { ...answers, editors }, { signal, onProgress }),
  )
    .catch(handBackTyped)
    .finally(() => open.refresh());
  await closeEditors(open, stored);
  const remarks = [
    ...plan.remarks,
    ...plan.conflicts.map((conflict) => `${conflict.path}: ${describeConflict(conflict)}.`),
  ];
  // The plan has already named what is left out.
  const isNews = ({ code }: { code: string }): boolean =>
    code !== "private-by-default" && (preview.steps.length === 0 || !code.startsWith("left-out"));
  showNotices([...notices.filter(isNews), ...remarks.map((message) => ({ code: "not-cleared", message }))]);
  inform(`Paused "${asLine(checkpoint.title, 80)}" and cleared ${count(plan.steps.length, "file")}.`, "Resume")
    .then(
      (choice) =>
        choice && vscode.commands.executeCommand("checkpoints.resume", { root: project.root, path: checkpoint.path }),
    )
    .catch((error: unknown) => showFailure(host.log, error));
}
