import * as vscode from "vscode";
import type { CheckpointRef, OpenProject, Target } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { checkpointTooltip } from "../shell/tooltip";
import { isStale, joinFacts, lookOf, mayBeDone } from "../shell/verdicts";
import type { Workspace } from "../shell/workspace";
import { onDidChangeReminders, reminderFor, type StatusReminder } from "./reminders";

const LONGEST_TITLE = 28;
const LONGEST_TEXT = 60;

/** The one status bar item: this branch's latest checkpoint in the repository that is being worked in, or a reminder. */
export class StatusItem {
  readonly item = vscode.window.createStatusBarItem("latest", vscode.StatusBarAlignment.Left);
  private lastActive: OpenProject | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    this.item.name = "Checkpoint";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      workspace.onDidChange(() => this.update()),
      onDidChangeReminders(() => this.update()),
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
    const open = this.lastActive ?? projects.find(reminderFor) ?? projects.find((one) => one.state?.latest);
    const checkpoint = open?.state?.latest;
    const content = open && (reminderFor(open) ?? (checkpoint && describeLatest({ open, checkpoint })));
    if (content) this.show(content);
    else this.item.hide();
  }

  private show({ icon, text, tooltip, command }: StatusReminder): void {
    this.item.text = `$(${icon}) ${asLabel(text, LONGEST_TEXT)}`;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.accessibilityInformation = { label: asLine(`Checkpoint: ${text}. ${command.title}`), role: "button" };
    this.item.show();
  }
}

function describeLatest({ open, checkpoint }: Target): StatusReminder {
  const ref: CheckpointRef = { root: open.project.root, path: checkpoint.path };
  const { icon, word } = lookOf(checkpoint);
  const act = isStale(checkpoint) && mayBeDone(checkpoint) ? "update" : "preview";
  const title = `Click to ${act} it.`;
  const needsSaying = isStale(checkpoint) || checkpoint.paused;
  return {
    open,
    icon,
    text: joinFacts(asLine(checkpoint.title, LONGEST_TITLE), needsSaying && word.toLowerCase()),
    tooltip: checkpointTooltip(checkpoint, open.project.now()).appendMarkdown(`\n\n${title}`),
    command: { title, command: `checkpoints.${act}`, arguments: [ref] },
  };
}
