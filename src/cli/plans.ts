import {
  type Application,
  type ApplyOptions,
  describeLeftAlone,
  isEmpty,
  type Plan,
  type Planner,
  type Progress,
  planJson,
  planLines,
  previewPlan,
  questionFor,
} from "../core/actions/restore";
import type { Project } from "../core/project/project";
import { type ConfirmOptions, confirm, EXIT, interruption, type Outcome } from "./command";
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
    if (!isEmpty(agreed)) await confirm(options, describePlan(agreed).join("\n"), questionFor(agreed));
    const application = await apply({ ...watchProgress(), agreed });
    if (application.applied) return { ...application, wasShown: !isEmpty(agreed) };
    say("Files changed while you were deciding, so this is a new plan.");
    agreed = application.plan;
  }
}

/** The plan, unless it was shown with the question, and how it ended. Conflicts make the exit code 1. */
export function planOutcome(
  { settings }: Project,
  { applied, plan, wasShown }: Settled,
  wording: { readonly done: string; readonly nothing: string; readonly json: object },
): Outcome {
  const ending = isEmpty(plan) ? wording.nothing : applied ? wording.done : "This was a dry run; nothing was changed.";
  const lines = describePlan(wasShown || isEmpty(plan) ? { ...plan, steps: [], texts: [], remarks: [] } : plan);
  return {
    json: () => ({ ...wording.json, ...planJson(plan, applied) }),
    text: () => [...lines, ending].join("\n"),
    notices: describeLeftAlone(settings, plan),
    exitCode: plan.conflicts.length > 0 ? EXIT.no : EXIT.done,
  };
}
