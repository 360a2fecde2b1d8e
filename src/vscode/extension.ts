import * as vscode from "vscode";
import { registerAgents } from "./agents/register";
import { registerBrowsing } from "./browse/register";
import { followGitPath } from "./git-path";
import { registerHistory } from "./history/register";
import type { Host } from "./host";
import { registerNoteEditing } from "./notes/register";
import { registerPreview } from "./preview/register";
import { registerResume } from "./resume/register";
import { registerSaving } from "./saving/register";
import { registerSending } from "./sending/register";
import { createHost } from "./shell/create-host";
import { Workspace } from "./shell/workspace";
import { registerSnapshots } from "./snapshots/register";
import { noticeIncomingStaleness } from "./status/stale-notice";
import { StatusItem } from "./status/status-item";
import { registerTracking } from "./tracking/register";
import { maintainContextKeys } from "./tree/context-keys";
import type { CheckpointTree } from "./tree/provider";
import { Sidebar } from "./tree/view";
import { registerTurns } from "./turns/register";

/** What tests inside the extension host look at. An installed extension exports nothing. */
export type Internals = {
  readonly host: Host;
  readonly workspace: Workspace;
  readonly tree: CheckpointTree;
  readonly view: Sidebar["view"];
  readonly statusItem: vscode.StatusBarItem;
  readonly activationMilliseconds: number;
};

let saveOnClose: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): Internals | undefined {
  const started = performance.now();
  const log = vscode.window.createOutputChannel("Checkpoint", { log: true });
  context.subscriptions.push(followGitPath(() => void workspace.refreshAll()));
  const workspace = new Workspace(log);
  const host = createHost(context, log, workspace);
  const sidebar = new Sidebar(workspace, log);
  const status = new StatusItem(workspace);
  context.subscriptions.push(
    workspace,
    sidebar,
    status,
    maintainContextKeys(workspace),
    noticeIncomingStaleness(host),
    log,
  );

  host.command("refresh", () => sidebar.showBusy(workspace.refreshAll()));
  host.command("showLog", () => log.show());
  registerSaving(host);
  registerBrowsing(host, sidebar);
  registerResume(host);
  registerPreview(host);
  registerSnapshots(host);
  registerSending(host);
  registerNoteEditing(host);
  registerTracking(host);
  registerAgents(host);
  registerTurns(host, workspace);
  saveOnClose = registerHistory(host);

  const activationMilliseconds = performance.now() - started;
  log.debug(`Activated in ${Math.round(activationMilliseconds)} ms.`);
  if (context.extensionMode === vscode.ExtensionMode.Production) return undefined;
  return { host, workspace, tree: sidebar.tree, view: sidebar.view, statusItem: status.item, activationMilliseconds };
}

export async function deactivate(): Promise<void> {
  await saveOnClose?.();
}
