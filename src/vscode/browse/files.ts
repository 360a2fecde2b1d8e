import * as vscode from "vscode";
import type { FileFreshness } from "../../core/freshness/model";
import { describeChange } from "../../core/freshness/reasons";
import type { Host, Target } from "../host";
import { openFile } from "../resume/open-file";
import { asLabel, asLine } from "../shell/inert";
import { inform } from "../shell/messages";
import { textField } from "../shell/pick";
import { hasChanged } from "../shell/verdicts";
import { showFileChanges } from "../snapshots/compare";

export async function showChangesSince(host: Host, argument: unknown): Promise<void> {
  const target = await host.pickCheckpoint(argument, {
    title: "Show Changes Since Checkpoint",
    takesDefault: true,
    only: ({ freshness }) => freshness.files.some(hasChanged),
    whenNone: "No checkpoint's files have changed.",
  });
  const file = target && (await chooseFile(target, textField(argument, "file")));
  if (target && file) await showFileChanges(target, file.path, file.renamedTo);
}

export async function openFileInPlay(host: Host, argument: unknown): Promise<void> {
  const path = textField(argument, "file");
  const target = path === undefined ? undefined : await host.pickCheckpoint(argument, { title: "Open File" });
  const file = target?.checkpoint.basis.files.find((one) => one.path === path);
  if (target && path !== undefined) await openFile(target, file ?? { path, line: null });
}

async function chooseFile({ checkpoint }: Target, path: string | undefined): Promise<FileFreshness | undefined> {
  const files = checkpoint.freshness.files.filter((file) =>
    path === undefined ? hasChanged(file) : file.path === path,
  );
  if (files.length === 0) void inform(`No file of "${asLine(checkpoint.title, 60)}" has changed since.`);
  if (files.length <= 1) return files[0];
  const items = files.map((file) => ({ label: asLabel(file.path), description: asLabel(describeChange(file)), file }));
  const title = `Changes Since "${asLine(checkpoint.title, 60)}"`;
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "Choose a file" }))?.file;
}
