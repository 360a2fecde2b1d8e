import { planOf } from "../../core/actions/finish";
import { describeAge } from "../../core/base/text/time";
import { isReadable } from "../../core/checkpoints/catalog";
import type { ReasonCode } from "../../core/freshness/model";
import { asPlain } from "../shell/inert";
import { nextStepFor } from "../shell/verdicts";
import { commitRows, fileRows } from "./change-rows";
import type { Look, Row } from "./row";
import { rowBelow, type Shown } from "./shown";

const MOST_PROBLEMS = 3;

/** The reasons that no file, commit or heading already gives. */
const REASONS_WITH_A_ROW: ReadonlySet<ReasonCode> = new Set(["expired", "cannot-tell", "base-commit-missing"]);

/** What a task's row expands to, but for its history. */
export function detailRows(shown: Shown): Row[] {
  return [
    ...nextStepRows(shown),
    ...reasonRows(shown),
    ...problemRows(shown),
    ...planRows(shown),
    ...fileRows(shown),
    ...commitRows(shown),
  ];
}

function nextStepRows(shown: Shown): Row[] {
  const step = nextStepFor(shown);
  if (!step) return [];
  const label = asPlain(step.text);
  const written = step.writtenAt && describeAge(step.writtenAt, shown.open.project.now());
  const look: Look = {
    id: "next",
    label,
    description: written ? "earlier" : undefined,
    icon: "arrow-right",
    spoken: "Next step",
    click: ["checkpoints.resume", shown.ref],
  };
  const origin = written ? `Written ${written}, in an earlier checkpoint.` : null;
  return [rowBelow(shown, look, `Next: ${label}`, origin, "Click to resume.")];
}

function reasonRows(shown: Shown): Row[] {
  // Why git cannot be asked stands above the tree, and why a note cannot be read is among its problems.
  if (!shown.open.state?.status || !isReadable(shown.checkpoint)) return [];
  const click = ["checkpoints.preview", shown.ref] as const;
  return shown.checkpoint.freshness.reasons
    .filter(({ code }) => REASONS_WITH_A_ROW.has(code))
    .map(({ code, message }) => rowBelow(shown, { id: code, label: brief(message), icon: "info", click }, message));
}

function problemRows(shown: Shown): Row[] {
  const click = ["checkpoints.openAsText", shown.ref] as const;
  return shown.checkpoint.note.problems
    .slice(0, MOST_PROBLEMS)
    .map(({ message }, at) =>
      rowBelow(shown, { id: `problem/${at}`, label: brief(message), icon: "info", click }, message),
    );
}

function planRows(shown: Shown): Row[] {
  const plan = planOf(shown.open.project, shown.checkpoint);
  if (!plan) return [];
  const click = ["checkpoints.openPlan", shown.ref] as const;
  return [rowBelow(shown, { id: "plan", label: plan.title, description: "plan", icon: "checklist", click }, plan.path)];
}

/** A message's first statement, without what follows from it. */
function brief(message: string): string {
  return message.replace(/(?:, so |\. |\.$).*/s, "");
}
