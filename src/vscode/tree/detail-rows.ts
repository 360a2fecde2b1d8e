import { planOf } from "../../core/actions/finish";
import { nameSome } from "../../core/base/text/words";
import { isReadable } from "../../core/checkpoints/catalog";
import { unfilledParts } from "../../core/checkpoints/items";
import type { ReasonCode } from "../../core/freshness/model";
import { commitRows, fileRows } from "./change-rows";
import type { Loaded } from "./extras";
import { checkRows, itemRows } from "./item-rows";
import type { Look, Row } from "./row";
import { rowBelow, type Shown } from "./shown";

const MOST_PROBLEMS = 3;

/** The reasons that no file, commit or heading already gives. */
const REASONS_WITH_A_ROW: ReadonlySet<ReasonCode> = new Set([
  "expired",
  "future-date",
  "cannot-tell",
  "base-commit-missing",
]);

/** What a task's row expands to, but for its history. */
export function detailRows(shown: Shown, loaded: Loaded): Row[] {
  return [
    ...landedRows(shown),
    ...unfilledRows(shown),
    ...itemRows(shown, loaded),
    ...checkRows(shown),
    ...reasonRows(shown),
    ...problemRows(shown),
    ...planRows(shown),
    ...fileRows(shown),
    ...commitRows(shown),
  ];
}

function landedRows(shown: Shown): Row[] {
  const { landedIn } = shown.checkpoint.freshness;
  if (landedIn === null) return [];
  const click = ["checkpoints.finish", shown.ref] as const;
  const look: Look = {
    id: "landed",
    label: "Finish the task…",
    description: `it is in ${landedIn}`,
    icon: "git-merge",
    click,
  };
  return [rowBelow(shown, look, `Its branch has landed in ${landedIn}.`)];
}

function unfilledRows(shown: Shown): Row[] {
  const parts = unfilledParts(shown.checkpoint);
  if (parts.length === 0) return [];
  const click = ["checkpoints.openAsText", shown.ref] as const;
  const look: Look = { id: "unfilled", label: `Fill in ${nameSome(parts, 2)}`, icon: "edit", click };
  return [rowBelow(shown, look, `Still to be written: ${nameSome(parts, parts.length)}.`)];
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
