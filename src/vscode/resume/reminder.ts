import type * as vscode from "vscode";
import { MINUTE } from "../../core/base/text/time";
import type { Target } from "../host";
import { textTooltip } from "../shell/tooltip";
import { describeStep, nextStepFor } from "../shell/verdicts";
import { remind } from "../status/reminders";

const SHOWN_FOR = 3 * MINUTE;
const BACK = "checkpoints.back";

/** For a few minutes after a resume, the status bar item holds the next step, and its tooltip the way back. */
export class Reminder implements vscode.Disposable {
  private shown: vscode.Disposable | undefined;

  async show(target: Target): Promise<void> {
    const { open, checkpoint } = target;
    const next = await nextStepFor(target);
    const text = next ? describeStep(next) : `Resumed ${checkpoint.title}`;
    const tooltip = textTooltip(text, "Click to preview the checkpoint.");
    tooltip.appendMarkdown(`\n\n[Go Back to Previous Editors](command:${BACK})`).isTrusted = {
      enabledCommands: [BACK],
    };
    const ref = { root: open.project.root, path: checkpoint.path };
    const command = { title: "Preview", command: "checkpoints.preview", arguments: [ref] };
    this.hide();
    this.shown = remind({ open, icon: "arrow-right", text, tooltip, command }, SHOWN_FOR);
  }

  hide(): void {
    this.shown?.dispose();
  }

  dispose(): void {
    this.hide();
  }
}
