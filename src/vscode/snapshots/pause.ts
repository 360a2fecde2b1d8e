import * as vscode from "vscode";
import { changedPaths, describeConflict, isEmpty, pauseWork, planPause, previewPlan } from "../../core/actions/restore";
import { count } from "../../core/base/text/words";
import { closeSavedTabs } from "../editors/tabs";
import type { Host } from "../host";
import { askForCheckpoint } from "../saving/prompts";
import { handBackTyped } from "../saving/report";
import { asLine } from "../shell/inert";
import { inform, showFailure, showNotices, withProgress } from "../shell/messages";
import { askAboutPlan } from "./ask-plan";
import { leftAloneLine, listLine, MOST_LINES } from "./plan-lines";

export async function pause(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const { project } = open;
  // Asked before the title, so that neither a refusal nor a change of mind costs what was typed.
  const preview = await withProgress("Planning the pause", (signal) =>
    previewPlan(project, () => planPause(project, signal), signal),
  );
  if (!isEmpty(preview)) {
    const paths = changedPaths(preview);
    const lines = [
      ...listLine("Saves, then puts aside", paths),
      ...leftAloneLine(preview),
      "The editors close. Resume brings everything back.",
      ...preview.remarks,
    ].slice(0, MOST_LINES);
    const question = `Pause your work on ${count(paths.length, "file")}?`;
    if (!(await askAboutPlan(open, question, lines, [{ button: "Pause", plan: preview }]))) return;
  }
  const answers = await askForCheckpoint(open, "pause");
  if (!answers) return;

  const editors = await host.captureEditors(project);
  const { checkpoint, notices, plan } = await withProgress("Pausing", (signal, onProgress) =>
    pauseWork(project, { ...answers, editors }, { signal, onProgress }),
  )
    .catch(handBackTyped)
    .finally(() => open.refresh());
  await closeSavedTabs(project, () => true);
  const remarks = [
    ...plan.remarks,
    ...plan.conflicts.map((conflict) => `${conflict.path}: ${describeConflict(conflict)}.`),
  ];
  // The plan has already named what is left out.
  const isNews = ({ code }: { code: string }): boolean =>
    code !== "private-by-default" && (isEmpty(preview) || !code.startsWith("left-out"));
  showNotices([...notices.filter(isNews), ...remarks.map((message) => ({ code: "not-cleared", message }))]);
  inform(
    `Paused "${asLine(checkpoint.title, 80)}" and put ${count(changedPaths(plan).length, "file")} aside.`,
    "Resume",
  )
    .then(
      (choice) =>
        choice && vscode.commands.executeCommand("checkpoints.resume", { root: project.root, path: checkpoint.path }),
    )
    .catch((error: unknown) => showFailure(host.log, error));
}
