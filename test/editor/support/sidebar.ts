import * as vscode from "vscode";
import type { Internals } from "../../../src/vscode/extension";
import { extension } from "../../support/inside-host";
import { until } from "./window";

export const { host, workspace, tree, view, statusItem, activationMilliseconds } = extension.exports as Internals;

export const NO_AUTOMATIC_SAVES = { ".agents/checkpoints.json": '{ "autoSave": "off" }' };

/** Replaces every folder but the first, whose change would restart the extension host. */
export async function openFolders(...folders: string[]) {
  const others = (vscode.workspace.workspaceFolders?.length ?? 1) - 1;
  if (others + folders.length === 0) return;
  const changed = new Promise((resolve) => {
    const listener = vscode.workspace.onDidChangeWorkspaceFolders(() => resolve(listener.dispose()));
  });
  const added = folders.map((folder) => ({ uri: vscode.Uri.file(folder) }));
  await until(() => vscode.workspace.updateWorkspaceFolders(1, others, ...added));
  await changed;
}

export function projectAt(root: string) {
  return until(() => workspace.projects().find((open) => open.project.root === root && open.state));
}

/** The row at the end of these labels, starting below the project's own row. */
export function rowAt(root: string, ...labels: (string | RegExp)[]) {
  let row = tree.getChildren().find((one) => one.item.id === root);
  for (const label of labels) {
    const matches = (text) => (typeof label === "string" ? text === label : label.test(text));
    row = row && tree.getChildren(row).find(({ item }) => matches(item.label));
  }
  if (!row) throw new Error(`No row at ${labels.join(" > ")} in ${root}`);
  return row;
}

export function labelsAt(root: string, ...labels: (string | RegExp)[]) {
  return tree.getChildren(rowAt(root, ...labels)).map(({ item }) => item.label);
}

/** A row as a screen reader says it, less its label: "Fresh, now" or "stale · 3d". */
export function stateAt(root: string, ...labels: (string | RegExp)[]) {
  const { accessibilityInformation, label } = rowAt(root, ...labels).item;
  return accessibilityInformation.label.slice(`${label}, `.length);
}

export function click({ item: { command } }) {
  return vscode.commands.executeCommand(command.command, ...command.arguments);
}

/** Waits until git has not run for this long, which is several times the scheduler's pause. */
export async function settled(milliseconds = 1500) {
  let last = Date.now();
  const listener = workspace.onDidRunGit(() => {
    last = Date.now();
  });
  await until(() => Date.now() - last > milliseconds);
  listener.dispose();
}

/** How often an event fires from the start of `work` until the window has settled. */
export async function countDuring(event: vscode.Event<unknown>, work: () => unknown) {
  let times = 0;
  const listener = event(() => times++);
  await work();
  await settled();
  listener.dispose();
  return times;
}
