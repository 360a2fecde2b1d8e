import * as vscode from "vscode";
import type { Host } from "../host";
import { showFailure } from "../shell/messages";
import { compareWithAnother, compareWithNow } from "./compare";
import { adoptFork, compareChosenFork, removeChosenFork } from "./forks";
import { pause } from "./pause";
import { putBackChosen } from "./put-back";
import { restore, restoreFiles } from "./restore";
import { SAVED_FILE_SCHEME, SavedFiles } from "./saved-files";
import { undo } from "./undo";
import { arriveInFork, fork, openWorktree } from "./worktrees";

const COMMANDS = {
  compare: compareWithNow,
  compareWith: compareWithAnother,
  restore,
  restoreFiles,
  undo,
  pause,
  fork,
  compareFork: compareChosenFork,
  adoptFork,
  removeFork: removeChosenFork,
  openWorktree,
  putBack: putBackChosen,
};

export function registerSnapshots(host: Host): void {
  const options = { isCaseSensitive: true, isReadonly: true };
  host.context.subscriptions.push(
    vscode.workspace.registerFileSystemProvider(SAVED_FILE_SCHEME, new SavedFiles(host), options),
    host.onDidRefresh((open) => arriveInFork(open).catch((error: unknown) => showFailure(host.log, error))),
  );
  for (const [name, run] of Object.entries(COMMANDS)) host.command(name, (argument) => run(host, argument));
}
