import * as vscode from "vscode";
import { createQueue } from "../../core/base/queue";

export const TEXT_EDITOR = "default";

export type TabOptions = {
  /** A view type. Without one, the file opens in its usual editor. */
  readonly editor?: string;
  readonly index?: number;
  readonly sticky?: boolean;
  readonly inactive?: boolean;
  readonly preserveFocus?: boolean;
};

const run = vscode.commands.executeCommand;
const inTurn = createQueue();

/**
 * Only the internal command behind `vscode.openWith` can place and pin a tab without showing it, which would load
 * its file. Where that command is missing or fails, the public API reaches the same result more slowly.
 */
export async function openTab(uri: vscode.Uri, column: number, options: TabOptions): Promise<void> {
  const { editor, ...placement } = options;
  try {
    // Here `pinned` means "not a preview", and columns count from 0.
    await run("_workbench.openWith", uri, editor, [column - 1, { ...placement, pinned: true }]);
  } catch {
    await inTurn(() => showAndPlace(uri, column, options));
  }
}

/** The public commands act on the active editor, so each tab takes the focus in its turn. */
async function showAndPlace(uri: vscode.Uri, viewColumn: number, { editor, index, sticky }: TabOptions): Promise<void> {
  const options = { viewColumn, preview: false };
  const inUsualEditor = (): Thenable<unknown> => run("vscode.open", uri, options);
  if (editor === undefined) await inUsualEditor();
  else if (editor === TEXT_EDITOR) await vscode.window.showTextDocument(uri, options).then(undefined, inUsualEditor);
  else await run("vscode.openWith", uri, editor, options).then(undefined, inUsualEditor);
  if (sticky) await run("workbench.action.pinEditor");
  if (index !== undefined) await run("moveActiveEditor", { to: "position", by: "tab", value: index + 1 });
}
