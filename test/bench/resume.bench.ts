import assert from "node:assert/strict";
import * as vscode from "vscode";
import { resetEditors, workspaceRepo } from "../editor/support/window";
import type { Figure } from "./support/figure";
import { medians } from "./support/measure";

export default async function measure(): Promise<Figure[]> {
  const repo = workspaceRepo();
  const files = repo.git("ls-files").split("\n");
  const expectAllOpen = () => assert.equal(vscode.window.tabGroups.activeTabGroup.tabs.length, files.length);
  const openOneByOne = async () => {
    for (const file of files)
      await vscode.window.showTextDocument(vscode.Uri.file(repo.path(file)), { preview: false });
    expectAllOpen();
  };
  await openOneByOne();
  await vscode.commands.executeCommand("checkpoints.quickSave");

  const { resume, oneByOne } = await medians(
    {
      // The whole command: a fresh verdict, the plan, the tabs and the active one's cursor.
      resume: {
        before: resetEditors,
        run: () => vscode.commands.executeCommand("checkpoints.resume").then(expectAllOpen),
      },
      oneByOne: { before: resetEditors, run: openOneByOne },
    },
    3,
  );
  const baseline = { name: "opening them one by one", value: oneByOne };
  return [{ name: `Resume, ${files.length} tabs`, value: resume, baseline, target: { timesFaster: 2.5 } }];
}
