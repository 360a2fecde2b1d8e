import { isAtOrBelow } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { openSnapshot } from "../../checkpoints/snapshot-of";
import type { Project } from "../../project/project";
import { sweepStore } from "../../retention/sweep";
import type { PauseChange } from "../../snapshots/manifest";
import { noteUndo } from "../../turns/taken-back";
import { reviseCheckpoint } from "../save/update";
import { type Application, type ApplyOptions, applyPlan } from "./apply";
import { withoutHooks } from "./head-move";
import { isEmpty, type Plan, type Planner } from "./model";
import { planRestore, type RestoreRequest } from "./plan-restore";
import { planUndo } from "./undo";

/** Applies a plan. Old safety snapshots go as new ones come; should that fail, the next operation does it. */
export async function applyChange(
  project: Project,
  planner: Planner,
  options: ApplyOptions = {},
): Promise<Application> {
  const application = await applyPlan(project, planner, options);
  if (application.applied && !isEmpty(application.plan)) await sweepStore(project).catch(() => {});
  return application;
}

export async function restoreCheckpoint(
  project: Project,
  checkpoint: Checkpoint,
  request: RestoreRequest,
  options: ApplyOptions = {},
): Promise<Application> {
  const planner: Planner = async (signal) => {
    const plan = await planRestore(project, checkpoint, request, signal);
    const endsPause = checkpoint.paused && bringsAllBack(plan) && (await choosesAll(project, checkpoint, request));
    return endsPause ? { ...plan, pause: pauseChange(checkpoint, false) } : plan;
  };
  const acting = request.switches ? withoutHooks(project) : project;
  const application = await applyChange(acting, planner, options);
  if (application.applied && application.plan.pause) await markPaused(acting, checkpoint, false);
  return application;
}

export async function undoChanges(
  given: Project,
  id: string | undefined,
  options: ApplyOptions = {},
): Promise<Application> {
  const project = withoutHooks(given);
  let marked: Checkpoint | undefined;
  const planner: Planner = async (signal) => {
    const { pause, ...plan } = await planUndo(project, id, signal);
    const mayChange = pause && (pause.paused || bringsAllBack(plan));
    marked = mayChange
      ? listCheckpoints(project).find(({ note }) => note.state?.snapshot === pause.snapshot)
      : undefined;
    // A mark that is already right is no part of this undo, or a redo would turn it wrong.
    return marked && marked.paused !== pause?.paused ? { ...plan, pause } : plan;
  };
  const application = await applyChange(project, planner, options);
  const { pause } = application.plan;
  if (application.applied && pause && marked) await markPaused(project, marked, pause.paused);
  if (application.applied) await noteUndo(project, application.plan.cause);
  return application;
}

async function choosesAll(project: Project, checkpoint: Checkpoint, { paths }: RestoreRequest): Promise<boolean> {
  if (!paths) return true;
  const { files, unsaved } = (await openSnapshot(project, checkpoint)).manifest;
  const chosen = new Set(paths);
  return [...files, ...unsaved].every(({ path }) => path !== null && isAtOrBelow(path, chosen));
}

/**
 * Conflicts are the user's to resolve, and offering the work again would undo that. But work that was never tried
 * still waits: unsaved text with no window to take it, and a file whose place an ignored one has taken.
 */
function bringsAllBack({ conflicts, leftAlone, unsaved, hasEditors }: Plan): boolean {
  const passed = new Set(leftAlone.map(({ path }) => path));
  return (hasEditors || unsaved.length === 0) && !conflicts.some(({ path }) => passed.has(path));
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
