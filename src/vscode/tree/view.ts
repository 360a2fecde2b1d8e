import * as vscode from "vscode";
import { describeFailure } from "../../core/base/errors";
import { count } from "../../core/base/text/words";
import type { CheckpointRef } from "../host";
import { asMessage } from "../shell/inert";
import type { LiveProject } from "../shell/live-project";
import { isStale } from "../shell/verdicts";
import type { Workspace } from "../shell/workspace";
import { WELCOME_BY_CAUSE } from "./context-keys";
import { Extras } from "./extras";
import { CheckpointTree } from "./provider";
import type { Row } from "./row";

const VIEW_ID = "checkpoints.list";

/** The sidebar: the tree, its badge, and the line above it that says why verdicts are missing or waiting. */
export class Sidebar {
  readonly tree: CheckpointTree;
  readonly view: vscode.TreeView<Row>;
  private readonly extras: Extras;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly workspace: Workspace,
    log: vscode.LogOutputChannel,
  ) {
    this.extras = new Extras(log, () => this.tree.redraw());
    this.tree = new CheckpointTree(workspace, this.extras);
    this.view = vscode.window.createTreeView(VIEW_ID, {
      treeDataProvider: this.tree,
      manageCheckboxStateManually: true,
    });
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.tree,
      workspace.onDidChange(() => this.update()),
      this.view.onDidChangeCheckboxState(({ items }) => this.close(items.map(([row]) => row))),
      this.view.onDidChangeVisibility(() => this.loadExtras()),
      this.view.onDidChangeVisibility(({ visible }) => visible && wakeWalkthroughs()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("checkpoints.clickAction")) this.tree.redraw();
      }),
    );
    if (this.view.visible) wakeWalkthroughs();
  }

  showBusy(work: Promise<void>): Thenable<void> {
    return vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => work);
  }

  /** Opens the sidebar on a checkpoint's row, and leaves the focus where it is. */
  async reveal(ref: CheckpointRef): Promise<void> {
    const row = this.tree.rowOf(ref);
    if (row) await this.view.reveal(row, { select: true, expand: true });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async close(items: readonly Row[]): Promise<void> {
    for (const row of items) await vscode.commands.executeCommand("checkpoints.closeItem", row);
    // One that could not be closed loses its tick.
    this.tree.redraw();
  }

  private update(): void {
    const projects = this.workspace.projects();
    const stale = projects.filter((open) => open.state?.latest && isStale(open.state.latest)).length;
    const tooltip = stale === 1 ? "The latest checkpoint is stale" : `${count(stale, "latest checkpoint")} are stale`;
    this.view.badge = stale > 0 ? { value: stale, tooltip } : undefined;
    this.view.message = messageFor(projects);
    this.tree.redraw();
    this.loadExtras();
  }

  private loadExtras(): void {
    if (this.view.visible) for (const open of this.workspace.projects()) void this.extras.load(open);
  }
}

/**
 * VS Code reads extensions' walkthroughs only once something has touched them, and until then the welcome view's link
 * opens the editor's own tour. Unticking a step that does not exist is such a touch, and changes nothing.
 */
function wakeWalkthroughs(): void {
  vscode.commands.executeCommand("welcome.markStepIncomplete", VIEW_ID).then(undefined, () => undefined);
}

/** Any message hides the welcome view, so there is none where a welcome text says the same. */
function messageFor(projects: readonly LiveProject[]): string | undefined {
  const [why, ...others] = projects.map((open) => open.state?.whyUnchecked);
  if (why && others.every((other) => other?.code === why.code)) {
    const welcomed = why.code in WELCOME_BY_CAUSE && projects.length === 1 && !projects[0]?.state?.checkpoints.length;
    return welcomed ? undefined : asMessage(describeFailure(why));
  }
  const [notice] = projects.flatMap(({ state }) => state?.notices ?? []);
  if (notice) return asMessage(notice.message);
  const waiting = projects.some(({ state }) => state?.rebasing && state.checkpoints.length > 0);
  return waiting ? "A rebase is in progress. Verdicts wait until it ends." : undefined;
}
