import * as vscode from "vscode";
import { continuesTask, openTask, stepsOfTask } from "../../core/actions/save";
import { oneLine } from "../../core/base/text/words";
import type { Checkpoint } from "../../core/checkpoints/model";
import { taskOf } from "../../core/checkpoints/task";
import type { Words } from "../../core/notes/model";
import type { OpenProject, Target } from "../host";
import { asLine } from "../shell/inert";
import { stateOf } from "../shell/pick";

export type Answers = { readonly title: string; readonly words: Partial<Words> };

const NEXT_STEP_EXAMPLE = "The first thing to do on coming back";
const WITH_CHECK = { iconPath: new vscode.ThemeIcon("beaker"), tooltip: "Save and Run a Check…" };

/** Asks for a title and the next step, offering those of the open task. Undefined on Escape. */
export async function askForCheckpoint(
  open: OpenProject,
  act: "save" | "pause",
): Promise<(Answers & { readonly wantsCheck: boolean }) | undefined> {
  const { checkpoints, status } = await stateOf(open);
  const task = openTask(open.project, checkpoints, status?.branch ?? null);
  const lastSteps = task ? await stepsOfTask(open.project, taskOf(checkpoints, task)) : [];
  const box = vscode.window.createInputBox();
  let title = task ? oneLine(task.title) : "";
  let typedStep: string | undefined;
  const offeredSteps = (): readonly string[] =>
    task && (act === "pause" || continuesTask(task, { title })) ? lastSteps : [];
  const show = (step: number, value: string, placeholder: string, prompt: string): void => {
    const buttons = step > 1 ? [vscode.QuickInputButtons.Back, ...(act === "save" && status ? [WITH_CHECK] : [])] : [];
    Object.assign(box, { step, value, valueSelection: [0, value.length], placeholder, prompt, buttons });
  };
  const askTitle = (): void => show(1, title, "What you are working on", titlePrompt(task, act));
  const askNextStep = (): void => {
    const offered = oneLine(offeredSteps()[0] ?? "");
    const prompt = offered ? "Next step: keep the last one, or type a new one." : "Next step (optional).";
    show(2, typedStep ?? offered, NEXT_STEP_EXAMPLE, prompt);
  };
  return new Promise((resolve) => {
    const finish = (wantsCheck: boolean): void => {
      const next = isSameStep(box.value, offeredSteps()) ? offeredSteps() : [box.value.trim()].filter(Boolean);
      resolve({ title, words: { next }, wantsCheck });
      box.hide();
    };
    // A glance at the code must not cost what was typed.
    Object.assign(box, {
      title: act === "save" ? "Save Checkpoint" : "Pause Work",
      totalSteps: 2,
      ignoreFocusOut: true,
    });
    box.onDidAccept(() => {
      if (box.step === 2) return finish(false);
      title = box.value.trim();
      askNextStep();
    });
    box.onDidTriggerButton((button) => {
      if (button === WITH_CHECK) return finish(true);
      typedStep = isSameStep(box.value, offeredSteps()) ? undefined : box.value;
      askTitle();
    });
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    askTitle();
    box.show();
  });
}

/** Asks whether the next step still holds. No words when it does; undefined on Escape. */
export async function askForUpdate({ open, checkpoint }: Target): Promise<Partial<Words> | undefined> {
  const steps = await stepsOfTask(open.project, taskOf(open.state?.checkpoints ?? [], checkpoint));
  const current = oneLine(steps[0] ?? "");
  const answer = await vscode.window.showInputBox({
    title: `Update "${asLine(checkpoint.title, 60)}"`,
    prompt: current ? "Does the next step still hold? Keep it, or type the new one." : "Next step (optional).",
    value: current,
    placeHolder: NEXT_STEP_EXAMPLE,
    ignoreFocusOut: true,
    validateInput: (text) =>
      current && !text.trim() ? "Type what comes next. If nothing does, run Checkpoint: Finish Task." : undefined,
  });
  if (answer === undefined) return undefined;
  if (!isSameStep(answer, steps)) return { next: [answer.trim()] };
  // Steps that it had only from its task are now confirmed, so they become its own.
  return checkpoint.note.words.next.length > 0 ? {} : { next: steps };
}

function titlePrompt(task: Checkpoint | null, act: "save" | "pause"): string {
  if (!task) return "Title (optional).";
  if (act === "pause") return "Title (optional). The task's decisions and warnings are kept.";
  return "Keep the title to continue this task. Another title starts a new one.";
}

function isSameStep(answer: string, [first = ""]: readonly string[]): boolean {
  return oneLine(answer) === oneLine(first);
}
