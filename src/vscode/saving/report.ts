import { basename } from "node:path";
import * as vscode from "vscode";
import { SaveFailure, type SaveResult } from "../../core/actions/save";
import { realPathOf, relativeInside } from "../../core/base/files/paths";
import type { OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { flash, inform, showNotices, withProgress } from "../shell/messages";

const WORDING = {
  save: { doing: "Saving the checkpoint", done: "Saved" },
  update: { doing: "Updating the checkpoint", done: "Updated" },
};

/** Runs a save or an update and says how it went. */
export async function runAndReport(
  open: OpenProject,
  kind: keyof typeof WORDING,
  work: (signal: AbortSignal) => Promise<SaveResult>,
): Promise<SaveResult> {
  const isAlone = vscode.workspace.workspaceFolders?.every(
    ({ uri }) => relativeInside(open.project.root, realPathOf(uri.fsPath)) !== null,
  );
  const result = await withProgress(WORDING[kind].doing, work).catch(handBackTyped);
  const where = isAlone ? "" : ` in ${basename(open.project.root)}`;
  flash(`${WORDING[kind].done} "${asLine(result.checkpoint.title, 60)}"${where}`);
  // The sidebar says why git cannot be asked, the sharing notice has a button of its own, and Update has asked.
  const saidOtherwise = [open.project.whyNoRepo?.code, "private-by-default", "next-step-kept"];
  showNotices(result.notices.filter(({ code }) => !saidOtherwise.includes(code)));
  if (result.notices.some(({ code }) => code === "private-by-default")) void offerSharing(open.project.root);
  await open.refresh();
  return result;
}

/** Opens what a failed save could not keep in an untitled editor, and throws the failure on. */
export async function handBackTyped(error: unknown): Promise<never> {
  if (error instanceof SaveFailure) {
    const document = await vscode.workspace.openTextDocument({ content: error.typed, language: "markdown" });
    await vscode.window.showTextDocument(document);
  }
  throw error;
}

async function offerSharing(root: string): Promise<void> {
  const choice = await inform("Saved. Your checkpoints stay private, since git ignores their folder.", "Share in Git");
  if (choice) await vscode.commands.executeCommand("checkpoints.share", { root });
}
