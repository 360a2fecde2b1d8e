import * as vscode from "vscode";
import { nameSome } from "../../core/base/text/words";
import type { Checkpoint } from "../../core/checkpoints/model";
import { asLabel, asLine } from "../shell/inert";
import { ask } from "../shell/messages";

const MOST_LINES = 5;
const SHOW_ALL = "Show All";

export type Question<T> = {
  readonly question: string;
  /** The weightiest first, since only a few are shown. */
  readonly lines: readonly (string | false | null)[];
  /** The plan as the command line prints it, which is a click away. */
  readonly whole?: string;
  readonly buttons: readonly T[];
};

/** Undefined on Cancel. */
export async function askAbout<T extends string>(asked: Question<T>): Promise<T | undefined> {
  const { question, lines, whole, buttons } = asked;
  const detail = lines.filter(Boolean).slice(0, MOST_LINES).join("\n");
  for (;;) {
    const answer = await ask<string>(question, detail, ...buttons, ...(whole ? [SHOW_ALL] : []));
    if (answer !== SHOW_ALL || !whole) return buttons.find((button) => button === answer);
    const rows = whole.split("\n").map((line) => ({
      label: `${line.startsWith(" ") ? "$(blank) " : ""}${asLabel(line, Infinity)}`,
    }));
    await vscode.window.showQuickPick(rows, {
      title: asLine(question),
      placeHolder: "Escape goes back to the question",
    });
  }
}

/** Each title once, in quotes. */
export function nameTitles(checkpoints: readonly Checkpoint[]): string {
  return nameSome([...new Set(checkpoints.map(({ title }) => `"${asLine(title, 40)}"`))], 2);
}
