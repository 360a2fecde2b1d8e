import * as vscode from "vscode";
import type { OpenProject } from "../host";

/** Something that the status bar item says for a while, in place of the latest checkpoint. Its texts are plain. */
export type StatusReminder = {
  readonly open: OpenProject;
  readonly icon: string;
  readonly text: string;
  readonly tooltip: vscode.MarkdownString;
  readonly command: vscode.Command;
};

type Posted = StatusReminder & { readonly branch: string | null | undefined };

let posted: readonly Posted[] = [];
const changed = new vscode.EventEmitter<void>();

export const onDidChangeReminders = changed.event;

/** Shows it until the time is up, the branch changes, or the result is disposed of. */
export function remind(reminder: StatusReminder, milliseconds: number): vscode.Disposable {
  const entry = { ...reminder, branch: reminder.open.state?.status?.branch };
  const withdraw = (): void => {
    clearTimeout(timer);
    posted = posted.filter((each) => each !== entry);
    changed.fire();
  };
  const timer = setTimeout(withdraw, milliseconds);
  posted = [...posted, entry];
  changed.fire();
  return new vscode.Disposable(withdraw);
}

/** The project's newest. Those of a branch that was left are forgotten. */
export function reminderFor(project: OpenProject): StatusReminder | undefined {
  posted = posted.filter(({ open, branch }) => open.state?.status?.branch === branch);
  return posted.findLast(({ open }) => open === project);
}
