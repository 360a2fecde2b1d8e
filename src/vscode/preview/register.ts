import * as vscode from "vscode";
import type { Host } from "../host";
import { stateOf, textField } from "../shell/pick";
import { recoverableNamedBy } from "../snapshots/target";
import { PreviewPanel, type Subject } from "./panel";
import { briefingSubject, checkpointSubject, recoverableSubject } from "./subjects";

export function registerPreview(host: Host): void {
  const panel = new PreviewPanel(host);
  host.context.subscriptions.push(
    panel,
    host.onDidRefresh((open) => panel.update(open)),
  );
  host.command("preview", async (argument) => {
    const subject = await findSubject(host, argument);
    // A row keeps the focus, so that the arrow keys go on through the list.
    if (subject) await panel.show(subject, textField(argument, "root") !== undefined);
  });
}

async function findSubject(host: Host, argument: unknown): Promise<Subject | undefined> {
  let named = argument;
  if (!(argument instanceof vscode.Uri) && textField(argument, "path") === undefined) {
    const open = await host.pickProject(argument);
    if (!open) return undefined;
    const recoverable = await recoverableNamedBy(open, argument);
    if (recoverable) return recoverableSubject(open, recoverable);
    if ((await stateOf(open)).checkpoints.length === 0) return briefingSubject(open);
    named = { root: open.project.root };
  }
  const target = await host.pickCheckpoint(named, { title: "Preview" });
  return target && checkpointSubject(target);
}
