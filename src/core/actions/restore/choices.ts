import { CheckpointError } from "../../base/errors";
import type { Checkpoint } from "../../checkpoints/model";
import type { Project } from "../../project/project";
import { isSamePlan, previewPlan } from "./apply";
import { isEmpty, type Plan } from "./model";
import { planRestore, type RestoreMode } from "./plan-restore";

export type RestoreChoice = { readonly mode: RestoreMode; readonly plan: Plan };

/** Of these ways to restore, those that would really differ. One that would be refused is not among them. */
export async function restoreChoices(
  project: Project,
  checkpoint: Checkpoint,
  { modes, paths }: { readonly modes: readonly RestoreMode[]; readonly paths?: readonly string[] },
  signal?: AbortSignal,
): Promise<RestoreChoice[]> {
  const choices: RestoreChoice[] = [];
  let refusal: CheckpointError | undefined;
  for (const mode of modes) {
    try {
      const plan = await previewPlan(project, () => planRestore(project, checkpoint, { mode, paths }, signal), signal);
      if (!choices.some((choice) => isSamePlan(choice.plan, plan))) choices.push({ mode, plan });
    } catch (error) {
      if (!(error instanceof CheckpointError) || error.code !== "cannot-undo") throw error;
      refusal ??= error;
    }
  }
  if (refusal && choices.every(({ plan }) => isEmpty(plan))) throw refusal;
  return choices;
}
