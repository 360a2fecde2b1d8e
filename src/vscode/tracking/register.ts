import * as vscode from "vscode";
import { hideNote, trackNote, unhideNote } from "../../core/actions/track";
import { CheckpointError } from "../../core/base/errors";
import { toRepoPath } from "../../core/base/files/paths";
import { isOurs } from "../../core/checkpoints/catalog";
import { SETTINGS_FILE } from "../../core/project/settings";
import type { Host } from "../host";
import { requireTrust } from "../shell/editing";
import { flash, inform, showFailure } from "../shell/messages";

/** The two commands that correct a guess about which files are notes. */
export function registerTracking(host: Host): void {
  host.command("notACheckpoint", (argument) => hide(host, argument));
  host.command("trackAsCheckpoint", (argument) => track(host, argument));
}

async function hide(host: Host, argument: unknown): Promise<void> {
  const target = await host.pickCheckpoint(argument, {
    title: "Not a Checkpoint",
    only: (checkpoint) => !isOurs(checkpoint),
    whenNone: "Every listed checkpoint was saved by Checkpoint, so there is none to hide.",
  });
  if (!target) return;
  requireTrust();
  const { open, checkpoint } = target;
  await hideNote(open.project, checkpoint);
  await open.refresh();
  inform(`${checkpoint.path} is no longer listed. The choice is kept in ${SETTINGS_FILE}.`, "Undo")
    .then((choice) => choice && unhideNote(open.project, checkpoint.path).then(() => open.refresh()))
    .catch((error: unknown) => showFailure(host.log, error));
}

async function track(host: Host, argument: unknown): Promise<void> {
  requireTrust();
  const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  const open = uri?.scheme === "file" ? host.projectOf(uri) : undefined;
  const path = uri && open && toRepoPath(open.project.root, uri.fsPath);
  if (!open || !path) {
    const hint = "Open a text file that is saved in this workspace, and try again.";
    throw new CheckpointError("cannot-track", "There is no file to track.", hint);
  }
  if ((await open.refresh()).checkpoints.some((checkpoint) => checkpoint.path === path))
    return flash(`${path} is already a checkpoint`);
  await trackNote(open.project, path);
  await open.refresh();
  flash(`Tracking ${path} as a checkpoint`);
}
