import * as vscode from "vscode";
import { moveToTrash, PAUSED_WARNING, removeNoteFile } from "../../core/actions/trash";
import { count } from "../../core/base/text/words";
import { listRecoverable } from "../../core/checkpoints/recoverable";
import type { Target } from "../host";
import { saveOpenNote } from "../shell/editing";
import { asLine } from "../shell/inert";
import { ask, inform, showFailure } from "../shell/messages";

/** In a repository the checkpoint stays recoverable, so nothing is asked unless it holds paused work. */
export async function deleteCheckpoint(target: Target, log: vscode.LogOutputChannel): Promise<void> {
  const { open, checkpoint } = target;
  const name = `"${asLine(checkpoint.title, 60)}"`;
  if (!open.project.repo) return deleteForGood(target, name);
  const days = count(open.project.settings.recoverableDays, "day");
  const atStake = `${PAUSED_WARNING} It stays in Trash for ${days}.`;
  if (checkpoint.paused && !(await ask(`Delete ${name}?`, atStake, "Delete"))) return;
  await saveOpenNote(checkpoint);
  await moveToTrash(open.project, checkpoint);
  await open.refresh();
  inform(`Deleted ${name}. It stays in Trash for ${days}.`, "Put Back")
    .then((choice) => choice && putBack(target))
    .catch((error: unknown) => showFailure(log, error));
}

async function deleteForGood({ open, checkpoint }: Target, name: string): Promise<void> {
  const atStake = `Without git, ${checkpoint.path} cannot be put back.`;
  if (!(await ask(`Delete ${name} permanently?`, atStake, "Delete"))) return;
  await removeNoteFile(checkpoint);
  await open.refresh();
}

async function putBack({ open, checkpoint }: Target): Promise<void> {
  const found = await listRecoverable(open.project, (await open.refresh()).checkpoints);
  const recoverable = found.find((one) => one.why === "deleted" && one.checkpoint.path === checkpoint.path);
  if (recoverable)
    await vscode.commands.executeCommand("checkpoints.putBack", { root: open.project.root, recoverable });
}
