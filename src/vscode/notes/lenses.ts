import * as vscode from "vscode";
import type { CheckpointRef, Target } from "../host";
import { asLabel } from "../shell/inert";
import { canUpdate, joinFacts, lookOf } from "../shell/verdicts";

export function commandOn({ open, checkpoint }: Target, name: string, title: string, tooltip?: string): vscode.Command {
  const ref: CheckpointRef = { root: open.project.root, path: checkpoint.path };
  return { command: `checkpoints.${name}`, title, tooltip, arguments: [ref] };
}

export function lensesOf(target: Target): vscode.CodeLens[] {
  const { summary, reasons } = target.checkpoint.freshness;
  const { icon, word } = lookOf(target.checkpoint);
  const why = [...reasons.map(({ message }) => asLabel(message)), "Click to preview."].join(" ");
  // A lens drops an ordinary space after an icon.
  const commands = [
    commandOn(target, "preview", `$(${icon})\u00a0${joinFacts(word, asLabel(summary, 80))}`, why),
    commandOn(target, "resume", "Resume", "Reopen this checkpoint's editors"),
  ];
  if (canUpdate(target.checkpoint)) {
    commands.push(commandOn(target, "update", "Update", "Bring this checkpoint to the present"));
  }
  return commands.map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
}
