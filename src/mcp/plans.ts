import * as z from "zod";
import {
  type Application,
  type ApplyOptions,
  describeLeftAlone,
  isEmpty,
  type Plan,
  type Planner,
  planJson,
  planLines,
  previewPlan,
} from "../core/actions/restore";
import type { Answer, Call } from "./tool";

export const PLAN_OUTPUT = {
  applied: z.boolean(),
  overwritten: z.array(z.string()),
  created: z.array(z.string()),
  deleted: z.array(z.string()),
  conflicts: z.array(z.looseObject({ path: z.string(), kind: z.string() })),
};

export type PlanRequest = {
  /** The same for the call that shows a plan and the one that confirms it. */
  readonly key: string;
  readonly confirm?: boolean;
  readonly planner: Planner;
  readonly apply: (options: ApplyOptions) => Promise<Application>;
  readonly done: (plan: Plan) => string;
  readonly nothing: string;
};

const MOST_LINES = 100;

/** A confirmation agrees to the plan that was last shown for the same request, not to whatever it has become. */
export class ShownPlans {
  private readonly shown = new Map<string, Plan>();

  async settle(
    { project, signal }: Call,
    request: PlanRequest,
  ): Promise<Required<Answer> & { application: Application }> {
    const key = `${project.root}\0${request.key}`;
    const application = request.confirm
      ? await request.apply({ agreed: this.shown.get(key), signal })
      : { applied: false, plan: await previewPlan(project, request.planner, signal) };
    const { applied, plan } = application;
    if (applied) this.shown.delete(key);
    else this.shown.set(key, plan);
    const outcome = outcomeOf(application, request);
    return {
      application,
      text: [...describePlan(plan), outcome].join("\n"),
      data: { outcome, ...planJson(plan, applied) },
      notices: describeLeftAlone(project.settings, plan),
    };
  }
}

function describePlan(plan: Plan): string[] {
  const lines = planLines(plan);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `  and ${lines.length - MOST_LINES} more`] : lines;
}

function outcomeOf({ applied, plan }: Application, { confirm, done, nothing }: PlanRequest): string {
  if (isEmpty(plan)) return nothing;
  if (applied) return done(plan);
  const why = confirm ? "Files changed after the last plan, so this is a new one." : "This is only the plan.";
  return `${why} Nothing was changed. To carry it out, call again with confirm: true.`;
}
