import { listCheckpoints } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import { reviseCheckpoint } from "../checkpoints/update";
import { lstatOrNull } from "../files/read";
import { sweepStore } from "../history/sweep";
import type { Project } from "../project";
import type { PauseChange } from "../snapshots/manifest";
import { type Application, type ApplyOptions, applyPlan } from "./apply";
import type { Plan, Planner } from "./model";
import { planRestore, type RestoreRequest } from "./restore";
import { planUndo } from "./undo";

export async function restoreCheckpoint(
  project: Project,
  checkpoint: Checkpoint,
  request: RestoreRequest,
  options: ApplyOptions = {},
): Promise<Application> {
  const planner: Planner = async (signal) => {
    const plan = await planRestore(project, checkpoint, request, signal);
    const endsPause = checkpoint.paused && !request.paths && isAllWritten(plan);
    return endsPause ? { ...plan, pause: pauseChange(checkpoint, false) } : plan;
  };
  const application = await applyPlan(project, planner, options);
  if (application.applied && application.plan.pause) await markPaused(project, checkpoint, false);
  return tidied(project, application);
}

export async function undoChanges(
  project: Project,
  id: string | undefined,
  options: ApplyOptions = {},
): Promise<Application> {
  const application = await applyPlan(project, (signal) => planUndo(project, id, signal), options);
  const { pause } = application.plan;
  if (application.applied && pause && (pause.paused || isAllWritten(application.plan))) {
    const checkpoint = listCheckpoints(project).find(({ note }) => note.state?.snapshot === pause.snapshot);
    if (checkpoint) await markPaused(project, checkpoint, pause.paused);
  }
  return tidied(project, application);
}

function isAllWritten({ conflicts }: Plan): boolean {
  return conflicts.every(({ kind }) => kind === "marked" || kind === "deleted-since");
}

export function pauseChange({ note }: Checkpoint, paused: boolean): PauseChange | undefined {
  const snapshot = note.state?.snapshot;
  return snapshot === undefined ? undefined : { snapshot, paused };
}

/** The files are already right, so a note that cannot be rewritten merely keeps its mark. */
export async function markPaused(project: Project, checkpoint: Checkpoint, paused: boolean): Promise<void> {
  if (checkpoint.paused === paused || !lstatOrNull(checkpoint.absolutePath)) return;
  const id = checkpoint.note.state?.snapshot;
  await reviseCheckpoint(project, checkpoint, ({ note }) =>
    note.state && note.state.snapshot === id ? { state: { ...note.state, paused: paused || undefined } } : {},
  ).catch(() => {});
}

/** Old safety snapshots go as new ones come. Should that fail, the next operation does it. */
export async function tidied(project: Project, application: Application): Promise<Application> {
  if (application.applied && application.plan.steps.length > 0) await sweepStore(project).catch(() => {});
  return application;
}
