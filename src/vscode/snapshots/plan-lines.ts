import { ACTIONS, type Action, changedPaths, type Plan, pathsFor } from "../../core/actions/restore";
import { count, nameSome } from "../../core/base/text/words";
import { asLine } from "../shell/inert";

export const MOST_LINES = 5;
export const PLANNED_AGAIN = "Files changed while you were deciding, so this is a new plan.";

const VERBS: Record<Action, string> = {
  overwrite: "Changes",
  create: "Creates",
  delete: "Deletes",
  restage: "Restages",
};
const LONGEST_NAME = 40;

/** A plan in a dialog's few lines. Files are named while there is room for that and for every warning, else counted. */
export function dialogLines(plan: Plan, opening: readonly string[] = []): string[] {
  const named = [
    ...ACTIONS.flatMap((action) => listLine(VERBS[action], pathsFor(plan, action))),
    ...listLine(
      "Changes unsaved text in",
      plan.texts.map(({ path, name }) => path ?? name),
    ),
  ];
  const warnings = [
    ...listLine(
      "Conflicts in",
      plan.conflicts.map(({ path }) => path),
    ),
    ...plan.remarks.map((remark) => asLine(remark)),
    ...leftAloneLine(plan),
  ];
  const fits = opening.length + named.length + warnings.length <= MOST_LINES;
  return [...opening, ...(fits ? named : [`This ${countChanges(plan)}.`]), ...warnings].slice(0, MOST_LINES);
}

/** "changes 2 files, creates 1 and deletes 1" */
export function countChanges(plan: Plan): string {
  const onDisk = ACTIONS.map((action) => [VERBS[action].toLowerCase(), pathsFor(plan, action).length] as const);
  const onlyInEditors = changedPaths(plan).length - plan.steps.length;
  const parts = [...onDisk, ["changes unsaved text in", onlyInEditors] as const]
    .filter(([, amount]) => amount > 0)
    .map(([verb, amount], index) => `${verb} ${index === 0 ? count(amount, "file") : amount}`);
  return nameSome(parts, parts.length) || "changes no file";
}

export function leftAloneLine({ leftAlone }: Plan): string[] {
  return listLine("Leaves alone", [...new Set(leftAlone.map(({ path }) => path))]);
}

/** "Creates a, b, c and 2 more." No line when there are no names. */
export function listLine(opening: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [`${opening} ${nameSome(paths.map(shortPath))}.`] : [];
}

/** A long path gives up its start, since its end tells files apart. */
function shortPath(path: string): string {
  const characters = Array.from(asLine(path, Infinity));
  return characters.length > LONGEST_NAME ? `…${characters.slice(1 - LONGEST_NAME).join("")}` : characters.join("");
}
