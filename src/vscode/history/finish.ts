import * as vscode from "vscode";
import {
  describeBranchOf,
  type FinishPlan,
  finishTask,
  type Lesson,
  planFinish,
  planOf,
} from "../../core/actions/finish";
import { count } from "../../core/base/text/words";
import type { Host } from "../host";
import { requireTrust, saveOpenNote } from "../shell/editing";
import { asLabel, asLine } from "../shell/inert";
import { inform } from "../shell/messages";
import { refreshed } from "../shell/pick";
import { uriOfFile } from "../shell/uris";
import { askAbout, nameTitles } from "./dialogs";

export async function finish(host: Host, argument: unknown): Promise<void> {
  requireTrust();
  const picked = await host.pickCheckpoint(argument, {
    title: "Finish Task",
    purpose: "rewrite-note",
    takesDefault: true,
    only: ({ automatic }) => !automatic,
    whenNone: "There is no task to finish. A task starts with a checkpoint that you save.",
  });
  if (!picked) return;
  await saveOpenNote(picked.checkpoint);
  const { open, checkpoint } = await refreshed(picked);
  const { checkpoints = [], status = null } = open.state ?? {};
  const plan = planFinish(open.project, { all: checkpoints, status }, checkpoint);
  const remember = await chooseLessons(plan);
  if (!remember) return;
  const question = `Finish "${asLine(plan.title, 80)}"?`;
  if (!(await askAbout({ question, lines: planLines(plan, remember), buttons: ["Finish Task"] }))) return;
  const finished = await finishTask(open.project, plan, { remember });
  await open.refresh();
  const kept = remember.length > 0 ? ` Kept ${count(finished.memories.length, "memory", "memories")}.` : "";
  void inform(`Archived ${count(plan.archived.length, "checkpoint")} under Finished.${kept}`, "Open Summary").then(
    (choice) => choice && show(finished.summary.absolutePath),
  );
}

function planLines(plan: FinishPlan, remember: readonly Lesson[]): (string | false)[] {
  const { archived, staying } = plan;
  const [only] = staying;
  return [
    ...describeBranchOf(plan),
    `Moves ${count(archived.length, "checkpoint")} to Finished, with a summary.`,
    remember.length > 0 && `Keeps ${count(remember.length, "memory", "memories")} for later tasks.`,
    only !== undefined &&
      (staying.length === 1
        ? `Leaves ${nameTitles([only.checkpoint])}, because ${only.because}.`
        : `Leaves ${count(staying.length, "checkpoint")} in the list.`),
    "Your working files stay as they are.",
  ];
}

export async function openPlan(host: Host, argument: unknown): Promise<void> {
  const target = await host.pickCheckpoint(argument, { title: "Open Plan", takesDefault: true });
  if (!target) return;
  const plan = planOf(target.open.project, target.checkpoint);
  if (plan) return show(plan.absolutePath);
  const title = asLine(target.checkpoint.title, 80);
  void inform(`"${title}" has no plan. To link one, name its file in the note, such as docs/plans/topic.md.`);
}

/** Undefined when the user backs out. */
async function chooseLessons({ lessons }: FinishPlan): Promise<Lesson[] | undefined> {
  if (lessons.length === 0) return [];
  const items = lessons.map((lesson) => ({
    label: asLabel(lesson.text),
    description: lesson.kind === "decision" ? "decision" : "do not redo",
    lesson,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: "Finish Task: Keep as Memory",
    placeHolder: "Tick what outlives this task, or nothing",
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return chosen?.map(({ lesson }) => lesson);
}

async function show(absolutePath: string): Promise<void> {
  await vscode.window.showTextDocument(uriOfFile(absolutePath));
}
