import { posix } from "node:path";
import * as vscode from "vscode";
import { compareTurn, listTurns, openTurn, titleOf } from "../../core/actions/turns";
import { realPathOf, toRepoPath } from "../../core/base/files/paths";
import type { Host, OpenProject } from "../host";
import { asLine } from "../shell/inert";
import { inform } from "../shell/messages";
import { textField } from "../shell/pick";
import { type Change, savedFileUri, showChanges } from "../snapshots/saved-files";
import { pickAmong, type TurnTarget } from "./pick";

/** A whole turn in the multi-file diff editor; one of its files in the plain one. */
export async function showTurn({ open, id, file }: TurnTarget): Promise<void> {
  const { turn } = await openTurn(open.project, id);
  const { differences, notices } = await compareTurn(open.project, turn, file === undefined ? undefined : [file]);
  if (differences.length === 0) {
    return void inform(["This turn has no change to show.", ...notices.map(({ message }) => message)].join(" "));
  }
  const title = asLine(titleOf(turn), 40);
  const only = differences.find(({ path }) => path === file);
  if (only) {
    const sides = [only.before, only.after].map((side) => savedFileUri(open, only.path, side));
    await vscode.commands.executeCommand("vscode.diff", ...sides, `${asLine(posix.basename(only.path))} (${title})`);
    return;
  }
  const changes = differences.map(({ path, before, after }): Change => {
    const [left, right] = [before, after].map((side) => (side ? savedFileUri(open, path, side) : undefined));
    return [open.uriOf(path), left, right];
  });
  await showChanges(title, changes);
}

/** The prompts that changed a row's file, a menu's, or the active editor's. */
export async function showFileTurns(host: Host, argument: unknown): Promise<void> {
  const found = await fileNamedBy(host, argument);
  if (!found) return void inform("Open a file of the repository to see which prompts changed it.");
  const { open, file } = found;
  const turns = await listTurns(open.project, file === undefined ? undefined : [file]);
  const name = asLine(posix.basename(file ?? open.uriOf("").path), 60);
  if (turns.length === 0) return void inform(`No recorded prompt changed ${name}.`);
  const id = await pickAmong(open, turns, `Prompts that changed ${name}`);
  if (id !== undefined) await showTurn({ open, id, file });
}

/** No file stands for the whole repository. */
async function fileNamedBy(host: Host, argument: unknown): Promise<{ open: OpenProject; file?: string } | undefined> {
  const file = textField(argument, "file");
  if (file !== undefined) {
    const open = await host.pickProject(argument);
    return open && { open, file };
  }
  const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  const open = uri && host.projectOf(uri);
  return uri && open && { open, file: toRepoPath(open.project.root, realPathOf(uri.fsPath)) ?? undefined };
}
