import { count, listLines } from "../../base/text/words";
import type { Project } from "../../project/project";
import type { Finished, FinishPlan } from "./finish";
import { describeLesson, type Lesson } from "./lessons";

export function describeFinishPlan(project: Project, plan: FinishPlan, chosen: readonly Lesson[]): string {
  const { archived, automatic, staying } = plan;
  const ids = archived.map(({ id }) => id);
  const days = count(project.settings.recoverableDays, "day");
  return [
    ...describeBranchOf(plan),
    `Moves ${count(ids.length, "checkpoint")} to ${plan.archiveFolder}, with a summary:`,
    ...listLines(ids, Infinity),
    ...(automatic.length > 0 ? [`Removes ${count(automatic.length, "automatic checkpoint")} of this task.`] : []),
    ...staying.map(({ checkpoint, because }) => `Leaves ${checkpoint.id}, because ${because}.`),
    ...(chosen.length > 0
      ? [`Remembers in ${plan.memoryFolder}:`, ...listLines(chosen.map(describeLesson), Infinity)]
      : []),
    ...(project.repo ? [`Snapshots stay recoverable for ${days}. Your working files stay as they are.`] : []),
  ].join("\n");
}

/** Whether the work is merged, where that is known. */
export function describeBranchOf({ landedIn, unmerged }: FinishPlan): string[] {
  if (landedIn !== null) return [`Its work landed in ${landedIn}.`];
  return unmerged === null ? [] : [`Its branch, ${unmerged}, is not merged into this one.`];
}

export function describeFinished(plan: FinishPlan, { summary, memories }: Finished): string {
  const kept =
    memories.length > 0 ? ` Kept ${count(memories.length, "memory", "memories")} in ${plan.memoryFolder}.` : "";
  return `Archived ${count(plan.archived.length, "checkpoint")} as ${summary.path}.${kept}`;
}

/** What the command line and the MCP server answer. `finished` is null for a plan that was not carried out. */
export function finishJson(
  plan: FinishPlan,
  chosen: readonly Lesson[],
  finished: Finished | null,
): Record<string, unknown> {
  return {
    applied: finished !== null,
    title: plan.title,
    landedIn: plan.landedIn,
    archived: plan.archived.map(({ id }) => id),
    removedAutomatic: plan.automatic.map(({ id }) => id),
    left: plan.staying.map(({ checkpoint, because }) => ({ id: checkpoint.id, because })),
    lessons: plan.lessons.map((lesson, index) => {
      return { number: index + 1, kind: lesson.kind, text: lesson.text, remembered: chosen.includes(lesson) };
    }),
    summary: finished?.summary.path ?? null,
    memories: finished?.memories ?? [],
  };
}
