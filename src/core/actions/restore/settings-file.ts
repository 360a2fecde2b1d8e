import { SETTINGS_FILE } from "../../project/settings";
import type { Plan } from "./model";

/**
 * Leaves an existing settings file as it is. It says where the notes are and how long things are kept, so taking an
 * edit of it away could hide the very checkpoint that holds the work.
 */
export function withoutSettingsFile(plan: Plan): Plan {
  const isElse = ({ path }: { readonly path: string }): boolean => path !== SETTINGS_FILE;
  if (plan.steps.every((step) => isElse(step) || !step.workBefore)) return plan;
  return {
    ...plan,
    steps: plan.steps.filter(isElse),
    conflicts: plan.conflicts.filter(isElse),
    remarks: [...plan.remarks, `${SETTINGS_FILE} stays as it is, because it holds Checkpoint's own settings.`],
  };
}
