import * as vscode from "vscode";
import type { Host } from "../host";
import { textField } from "../shell/pick";
import { Reminder } from "./reminder";
import { goBack } from "./reopen";
import { resumeInWindow } from "./resume";

export function registerResume(host: Host): void {
  const reminder = new Reminder();
  host.context.subscriptions.push(reminder);
  const underWay = new Set<string>();

  host.command("resume", async (...args) => {
    const [argument] = args;
    const open = await host.pickProject(argument);
    if (!open) return;
    const project = { root: open.project.root };
    const isNamed = argument instanceof vscode.Uri || textField(argument, "path") !== undefined;
    // The command may come a moment after a save, or a checkout.
    const { checkpoints } = await open.refresh();
    if (!isNamed && checkpoints.length === 0) return vscode.commands.executeCommand("checkpoints.preview", project);
    // A row that was clicked while the tree redrew arrives as an empty argument, and may not have been the latest.
    const takesDefault = args.length === 0 || textField(argument, "root") !== undefined;
    const target = await host.pickCheckpoint(isNamed ? argument : project, { title: "Resume", takesDefault });
    // A double click would ask each question twice, and leave Back with nothing to undo.
    if (!target || underWay.has(target.checkpoint.absolutePath)) return;
    underWay.add(target.checkpoint.absolutePath);
    await resumeInWindow(host, target, reminder).finally(() => underWay.delete(target.checkpoint.absolutePath));
  });

  host.command("back", async () => {
    reminder.hide();
    await goBack(host);
  });
}
