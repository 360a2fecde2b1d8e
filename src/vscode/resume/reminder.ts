import * as vscode from "vscode";
import { MINUTE } from "../../core/base/text/time";
import type { Target } from "../host";
import { asLabel } from "../shell/inert";
import { textTooltip } from "../shell/tooltip";
import { describeStep, nextStepFor } from "../shell/verdicts";

const SHOWN_FOR = 3 * MINUTE;
const LONGEST_STEP = 70;

/** For a few minutes after a resume, the status bar holds the next step and the way back. */
export class Reminder implements vscode.Disposable {
  private readonly step = vscode.window.createStatusBarItem("nextStep", vscode.StatusBarAlignment.Left, -101);
  private readonly back = vscode.window.createStatusBarItem("back", vscode.StatusBarAlignment.Left, -100);
  private timer: NodeJS.Timeout | undefined;

  constructor() {
    this.step.name = "Checkpoint: Next Step";
    this.back.name = "Checkpoint: Back";
    this.back.text = "$(discard) Back";
    this.back.tooltip = "Go back to the editors that were open before";
    this.back.command = "checkpoints.back";
  }

  show(target: Target): void {
    const { open, checkpoint } = target;
    const next = nextStepFor(target);
    const label = asLabel(next ? describeStep(next) : `Resumed ${checkpoint.title}`, LONGEST_STEP);
    const ref = { root: open.project.root, path: checkpoint.path };
    this.step.text = `$(arrow-right) ${label}`;
    this.step.tooltip = textTooltip(next?.text, "Click to preview the checkpoint.");
    this.step.command = { title: "Preview", command: "checkpoints.preview", arguments: [ref] };
    this.step.show();
    this.back.show();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.hide(), SHOWN_FOR);
  }

  hide(): void {
    this.step.hide();
    this.back.hide();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.step.dispose();
    this.back.dispose();
  }
}
