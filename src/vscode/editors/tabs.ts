import * as vscode from "vscode";
import { toRepoPath } from "../../core/base/files/paths";
import { isNotePath } from "../../core/notes/locations";
import type { Project } from "../../core/project/project";

/** A tab that shows one file: in the text editor, or in the notebook or custom editor that `viewType` names. */
export type FileTab = { readonly tab: vscode.Tab; readonly uri: vscode.Uri; readonly viewType?: string };

/** In the order of the grid's cells. */
export function editorGroups(): vscode.TabGroup[] {
  return [...vscode.window.tabGroups.all].sort((a, b) => a.viewColumn - b.viewColumn);
}

export function fileTabsIn(group: vscode.TabGroup | undefined): FileTab[] {
  return (group?.tabs ?? []).flatMap((tab): FileTab[] => {
    const { input } = tab;
    if (input instanceof vscode.TabInputText) return [{ tab, uri: input.uri }];
    if (input instanceof vscode.TabInputCustom) return [{ tab, uri: input.uri, viewType: input.viewType }];
    if (input instanceof vscode.TabInputNotebook) return [{ tab, uri: input.uri, viewType: input.notebookType }];
    return [];
  });
}

/** The side of a diff that can be edited, as if it had the tab to itself. */
export function diffedFileIn(tab: vscode.Tab): FileTab | undefined {
  const { input } = tab;
  if (input instanceof vscode.TabInputTextDiff) return { tab, uri: input.modified };
  if (input instanceof vscode.TabInputNotebookDiff) return { tab, uri: input.modified, viewType: input.notebookType };
  return undefined;
}

/** The first group in which the file has a tab of its own. */
export function columnOf(file: vscode.Uri): number | undefined {
  return editorGroups().find((group) => fileTabsIn(group).some(({ uri }) => isSameUri(uri, file)))?.viewColumn;
}

export function isSameUri(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}

/** The project's name for a file of its work. Null for a note, and for whatever lies outside. */
export function workPathOf(project: Project, uri: vscode.Uri): string | null {
  const path = uri.scheme === "file" ? toRepoPath(project.root, uri.fsPath) : null;
  return path !== null && !isNotePath(project.settings, path) ? path : null;
}

/**
 * Closes the chosen tabs of the project's files, which a capture can bring back. One with unsaved text stays, unless
 * another group goes on showing that text: then the editor has only moved, and VS Code asks nothing.
 */
export async function closeSavedTabs(project: Project, chosen: (tab: FileTab) => boolean): Promise<void> {
  const files = editorGroups().flatMap(fileTabsIn);
  const staying = files.filter((file) => !chosen(file) && file.viewType === undefined);
  const losesNothing = ({ tab, uri, viewType }: FileTab): boolean =>
    !tab.isDirty || (viewType === undefined && staying.some((other) => isSameUri(other.uri, uri)));
  const closing = files.filter((file) => chosen(file) && losesNothing(file) && workPathOf(project, file.uri) !== null);
  if (closing.length > 0)
    await vscode.window.tabGroups.close(
      closing.map((file) => file.tab),
      true,
    );
}

/** Resolves once this process has heard of all that the window had done when it was called. */
export async function catchUpWithWindow(): Promise<void> {
  await vscode.commands.executeCommand("vscode.getEditorLayout");
}
