import { resolve } from "node:path";
import * as vscode from "vscode";
import { realPathOf, relativeInside, resolveInside } from "../../core/base/files/paths";
import { lstatOrNull } from "../../core/base/files/read";
import { maskCredentials } from "../../core/base/secrets/credentials";
import { oneLine, withoutControls } from "../../core/base/text/words";
import type { Terminal } from "../../core/editors/model";
import type { Project } from "../../core/project/project";
import type { OpenProject } from "../host";

const MOST_TERMINALS = 16;

/** The shells that stand in this project. */
export function captureTerminals(project: Project): Terminal[] {
  return vscode.window.terminals.flatMap((terminal) => {
    const start = folderOf(terminal);
    const folder = start === null ? null : relativeInside(project.root, realPathOf(start));
    return folder === null ? [] : { name: maskCredentials(terminal.name), folder };
  });
}

/** Opens a new shell for each that is not open still, with its name and in its folder. Runs nothing in it. */
export function reopenTerminals(open: OpenProject, terminals: readonly Terminal[]): void {
  const running = captureTerminals(open.project);
  let last: vscode.Terminal | undefined;
  for (const saved of terminals.slice(0, MOST_TERMINALS)) {
    const absolute = resolveInside(open.project.root, saved.folder);
    const folder = absolute !== null && lstatOrNull(realPathOf(absolute))?.isDirectory() ? saved.folder : "";
    const name = oneLine(withoutControls(saved.name));
    const twin = running.findIndex((terminal) => terminal.name === name && terminal.folder === folder);
    if (twin === -1) last = vscode.window.createTerminal({ name, cwd: open.uriOf(folder) });
    else running.splice(twin, 1);
  }
  last?.show(true);
}

/** Null for a terminal that is not the user's own shell. */
function folderOf({ creationOptions: options, exitStatus, shellIntegration }: vscode.Terminal): string | null {
  if (exitStatus || "pty" in options || options.hideFromUser) return null;
  const folder = shellIntegration?.cwd ?? options.cwd ?? "";
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (typeof folder !== "string") return folder.fsPath;
  return workspace === undefined ? null : resolve(workspace, folder);
}
