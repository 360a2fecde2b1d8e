import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { isFileInside } from "../../core/base/files/paths";
import type { UnsavedText } from "../../core/editors/model";
import { readSourceLines } from "../../core/freshness/places/source";
import type { Project } from "../../core/project/project";
import type { OpenProject } from "../host";
import { closeSavedTabs, columnOf, workPathOf } from "./tabs";

const RELOAD_MILLISECONDS = 3000;

/** The project's files with unsaved edits, and every untitled editor that holds text. */
export function captureUnsaved(project: Project): UnsavedText[] {
  return vscode.workspace.textDocuments.flatMap((document) => unsavedIn(project, document) ?? []);
}

/**
 * Puts text back into editors, unsaved. It opens as an untitled editor where its file is gone, or has other
 * unsaved text by now, so that both survive.
 */
export async function restoreUnsaved(open: OpenProject, unsaved: readonly UnsavedText[]): Promise<void> {
  const languages = unsaved.length > 0 ? await vscode.languages.getLanguages() : [];
  for (const { path, language, text } of unsaved) {
    const file = await documentAt(open, path);
    if (file && (holds(file, text) || (!file.isDirty && (await replaceText(file, text))))) continue;
    if (vscode.workspace.textDocuments.some((each) => each.isUntitled && hasTab(each) && holds(each, text))) continue;
    const options = { content: text, language: languages.includes(language) ? language : undefined };
    await show(await vscode.workspace.openTextDocument(options));
  }
}

/**
 * Closes the project's tabs without a prompt. An unsaved editor closes only if `stored` holds its text exactly as it
 * is now; any other stays open.
 */
export async function closeEditors(open: OpenProject, stored: readonly UnsavedText[]): Promise<void> {
  const isStored = (document: vscode.TextDocument): boolean => {
    const now = unsavedIn(open.project, document);
    return now !== null && stored.some(({ path, text }) => path === now.path && text === now.text);
  };
  for (const document of vscode.workspace.textDocuments.filter(isStored)) {
    await vscode.window.showTextDocument(document, { viewColumn: columnOf(document.uri) });
    // The command acts on whichever editor is active, and the user may have typed or clicked meanwhile.
    if (vscode.window.activeTextEditor?.document !== document || !isStored(document)) continue;
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await closeSavedTabs(open.project, () => true);
}

function unsavedIn(project: Project, document: vscode.TextDocument): UnsavedText | null {
  if (!document.isDirty || document.isClosed) return null;
  const path = workPathOf(project, document.uri);
  if (path === null && !(document.isUntitled && hasTab(document))) return null;
  const name = document.uri.path.slice(document.uri.path.lastIndexOf("/") + 1);
  return { path, name, language: document.languageId, text: document.getText() };
}

async function documentAt(open: OpenProject, path: string | null): Promise<vscode.TextDocument | null> {
  if (path === null || !isFileInside(open.project.root, path)) return null;
  const document = await vscode.workspace.openTextDocument(open.uriOf(path)).then(undefined, () => null);
  // A restore has just written the file. An edit of the text from before that would later fail to save, as a conflict.
  const onDisk = readSourceLines(open.project.root, path)
    ?.join("\n")
    .replace(/^\ufeff/, "");
  // Text in another encoding never compares equal.
  if (!document || onDisk === undefined || onDisk.includes("\ufffd")) return document;
  const deadline = Date.now() + RELOAD_MILLISECONDS;
  while (!document.isDirty && !holds(document, onDisk) && Date.now() < deadline) await delay(50);
  return document;
}

async function replaceText(document: vscode.TextDocument, text: string): Promise<boolean> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit))) return false;
  if (!hasTab(document)) await show(document);
  return true;
}

/** An editor gives all its lines the same end, whatever it was handed. */
function holds(document: vscode.TextDocument, text: string): boolean {
  return document.getText().replaceAll("\r\n", "\n") === text.replaceAll("\r\n", "\n");
}

function hasTab(document: vscode.TextDocument): boolean {
  return columnOf(document.uri) !== undefined;
}

async function show(document: vscode.TextDocument): Promise<void> {
  await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
}
