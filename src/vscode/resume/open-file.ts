import * as vscode from "vscode";
import { CheckpointError } from "../../core/base/errors";
import { locateFiles } from "../../core/freshness/places/locate";
import type { FileRef } from "../../core/notes/model";
import type { Target } from "../host";

/** Opens a file that a checkpoint names, under its present name and at the same line of code. */
export async function openFile({ open, checkpoint }: Target, file: FileRef): Promise<void> {
  const [located] = await locateFiles(open.project, checkpoint, [file]);
  if (!located?.now) {
    throw new CheckpointError("not-found", `${file.path} is not here.`, "It was deleted, or is on another branch.");
  }
  const { path, line } = located.now;
  const selection = line === null ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.commands.executeCommand("vscode.open", open.uriOf(path), { selection });
}
