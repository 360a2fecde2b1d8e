import { basename } from "node:path";
import * as vscode from "vscode";
import {
  createForks,
  describeOtherWorktrees,
  findFork,
  listForks,
  planFork,
  planForkRemoval,
  removeFork,
  requireRemovable,
} from "../../core/actions/forks";
import { CheckpointError } from "../../core/base/errors";
import { nameSome } from "../../core/base/text/words";
import type { Host } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { ask, flash, inform, showNotices, withProgress } from "../shell/messages";
import { textField } from "../shell/pick";
import { pickTarget } from "./target";

export async function fork(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Fork into a New Worktree", purpose: "change-files" });
  if (!target) return;
  const { open, checkpoint } = target;
  const { forks, notices } = await withProgress(
    `Forking "${asLine(checkpoint.title, 60)}"`,
    async (signal, onProgress) => {
      const plan = await planFork(open.project, checkpoint);
      return { forks: await createForks(open.project, plan, { signal, onProgress }), notices: plan.notices };
    },
  );
  showNotices(notices);
  for (const { root, branch } of forks) {
    flash(`Forked into ${branch}`);
    await openWindow(root);
  }
  await open.refresh();
}

export async function openWorktree(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const others = await describeOtherWorktrees(open.project);
  const root =
    textField(argument, "worktree") ??
    (await pickRoot(others, "Open Worktree", "This repository has no other worktree."));
  if (root === undefined) return;
  // An argument may come from a link, which must not open just any folder.
  if (!others.some((worktree) => worktree.root === root)) {
    throw new CheckpointError(
      "not-found",
      `${basename(root)} is not a worktree of this repository.`,
      "It may have been removed.",
    );
  }
  await openWindow(root);
}

export async function removeChosenFork(host: Host, argument: unknown): Promise<void> {
  const open = await host.pickProject(argument);
  if (!open) return;
  const { project } = open;
  const others = listForks(project).filter(({ root }) => root !== project.root);
  const root =
    textField(argument, "worktree") ?? (await pickRoot(others, "Remove Fork", "There is no fork to remove."));
  if (root === undefined) return;
  const chosen = findFork(project, root);
  const removal = await withProgress("Looking at the fork", () => planForkRemoval(project, chosen));
  requireRemovable(removal, true);
  const withIgnored = removal.ignored.length > 0;
  const detail = [
    `It holds no work. This deletes ${chosen.root} and its branch. Its checkpoints stay recoverable.`,
    ...(withIgnored
      ? [`These ignored files go with it, and cannot be brought back: ${nameSome(removal.ignored, 8)}`]
      : []),
  ];
  if (!(await ask(`Remove the fork ${chosen.branch}?`, detail.join("\n\n"), "Remove"))) return;
  await withProgress("Removing the fork", () => removeFork(project, chosen, { withIgnored }));
  flash(`Removed ${chosen.branch}`);
  await open.refresh();
}

async function pickRoot(
  worktrees: readonly { readonly root: string; readonly branch: string | null }[],
  title: string,
  whenNone: string,
): Promise<string | undefined> {
  if (worktrees.length === 0) return void inform(whenNone);
  const items = worktrees.map(({ root, branch }) => ({
    label: asLabel(branch ?? basename(root)),
    description: asLabel(root),
    root,
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.root;
}

/** Where a window has the folder open already, VS Code brings that one forward. */
async function openWindow(root: string): Promise<void> {
  await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(root), { forceNewWindow: true });
}
