import * as vscode from "vscode";
import { CheckpointError } from "../../core/base/errors";
import { realPathOf } from "../../core/base/files/paths";
import type { Checkpoint } from "../../core/checkpoints/model";

/** The menus hide what writes in an untrusted workspace, but a link or another extension could still ask for it. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  const hint = "Trust the workspace to save or change checkpoints.";
  throw new CheckpointError("untrusted", "Nothing is written in an untrusted workspace.", hint);
}

/** A change on disk beneath an editor with unsaved text would leave the user to choose which of the two to lose. */
export async function saveOpenNote({ absolutePath, path }: Checkpoint): Promise<void> {
  const note = realPathOf(absolutePath);
  const document = vscode.workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && realPathOf(uri.fsPath) === note,
  );
  if (!document || (await document.save())) return;
  throw new CheckpointError("unsaved", `${path} has edits that could not be saved.`, "Save or revert them first.");
}
