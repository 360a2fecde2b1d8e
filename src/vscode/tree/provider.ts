import * as vscode from "vscode";
import { describeFailure } from "../../core/base/errors";
import type { CheckpointRef, ProjectState } from "../host";
import type { LiveProject } from "../shell/live-project";
import { nameAmong } from "../shell/project-names";
import { textTooltip } from "../shell/tooltip";
import { joinFacts } from "../shell/verdicts";
import type { Workspace } from "../shell/workspace";
import { branchRows, invitationRow } from "./branch-rows";
import { DrawnRows } from "./drawn-rows";
import type { Extras } from "./extras";
import { finishedRows } from "./finished-rows";
import { itemOf, type Row, wayTo } from "./row";
import { trashRows } from "./trash-rows";

/** Turns what is already known into rows. It starts no process, so redrawing costs next to nothing. */
export class CheckpointTree implements vscode.TreeDataProvider<Row> {
  private readonly drawn = new DrawnRows((parent) => (parent ? (parent.children?.() ?? []) : this.topRows()));
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly workspace: Workspace,
    private readonly extras: Extras,
  ) {}

  getChildren(row?: Row): Row[] {
    return this.drawn.childrenOf(row);
  }

  getParent(row: Row): Row | undefined {
    return this.drawn.parentOf(row);
  }

  rowOf(ref: CheckpointRef): Row | undefined {
    return this.drawn.rowAt(wayTo(this.topRows(), ref) ?? []);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row.item;
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    item.tooltip = this.drawn.tooltipOf(row);
    return item;
  }

  redraw(): void {
    const outdated = this.drawn.update();
    if (outdated.length > 0) this.changed.fire(outdated.every((row) => row !== undefined) ? outdated : undefined);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private topRows(): Row[] {
    const projects = this.workspace.projects();
    return projects.length > 1
      ? projects.map((open) => this.projectRow(open))
      : projects.flatMap((open) => this.rowsOf(open));
  }

  private projectRow(open: LiveProject): Row {
    const { root } = open.project;
    const state = shownState(open);
    const why = state?.whyUnchecked;
    const roots = this.workspace.projects().map(({ project }) => project.root);
    const item = itemOf({
      id: root,
      label: nameAmong(root, roots),
      description: joinFacts(state?.rebasing && "rebasing", why && "not checked"),
      icon: open.project.repo ? "repo" : "folder",
      traits: ["project"],
      folded: false,
    });
    const children = (): Row[] => {
      const rows = this.rowsOf(open);
      return rows.length === 0 && state && vscode.workspace.isTrusted ? [invitationRow(root)] : rows;
    };
    return { root, item, children, tooltip: () => textTooltip(root, why && describeFailure(why)) };
  }

  /** Empty when there is nothing at all to show, which is what brings up the welcome view. */
  private rowsOf(open: LiveProject): Row[] {
    const state = shownState(open);
    if (!state) return [];
    const loaded = this.extras.of(open);
    const { worktrees, finished, memories, trash } = loaded;
    const others = [...finishedRows(open, finished, memories), ...trashRows(open, trash)];
    const problems = settingsRows(open);
    if (state.checkpoints.length + worktrees.length + others.length + problems.length === 0) return [];
    return [...problems, ...branchRows(open, state, loaded), ...others];
  }
}

function shownState(open: LiveProject): ProjectState | null {
  return open.state ?? open.firstRows;
}

function settingsRows({ project: { root, settingsProblems } }: LiveProject): Row[] {
  if (settingsProblems.length === 0) return [];
  const messages = settingsProblems.map((problem) => problem.message);
  const item = itemOf({
    id: `${root}/settings`,
    label: "Check the settings",
    description: messages.join(" "),
    icon: "gear",
    click: ["checkpoints.openSettings", { root }],
  });
  return [{ root, item, tooltip: () => textTooltip(...messages) }];
}
