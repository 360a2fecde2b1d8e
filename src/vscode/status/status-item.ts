import * as vscode from "vscode";
import type { CheckpointRef, OpenProject, Target } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { checkpointTooltip } from "../shell/tooltip";
import { joinFacts, mayBeDone, VERDICT_LOOKS } from "../shell/verdicts";
import type { Workspace } from "../shell/workspace";

const LONGEST_TITLE = 24;

/** This branch's latest checkpoint, in the repository that is being worked in. Hidden when there is none. */
export class StatusItem {
  readonly item = vscode.window.createStatusBarItem("latest", vscode.StatusBarAlignment.Left);
  private lastActive: OpenProject | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    this.item.name = "Latest Checkpoint";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      workspace.onDidChange(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const projects = this.workspace.projects();
    const uri = vscode.window.activeTextEditor?.document.uri;
    this.lastActive = (uri && this.workspace.projectOf(uri)) ?? projects.find((open) => open === this.lastActive);
    const open = this.lastActive ?? projects.find((one) => one.state?.latest);
    const checkpoint = open?.state?.latest;
    if (open && checkpoint) this.show({ open, checkpoint });
    else this.item.hide();
  }

  private show({ open, checkpoint }: Target): void {
    const { verdict, summary } = checkpoint.freshness;
    const ref: CheckpointRef = { root: open.project.root, path: checkpoint.path };
    const overtaken = verdict === "stale" && mayBeDone(checkpoint);
    const title = asLabel(checkpoint.title, LONGEST_TITLE);
    this.item.text = `$(${VERDICT_LOOKS[verdict].icon}) ${joinFacts(title, verdict === "stale" && verdict)}`;
    this.item.command = { title: "", command: `checkpoints.${overtaken ? "update" : "preview"}`, arguments: [ref] };
    this.item.tooltip = checkpointTooltip(checkpoint, open.project.now()).appendMarkdown(
      overtaken ? "\n\nClick to update it." : "\n\nClick to preview it.",
    );
    this.item.accessibilityInformation = {
      label: asLine(`Latest checkpoint: ${joinFacts(checkpoint.title, verdict, summary)}`),
      role: "button",
    };
    this.item.show();
  }
}
