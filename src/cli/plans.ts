import type { Project } from "../core/project";
import { type Application, type ApplyOptions, type Progress, previewPlan } from "../core/restore/apply";
import { ACTIONS, type Action, describeConflict, pathsFor, questionFor } from "../core/restore/describe";
import type { Plan, Planner } from "../core/restore/model";
import { type ConfirmOptions, confirm, interruption } from "./command";
import { type Style, say, styled } from "./output";

const LOOKS: Record<Action, { readonly word: string; readonly style: Style }> = {
  overwrite: { word: "overwrite", style: "yellow" },
  create: { word: "create", style: "green" },
  delete: { word: "delete", style: "red" },
  index: { word: "restage", style: "dim" },
};
const WORD_WIDTH = LOOKS.overwrite.word.length;
/** Quicker work shows no progress. */
const PROGRESS_DELAY = 1000;

/** A path on one line, quoted only where it must be. */
export function showPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

export function describePlan(plan: Plan): string[] {
  const row = (style: Style, word: string, text: string): string =>
    `  ${styled(style, word.padEnd(WORD_WIDTH))}  ${text}`;
  return [
    ...plan.remarks,
    ...ACTIONS.flatMap((action) =>
      pathsFor(plan, action).map((path) => row(LOOKS[action].style, LOOKS[action].word, showPath(path))),
    ),
    ...plan.conflicts.map((conflict) =>
      row("red", "conflict", `${showPath(conflict.path)}: ${describeConflict(conflict)}`),
    ),
  ];
}

export function planJson(plan: Plan, applied: boolean): Record<string, unknown> {
  return {
    applied,
    overwritten: pathsFor(plan, "overwrite"),
    created: pathsFor(plan, "create"),
    deleted: pathsFor(plan, "delete"),
    restaged: pathsFor(plan, "index"),
    conflicts: plan.conflicts,
    leftAlone: plan.leftAlone,
    unsaved: plan.unsaved.map(({ path, name }) => ({ path, name })),
    remarks: plan.remarks,
  };
}

/** Ctrl+C cancels, and on a terminal a long operation names each step. */
export function watchProgress(): Progress {
  const started = performance.now();
  const onProgress = (message: string): void => {
    if (process.stderr.isTTY && performance.now() - started > PROGRESS_DELAY) say(styled("dim", `${message}…`));
  };
  return { signal: interruption(), onProgress };
}

/** Shows the plan, asks, and applies it; and asks again about a new plan when a file has changed meanwhile. */
export async function settlePlan(
  project: Project,
  options: ConfirmOptions,
  planner: Planner,
  apply: (options: ApplyOptions) => Promise<Application>,
): Promise<Application> {
  if (options.dryRun) return { applied: false, plan: await previewPlan(project, planner) };
  if (options.yes) return apply(watchProgress());
  for (let agreed = await previewPlan(project, planner); ; ) {
    if (agreed.steps.length > 0) await confirm(options, describePlan(agreed).join("\n"), questionFor(agreed));
    const application = await apply({ ...watchProgress(), agreed });
    if (application.applied) return application;
    say("Files changed while you were deciding, so this is a new plan.");
    agreed = application.plan;
  }
}
