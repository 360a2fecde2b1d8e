import * as vscode from "vscode";
import { isFileInside, isRepoPath, toRepoPath } from "../../core/base/files/paths";
import type { UnsavedText } from "../../core/editors/model";
import type { TextChange } from "../../core/editors/window-client";
import { isInNotesFolder } from "../../core/notes/locations";
import type { Project } from "../../core/project/project";
import { isOwnFile } from "../../core/snapshots/own-files";
import type { OpenProject } from "../host";
import { catchUpWithWindow, columnOf, editorGroups, fileTabsIn } from "./tabs";

/** The project's files with unsaved edits, and every untitled editor that holds text. */
export function captureUnsaved(project: Project): UnsavedText[] {
  return vscode.workspace.textDocuments.flatMap((document) => unsavedIn(project, document) ?? []);
}

/** The files that are dirty in a notebook or a custom editor, whose text is not among `unsaved`. */
export function captureOpaque(project: Project, unsaved: readonly UnsavedText[]): string[] {
  const tabs = editorGroups()
    .flatMap(fileTabsIn)
    .filter(({ tab, viewType }) => tab.isDirty && viewType !== undefined);
  const paths = new Set(tabs.flatMap(({ uri }) => pathOf(project, uri) ?? []));
  return [...paths].filter((path) => unsaved.every((text) => text.path !== path));
}

/** Carries out a plan's changes, and names the editors that it had to leave, as when the user typed meanwhile. */
export async function changeUnsaved(open: OpenProject, changes: readonly TextChange[]): Promise<string[]> {
  const missed: string[] = [];
  for (const change of changes) {
    const isDone = await (change.path === null ? changeUntitled(open, change) : changeFile(open, change.path, change));
    if (!isDone) missed.push(change.path ?? change.name);
  }
  return missed;
}

async function changeUntitled({ project }: OpenProject, { before, after, language }: TextChange): Promise<boolean> {
  const isMeant = (document: vscode.TextDocument): boolean => {
    const now = unsavedIn(project, document);
    return now?.path === null && now.text === before;
  };
  if (after === null) {
    const document = vscode.workspace.textDocuments.find(isMeant);
    return document !== undefined && revert(document, before, "close");
  }
  const isKnown = (await vscode.languages.getLanguages()).includes(language);
  await show(await vscode.workspace.openTextDocument({ content: after, language: isKnown ? language : undefined }));
  return true;
}

async function changeFile(open: OpenProject, path: string, { before, after }: TextChange): Promise<boolean> {
  if (!isRepoPath(path)) return false;
  const exists = isFileInside(open.project.root, path);
  const loaded = vscode.workspace.textDocuments.find(({ uri }) => pathOf(open.project, uri) === path);
  // The file may just have been rewritten. An editor that has not read it again would later refuse to save over it.
  if (loaded && !(await revert(loaded, before, exists ? "stay" : "close"))) return false;
  if (after === null) return true;
  const uri = loaded?.uri ?? open.uriOf(path);
  const document = exists ? await vscode.workspace.openTextDocument(uri).then(undefined, () => null) : null;
  if (!document || document.isDirty) return false;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), after);
  if (!(await vscode.workspace.applyEdit(edit))) return false;
  if (!hasTab(document)) await show(document);
  return true;
}

/** Discards a document's unsaved text, but only if that is `expected`. Null expects none. */
async function revert(
  document: vscode.TextDocument,
  expected: string | null,
  then: "stay" | "close",
): Promise<boolean> {
  await vscode.window.showTextDocument(document, { viewColumn: columnOf(document.uri), preview: false });
  // The commands act on whichever editor is active, and the user may have typed or clicked meanwhile.
  const unsaved = document.isDirty ? document.getText() : null;
  if (vscode.window.activeTextEditor?.document !== document || unsaved !== expected) return false;
  await vscode.commands.executeCommand(
    then === "close" ? "workbench.action.revertAndCloseActiveEditor" : "workbench.action.files.revert",
  );
  await catchUpWithWindow();
  return true;
}

function unsavedIn(project: Project, document: vscode.TextDocument): UnsavedText | null {
  if (!document.isDirty || document.isClosed) return null;
  const path = pathOf(project, document.uri);
  if (path === null && !(document.isUntitled && hasTab(document))) return null;
  const name = document.uri.path.slice(document.uri.path.lastIndexOf("/") + 1);
  return { path, name, language: document.languageId, text: document.getText() };
}

/** Null for a checkpoint's note, and for whatever lies outside. A page with a note's name may be work. */
function pathOf(project: Project, uri: vscode.Uri): string | null {
  const path = uri.scheme === "file" ? toRepoPath(project.root, uri.fsPath) : null;
  return path === null || isInNotesFolder(project.settings, path) || isOwnFile(project, path) ? null : path;
}

function hasTab(document: vscode.TextDocument): boolean {
  return columnOf(document.uri) !== undefined;
}

async function show(document: vscode.TextDocument): Promise<void> {
  await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
}
