import * as vscode from "vscode";
import {
  refuseUnlessUpdatable,
  type SaveRequest,
  type SaveResult,
  saveCheckpoint,
  updateCheckpoint,
} from "../../core/actions/save";
import { scaffoldSnippet } from "../../core/notes/write/prompts";
import type { Host, OpenProject } from "../host";
import { requireTrust } from "../shell/editing";
import { uriOfFile } from "../shell/uris";
import { Checks } from "./checks";
import { askWhatItWaitsFor, markAsDone } from "./items";
import { pickToRewrite } from "./pick";
import { askForCheckpoint, askForUpdate } from "./prompts";
import { runAndReport } from "./report";

export function registerSaving(host: Host): void {
  const checks = new Checks(host);
  host.projectCommand("save", (open) => askAndSave(host, open, checks));
  host.projectCommand("quickSave", quickSaver(host));
  host.projectCommand("new", (open) => openScaffold(host, open));
  host.command("update", (argument) => update(host, argument));
  host.command("verify", (argument) => checks.verify(argument));
  host.command("addCheck", (argument) => checks.add(argument));
  host.command("showCheckOutput", (argument) => checks.showOutput(argument));
  host.command("closeItem", (argument) => markAsDone(host, argument));
  host.command("block", (argument) => askWhatItWaitsFor(host, argument));
}

function save(host: Host, open: OpenProject, request: SaveRequest): Promise<SaveResult> {
  requireTrust();
  return runAndReport(open, "save", async (signal) =>
    saveCheckpoint(open.project, { ...request, signal, editors: await host.captureEditors(open.project) }),
  );
}

/** A second press joins the save that is under way, unless something was typed in between. */
function quickSaver(host: Host): (open: OpenProject) => Promise<SaveResult> {
  const underWay = new Map<OpenProject, Promise<SaveResult>>();
  return (open) => {
    const joined = underWay.get(open);
    if (joined) return joined;
    const saving = save(host, open, {}).finally(() => {
      typing.dispose();
      if (underWay.get(open) === saving) underWay.delete(open);
    });
    const typing = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty) underWay.delete(open);
    });
    underWay.set(open, saving);
    return saving;
  };
}

async function askAndSave(host: Host, open: OpenProject, checks: Checks): Promise<void> {
  requireTrust();
  const answers = await askForCheckpoint(open, "save");
  if (!answers) return;
  const { checkpoint } = await save(host, open, answers);
  if (answers.wantsCheck) await checks.addTo({ open, checkpoint });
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
  const target = await pickToRewrite(host, argument, "Update Checkpoint");
  if (!target) return;
  const { open, checkpoint } = target;
  await refuseUnlessUpdatable(open.project, checkpoint);
  const words = await askForUpdate(target);
  if (!words) return;
  await runAndReport(open, "update", async (signal) =>
    updateCheckpoint(open.project, checkpoint, { words, signal, editors: await host.captureEditors(open.project) }),
  );
}
