import * as vscode from "vscode";
import { continuesTask } from "../../core/actions/save";
import { oneLine } from "../../core/base/text/words";
import type { Checkpoint } from "../../core/checkpoints/model";
import { taskOf } from "../../core/checkpoints/task";
import type { Words } from "../../core/notes/model";
import { asLine, asMessage } from "../shell/inert";

export type Answers = { readonly title: string; readonly words: Partial<Words> };

const NEXT_STEP_EXAMPLE = "The first thing to do on coming back";

/** Asks for a title and the next step, offering those of `task`, whose earlier checkpoints are in `all`. Undefined on Escape. */
export function askForCheckpoint(task: Checkpoint | null, all: readonly Checkpoint[]): Promise<Answers | undefined> {
  const box = vscode.window.createInputBox();
  let title = task ? oneLine(task.title) : "";
  let typedStep: string | undefined;
  const lastSteps =
    task &&
    taskOf(all, task)
      .map(({ note }) => note.words.next)
      .find((steps) => steps.length > 0);
  const offeredSteps = (): readonly string[] => (lastSteps && continuesTask(task, { title }) ? lastSteps : []);
  const show = (step: number, value: string, placeholder: string, prompt: string): void => {
    const buttons = step > 1 ? [vscode.QuickInputButtons.Back] : [];
    Object.assign(box, { step, value, valueSelection: [0, value.length], placeholder, prompt, buttons });
  };
  const askTitle = (): void => show(1, title, "What you are working on", titlePrompt(task));
  const askNextStep = (): void => {
    const offered = oneLine(offeredSteps()[0] ?? "");
    const prompt = offered ? "Next step: keep the last one, or type a new one." : "Next step (optional).";
    show(2, typedStep ?? offered, NEXT_STEP_EXAMPLE, prompt);
  };
  return new Promise((resolve) => {
    // A glance at the code must not cost what was typed.
    Object.assign(box, { title: "Save Checkpoint", totalSteps: 2, ignoreFocusOut: true });
    box.onDidAccept(() => {
      if (box.step === 1) {
        title = box.value.trim();
        return askNextStep();
      }
      const kept = isSameStep(box.value, offeredSteps());
      resolve({ title, words: { next: kept ? offeredSteps() : [box.value.trim()].filter(Boolean) } });
      box.hide();
    });
    box.onDidTriggerButton(() => {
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
export async function askForUpdate({ title, note }: Checkpoint): Promise<Partial<Words> | undefined> {
  const current = oneLine(note.words.next[0] ?? "");
  const answer = await vscode.window.showInputBox({
    title: `Update "${asLine(title, 60)}"`,
    prompt: current ? "Does the next step still hold? Keep it, or type the new one." : "Next step (optional).",
    value: current,
    placeHolder: NEXT_STEP_EXAMPLE,
    ignoreFocusOut: true,
    validateInput: (text) =>
      current && !text.trim() ? "Type what comes next. If nothing does, run Checkpoint: Finish Task." : undefined,
  });
  if (answer === undefined) return undefined;
  return isSameStep(answer, note.words.next) ? {} : { next: [answer.trim()] };
}

function titlePrompt(task: Checkpoint | null): string {
  if (!task) return "Title (optional).";
  const goal = task.note.words.goal ? `, with its goal "${asLine(task.note.words.goal, 100)}"` : "";
  return asMessage(`Keep the title to continue this task${goal}. Another title starts a new one.`);
}

function isSameStep(answer: string, [first = ""]: readonly string[]): boolean {
  return oneLine(answer) === oneLine(first);
}
