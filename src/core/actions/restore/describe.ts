import type { Problem } from "../../base/errors";
import { count, nameSome, shellWord, showPath } from "../../base/text/words";
import type { TextChange } from "../../editors/window-client";
import type { Settings } from "../../project/settings";
import { describeLeftOut } from "../../snapshots/leave-out";
import type { Conflict, Plan, Step } from "./model";
import type { RestoreMode } from "./plan-restore";

/** `restage` is a change to the staged version alone. */
export const ACTIONS = ["overwrite", "create", "delete", "restage"] as const;
export type Action = (typeof ACTIONS)[number];

export function actionOf({ work, workBefore }: Step): Action {
  if (work === undefined) return "restage";
  if (work === null) return "delete";
  return workBefore ? "overwrite" : "create";
}

export function pathsFor({ steps }: Plan, action: Action): string[] {
  return steps.filter((step) => actionOf(step) === action).map(({ path }) => path);
}

function textActionOf({ before, after }: TextChange): "added" | "replaced" | "removed" {
  return after === null ? "removed" : before === null ? "added" : "replaced";
}

/** "Overwrite 3 files, create 1 and delete 2?" */
export function questionFor(plan: Plan): string {
  const parts = ACTIONS.map((action) => [action, pathsFor(plan, action).length] as const)
    .filter(([, amount]) => amount > 0)
    .map(([verb, amount], index) => `${verb} ${index === 0 ? count(amount, "file") : amount}`);
  if (plan.texts.length > 0) parts.push(`change the unsaved text of ${count(plan.texts.length, "editor")}`);
  if (plan.move) parts.unshift("move HEAD");
  const question = nameSome(parts, parts.length);
  return `${question.charAt(0).toUpperCase()}${question.slice(1)}?`;
}

export function describeConflict({ kind }: Conflict): string {
  return {
    marked: "both changed the same lines; see the conflict markers",
    unmergeable: "both changed it and it cannot be merged, so the other version is not written",
    "deleted-since": "it has been deleted since, and the saved version comes back",
    "changed-since": "it was to be deleted, but has changed since and stays",
    "stays-deleted": "it has been deleted since, and stays so",
    blocked: "a folder, file or link is in its way, so it is not written",
    staged: "only its staged version was edited, and that no longer merges, so it is not restored",
  }[kind];
}

export function describeLeftAlone(settings: Settings, { leftAlone }: Plan): Problem[] {
  return describeLeftOut(settings, leftAlone, "Left alone");
}

/** How to get what a restore of that checkpoint leaves out. */
export function adviceOn({ unsaved, hasEditors, conflicts }: Plan, id: string, mode: RestoreMode): Problem[] {
  const advice: Problem[] = [];
  if (unsaved.length > 0 && !hasEditors) {
    const names = nameSome(unsaved.map(({ path, name }) => path ?? name));
    const message = `The snapshot also holds unsaved text of ${names}. Restore it in the editor, or print it with: checkpoint diff ${shellWord(id)} --unsaved`;
    advice.push({ code: "unsaved-text", message });
  }
  if (mode !== "exact" && conflicts.some(({ kind }) => kind !== "blocked" && kind !== "deleted-since")) {
    const message = `To take a file exactly as it was saved: checkpoint restore ${shellWord(id)} --exact -- PATH`;
    advice.push({ code: "conflicts", message });
  }
  return advice;
}

/** For an undo that finds no window. */
export function describeWaitingText({ unsaved, hasEditors }: Plan): Problem[] {
  const names = nameSome(unsaved.map(({ path, name }) => path ?? name));
  const message = `Unsaved text of ${names} comes back only in an editor. With one open on this folder, return to that state from: checkpoint undo --list`;
  return unsaved.length > 0 && !hasEditors ? [{ code: "unsaved-text", message }] : [];
}

/** The remarks, then a line for each file. */
export function planLines(plan: Plan, paint = (word: string): string => word): string[] {
  const row = (word: string, text: string): string => `  ${paint(word.padEnd("overwrite".length))}  ${text}`;
  return [
    ...plan.remarks,
    ...ACTIONS.flatMap((action) => pathsFor(plan, action).map((path) => row(action, showPath(path)))),
    ...plan.texts.map((text) =>
      row("editor", `${showPath(text.path ?? text.name)}: unsaved text is ${textActionOf(text)}`),
    ),
    ...plan.conflicts.map((conflict) => row("conflict", `${showPath(conflict.path)}: ${describeConflict(conflict)}`)),
  ];
}

/** A plan as programs read it. Fields may be added; none may go or change its meaning. */
export function planJson(plan: Plan, applied: boolean): Record<string, unknown> {
  return {
    applied,
    overwritten: pathsFor(plan, "overwrite"),
    created: pathsFor(plan, "create"),
    deleted: pathsFor(plan, "delete"),
    restaged: pathsFor(plan, "restage"),
    conflicts: plan.conflicts,
    leftAlone: plan.leftAlone,
    unsaved: plan.unsaved.map(({ path, name }) => ({ path, name })),
    editors: plan.texts.map((text) => ({ path: text.path, name: text.name, change: textActionOf(text) })),
    remarks: plan.remarks,
    head: plan.move ? { from: plan.move.from, to: plan.move.to } : null,
  };
}
