import {
  type Application,
  type ApplyOptions,
  type Plan,
  type Planner,
  type Progress,
  planLines,
  previewPlan,
  questionFor,
} from "../core/actions/restore";
import type { Project } from "../core/project/project";
import { type ConfirmOptions, confirm, interruption } from "./command";
import { type Style, say, styled } from "./output";

const STYLES: Readonly<Record<string, Style>> = {
  overwrite: "yellow",
  create: "green",
  delete: "red",
  conflict: "red",
};
/** Quicker work shows no progress. */
const PROGRESS_DELAY = 1000;

export function describePlan(plan: Plan): string[] {
  return planLines(plan, (word) => styled(STYLES[word.trim()] ?? "dim", word));
}

/** Ctrl+C cancels, and on a terminal a long operation names each step. */
export function watchProgress(): Progress {
  const started = performance.now();
  const onProgress = (message: string): void => {
    if (process.stderr.isTTY && performance.now() - started > PROGRESS_DELAY) say(styled("dim", `${message}…`));
  };
  return { signal: interruption(), onProgress };
}

export type Settled = Application & { readonly wasShown?: boolean };

/** Shows the plan, asks, and applies it; and asks again about a new plan when a file has changed meanwhile. */
export async function settlePlan(
  project: Project,
  options: ConfirmOptions,
  planner: Planner,
  apply: (options: ApplyOptions) => Promise<Application>,
): Promise<Settled> {
  if (options.dryRun) return { applied: false, plan: await previewPlan(project, planner) };
  if (options.yes) return apply(watchProgress());
  for (let agreed = await previewPlan(project, planner); ; ) {
    if (agreed.steps.length > 0) await confirm(options, describePlan(agreed).join("\n"), questionFor(agreed));
    const application = await apply({ ...watchProgress(), agreed });
    if (application.applied) return { ...application, wasShown: agreed.steps.length > 0 };
    say("Files changed while you were deciding, so this is a new plan.");
    agreed = application.plan;
  }
}
