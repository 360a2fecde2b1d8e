import type { Checkpoint } from "../checkpoints/model";
import { reviseCheckpoint } from "../checkpoints/update";
import { lstatOrNull } from "../files/read";
import { sweepStore } from "../history/sweep";
import type { Project } from "../project";
import { type Application, type ApplyOptions, applyPlan } from "./apply";
import { planRestore, type RestoreRequest } from "./restore";
import { planUndo } from "./undo";

export async function restoreCheckpoint(
  project: Project,
  checkpoint: Checkpoint,
  request: RestoreRequest,
  options: ApplyOptions = {},
): Promise<Application> {
  const application = await applyPlan(project, (signal) => planRestore(project, checkpoint, request, signal), options);
  const isAllBack =
    !request.paths && application.plan.conflicts.every(({ kind }) => kind === "marked" || kind === "deleted-since");
  if (application.applied && isAllBack) await endPause(project, checkpoint);
  return tidied(project, application);
}

export async function undoChanges(
  project: Project,
  id: string | undefined,
  options: ApplyOptions = {},
): Promise<Application> {
  return tidied(project, await applyPlan(project, (signal) => planUndo(project, id, signal), options));
}

/** The files are already right, so a note that cannot be rewritten merely stays marked as paused. */
export async function endPause(project: Project, checkpoint: Checkpoint): Promise<void> {
  if (!checkpoint.paused || !lstatOrNull(checkpoint.absolutePath)) return;
  const id = checkpoint.note.state?.snapshot;
  await reviseCheckpoint(project, checkpoint, ({ note }) =>
    note.state && note.state.snapshot === id ? { state: { ...note.state, paused: undefined } } : {},
  ).catch(() => {});
}

/** Old safety snapshots go as new ones come. Should that fail, the next operation does it. */
export async function tidied(project: Project, application: Application): Promise<Application> {
  if (application.applied && application.plan.steps.length > 0) await sweepStore(project).catch(() => {});
  return application;
}
