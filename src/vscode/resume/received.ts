import * as vscode from "vscode";
import { planRestore, planSwitch, type RestoreRequest, restoreCheckpoint } from "../../core/actions/restore";
import { CheckpointError } from "../../core/base/errors";
import { snapshotRefOf } from "../../core/checkpoints/snapshot-of";
import type { Host, ProjectState, Target } from "../host";
import { asLine } from "../shell/inert";
import { ask } from "../shell/messages";
import { settle } from "../snapshots/settle";

const REQUEST: RestoreRequest = { mode: "keep-edits", switches: true };

/** One plan for a received checkpoint's branch, commits and edits. Null when it needs no switch, like any other. */
export async function arrive(
  host: Host,
  { open, checkpoint }: Target,
  { status }: ProjectState,
): Promise<"switched" | "left" | null> {
  const { project } = open;
  if (!checkpoint.note.state?.received || !status || !(await snapshotRefOf(project, checkpoint))) return null;
  const title = asLine(checkpoint.title, 80);
  try {
    const move = await planSwitch(project, checkpoint, status);
    if (!move) return null;
    const application = await settle(host, open, {
      question: `Resume "${title}" from ${asLine(checkpoint.note.state.received.sender.name, 40)}?`,
      button: "Resume",
      progress: `Resuming "${title}"`,
      planner: (signal) => planRestore(project, checkpoint, REQUEST, signal),
      apply: (options) => restoreCheckpoint(project, checkpoint, REQUEST, options),
      done: () => `Resumed "${title}" on ${move.to.branch ?? "a detached HEAD"}.`,
      nothing: `"${title}" is already here.`,
    });
    return application ? "switched" : "left";
  } catch (error) {
    if (!(error instanceof CheckpointError) || error.code !== "diverged") throw error;
    if (await ask(`Open "${title}" in a fork?`, asLine(error.message), "Fork")) {
      await vscode.commands.executeCommand("checkpoints.fork", { root: project.root, path: checkpoint.path });
    }
    return "left";
  }
}
