import * as vscode from "vscode";
import type { Host } from "../host";
import { stateOf, textField } from "../shell/pick";
import { recoverableIn, recoverableNamedBy } from "../snapshots/target";
import { PreviewPanel, type Subject, VIEW_TYPE } from "./panel";
import { briefingSubject, checkpointSubject, recoverableSubject } from "./subjects";

export function registerPreview(host: Host): void {
  const panel = new PreviewPanel(host);
  host.context.subscriptions.push(
    panel,
    host.onDidRefresh((open) => panel.update(open)),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (tab, state: unknown) => {
        const subject = await subjectBeforeReload(host, state).catch(() => undefined);
        if (subject) panel.revive(tab, subject);
        else tab.dispose();
      },
    }),
  );
  host.command("preview", async (argument) => {
    const subject = await findSubject(host, argument);
    // A row keeps the focus, so that the arrow keys go on through the list.
    if (subject) await panel.show(subject, textField(argument, "root") !== undefined);
  });
}

/** `state` is what the page last remembered. Undefined when its subject has gone since. */
async function subjectBeforeReload(host: Host, state: unknown): Promise<Subject | undefined> {
  const [id, root] = [textField(state, "id"), textField(state, "root")];
  const open = root === undefined ? undefined : await host.pickProject({ root });
  if (!open) return undefined;
  if (id === root) return briefingSubject(open);
  const checkpoint = (await stateOf(open)).checkpoints.find(({ absolutePath }) => absolutePath === id);
  if (checkpoint) return checkpointSubject({ open, checkpoint });
  const recoverable = (await recoverableIn(open)).find(({ ref }) => ref.name === id);
  return recoverable && recoverableSubject(open, recoverable);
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
