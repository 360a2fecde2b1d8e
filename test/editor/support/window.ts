import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { extension } from "../../support/inside-host";
import { TestRepo } from "../../support/repo";

const DEADLINE = 45_000;

/** The folder that this window has open. */
export function workspaceRepo(index = 0) {
  const folder = vscode.workspace.workspaceFolders?.[index];
  if (!folder) throw new Error(`This window has no folder ${index}.`);
  return new TestRepo(folder.uri.fsPath);
}

/** Runs `assertions` until they hold, and returns what they return. Past the deadline, their failure is the test's. */
export async function eventually<T>(assertions: () => T | PromiseLike<T>): Promise<T> {
  const end = Date.now() + DEADLINE;
  for (;;) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await delay(50);
  }
}

/** Waits until `find` gives something truthy, and returns that. */
export function until<T>(find: () => T | PromiseLike<T>) {
  return eventually(async () => {
    const found = await find();
    if (!found) throw new Error(`This never held: ${find}`);
    return found;
  });
}

/** Closes every tab, pinned and unsaved ones too, and leaves one empty group. */
export async function resetEditors() {
  const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs().filter((tab) => !tab.isDirty));
  await until(async () => {
    if (tabs().length === 0) return true;
    if (!vscode.window.tabGroups.activeTabGroup.activeTab) {
      await vscode.commands.executeCommand("workbench.action.focusNextGroup");
    }
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    return tabs().length === 0;
  });
  await vscode.commands.executeCommand("workbench.action.editorLayoutSingle");
}

/** Runs the built command line without blocking the host, so that this window can answer it. Rejects on a failure. */
export async function runCli(folder: string, args: string[], { input = "", env = {} } = {}) {
  const cli = join(extension.extensionPath, "dist", "cli.js");
  const running = promisify(execFile)(process.env.CHECKPOINT_TEST_NODE as string, [cli, ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
  });
  running.child.stdin?.end(input);
  return (await running).stdout;
}
