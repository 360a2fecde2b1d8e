import * as vscode from "vscode";
import {
  openTask,
  refuseUnlessUpdatable,
  type SaveRequest,
  type SaveResult,
  saveCheckpoint,
  updateCheckpoint,
} from "../../core/actions/save";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { scaffoldSnippet } from "../../core/notes/write/prompts";
import type { Host, OpenProject, PickOptions } from "../host";
import { requireTrust, saveOpenNote } from "../shell/editing";
import { refreshed, stateOf } from "../shell/pick";
import { uriOfFile } from "../shell/uris";
import { canUpdate } from "../shell/verdicts";
import { askForCheckpoint, askForUpdate } from "./prompts";
import { runAndReport } from "./report";

export function registerSaving(host: Host): void {
  host.projectCommand("save", (open) => askAndSave(host, open));
  host.projectCommand("quickSave", (open) => save(host, open, {}));
  host.projectCommand("new", (open) => openScaffold(host, open));
  host.command("update", (argument) => update(host, argument));
}

function save(host: Host, open: OpenProject, request: SaveRequest): Promise<SaveResult> {
  requireTrust();
  return runAndReport(open, "save", async (signal) =>
    saveCheckpoint(open.project, { ...request, signal, editors: await host.captureEditors(open.project) }),
  );
}

async function askAndSave(host: Host, open: OpenProject): Promise<void> {
  requireTrust();
  const { checkpoints, status } = await stateOf(open);
  const answers = await askForCheckpoint(openTask(open.project, checkpoints, status?.branch ?? null), checkpoints);
  if (answers) await save(host, open, answers);
}

async function openScaffold(host: Host, open: OpenProject): Promise<void> {
  const { checkpoint } = await save(host, open, { scaffold: true });
  const editor = await vscode.window.showTextDocument(uriOfFile(checkpoint.absolutePath), { preview: false });
  const { document } = editor;
  const whole = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
  const snippet = new vscode.SnippetString(scaffoldSnippet(document.getText()));
  await editor.insertSnippet(snippet, whole, { undoStopBefore: true, undoStopAfter: true, keepWhitespace: true });
}

async function update(host: Host, argument: unknown): Promise<void> {
  requireTrust();
  const whenNone = "This branch has no checkpoint to update.";
  // A paused latest is refused with its reason, rather than passed over.
  const only = (each: JudgedCheckpoint): boolean =>
    canUpdate(each) || (each.paused && each.freshness.verdict !== "elsewhere");
  const options: PickOptions = {
    title: "Update Checkpoint",
    purpose: "rewrite-note",
    takesDefault: true,
    only,
    whenNone,
  };
  const target = await host.pickCheckpoint(argument, options);
  if (!target) return;
  await saveOpenNote(target.checkpoint);
  const { open, checkpoint } = await refreshed(target);
  await refuseUnlessUpdatable(open.project, checkpoint);
  const words = await askForUpdate(checkpoint);
  if (!words) return;
  await runAndReport(open, "update", async (signal) =>
    updateCheckpoint(open.project, checkpoint, { words, signal, editors: await host.captureEditors(open.project) }),
  );
}
