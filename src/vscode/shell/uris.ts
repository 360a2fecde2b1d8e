import { join } from "node:path";
import * as vscode from "vscode";
import { realPathOf, relativeInside } from "../../core/base/files/paths";

// A workspace that was opened through a symlink keeps that spelling in the editor, while git uses the real one.

const realFolders = new WeakMap<vscode.WorkspaceFolder, string>();

function realFolderOf(folder: vscode.WorkspaceFolder): string {
  const real = realFolders.get(folder) ?? realPathOf(folder.uri.fsPath);
  realFolders.set(folder, real);
  return real;
}

/** The editor's name for a real path. Undefined when it lies outside the workspace. */
export function uriInWorkspace(absolute: string): vscode.Uri | undefined {
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const inside = relativeInside(realFolderOf(folder), absolute);
    if (inside !== null) return vscode.Uri.joinPath(folder.uri, inside);
  }
  return undefined;
}

/** The reverse. It leaves the disk alone, as a checkout sends thousands of events through it. */
export function realPathInWorkspace(uri: vscode.Uri): string {
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const inside = relativeInside(folder.uri.fsPath, uri.fsPath);
    if (inside !== null) return join(realFolderOf(folder), inside);
  }
  return uri.fsPath;
}

export function uriOfFile(absolute: string): vscode.Uri {
  return uriInWorkspace(absolute) ?? vscode.Uri.file(absolute);
}
