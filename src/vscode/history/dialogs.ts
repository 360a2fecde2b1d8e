import { ask } from "../shell/messages";

/** How many rows of each list a modal dialog has room for. */
export const DIALOG_ROWS = 6;

/** Asks about a plan. A dialog drops indentation, so the rows get bullets and the parts get space. */
export function askAbout<T extends string>(question: string, plan: string, ...buttons: T[]): Promise<T | undefined> {
  return ask(question, plan.replace(/\n(?! )/g, "\n\n").replace(/^ {2}/gm, "• "), ...buttons);
}
