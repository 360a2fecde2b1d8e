import * as vscode from "vscode";
import { relativeInside } from "../../core/base/files/paths";
import { MINUTE } from "../../core/base/text/time";
import type { Host, OpenProject } from "../host";
import { logFailure } from "../shell/messages";
import { realPathInWorkspace } from "../shell/uris";
import type { Workspace } from "../shell/workspace";
import { DrawnRows } from "../tree/drawn-rows";
import type { Row } from "../tree/row";
import { LiveTurns, type TurnsListener } from "./live-turns";
import { sessionRows } from "./rows";

/** The Turns view. It is there only while some open worktree has a turn. */
export class TurnsView implements vscode.TreeDataProvider<Row> {
  private readonly lives = new Map<OpenProject, LiveTurns>();
  private readonly drawn = new DrawnRows((parent) =>
    parent ? (parent.children?.() ?? []) : sessionRows([...this.lives.values()]),
  );
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private hasTurns = false;
  private readonly listener: TurnsListener;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly host: Host,
    workspace: Workspace,
  ) {
    const view = vscode.window.createTreeView("checkpoints.turns", { treeDataProvider: this });
    const files = vscode.workspace.createFileSystemWatcher("**");
    const clock = setInterval(() => this.tick(), MINUTE);
    this.listener = {
      isWanted: () => view.visible || !this.hasTurns,
      onChange: () => this.redraw(),
      onFailure: (error) => logFailure(host.log, error),
    };
    this.subscriptions = vscode.Disposable.from(
      view,
      files,
      this.changed,
      new vscode.Disposable(() => clearInterval(clock)),
      ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event((uri) => this.notice(uri))),
      // That also covers a change of settings, the Refresh command, and whatever a watcher missed.
      host.onDidRefresh((open) => this.lives.get(open)?.request()),
      workspace.onDidChange(() => this.update()),
      view.onDidChangeVisibility(({ visible }) => {
        if (visible) for (const live of this.lives.values()) live.catchUp();
      }),
    );
  }

  getChildren(row?: Row): Row[] {
    return this.drawn.childrenOf(row);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row.item;
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    item.tooltip = this.drawn.tooltipOf(row);
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.subscriptions, ...this.lives.values()).dispose();
  }

  private update(): void {
    const projects = this.host.projects();
    for (const [open, live] of this.lives) {
      if (projects.includes(open)) continue;
      live.dispose();
      this.lives.delete(open);
    }
    for (const open of projects) {
      const { repo } = open.project;
      if (repo && !this.lives.has(open)) this.lives.set(open, new LiveTurns(open, repo, this.listener));
    }
    this.redraw();
  }

  private notice(uri: vscode.Uri): void {
    if (uri.scheme !== "file" || uri.path.includes("/.git/")) return;
    const absolute = realPathInWorkspace(uri);
    for (const [open, live] of this.lives) if (relativeInside(open.project.root, absolute)) live.followAgent();
  }

  private tick(): void {
    for (const live of this.lives.values()) live.followAgent();
  }

  private redraw(): void {
    const hasTurns = [...this.lives.values()].some(({ turns }) => turns.length > 0);
    if (hasTurns !== this.hasTurns) void vscode.commands.executeCommand("setContext", "checkpoints.hasTurns", hasTurns);
    this.hasTurns = hasTurns;
    const outdated = this.drawn.update();
    if (outdated.length > 0) this.changed.fire(outdated.every((row) => row !== undefined) ? outdated : undefined);
  }
}
