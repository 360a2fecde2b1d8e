import { basename } from "node:path";
import * as vscode from "vscode";
import {
  claimArrival,
  createForks,
  describeOtherWorktrees,
  listForks,
  planFork,
  reconnect,
  resumeWhenOpened,
} from "../../core/actions/forks";
import { planRestore, previewPlan, restoreCheckpoint } from "../../core/actions/restore";
import { CheckpointError } from "../../core/base/errors";
import { formatBytes } from "../../core/base/text/words";
import { holdsEdits } from "../../core/checkpoints/snapshot-of";
import type { Host, OpenProject } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { ask, flash, inform, showNotices, withProgress } from "../shell/messages";
import { textField } from "../shell/pick";
import { listLine } from "./plan-lines";
import { pickTarget } from "./target";

export async function fork(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Fork into a New Worktree", purpose: "change-files" });
  if (!target) return;
  const { open, checkpoint } = target;
  const title = asLine(checkpoint.title, 60);
  const plan = await withProgress("Planning the fork", () => planFork(open.project, checkpoint));
  const lines = [
    ...plan.sites.flatMap(({ root, branch }) => [
      `Branch: ${branch}`,
      `Folder: ${root} (about ${formatBytes(plan.bytes)})`,
    ]),
    plan.snapshot
      ? "It opens in a new window. This one stays as it is."
      : "It has no snapshot, so only its commit and note are copied.",
    ...listLine("Not copied:", plan.snapshot?.manifest.leftOut.map(({ path }) => path) ?? []),
    ...listLine(
      "From .worktreeinclude:",
      plan.included.map(({ path }) => path),
    ),
  ];
  if (!(await ask(`Fork "${title}" into a new worktree?`, lines.join("\n"), "Fork"))) return;
  const forks = await withProgress(`Forking "${title}"`, (signal, onProgress) =>
    createForks(open.project, plan, { signal, onProgress }),
  );
  for (const made of forks) {
    resumeWhenOpened(open.project, made);
    flash(`Forked into ${made.branch}`);
    await openWindow(made.root);
  }
  showNotices(plan.notices.filter(({ code }) => code === "empty-submodule"));
  await open.refresh();
}

/** In the window of a new fork: brings back the unsaved text, which no file holds, and then the tabs. */
export async function arriveInFork(open: OpenProject): Promise<void> {
  const { project } = open;
  const path = claimArrival(project);
  const checkpoint = open.state?.checkpoints.find((each) => each.path === path);
  if (!checkpoint) return;
  if (await holdsEdits(project, checkpoint)) {
    const request = { mode: "keep-edits" } as const;
    const agreed = await previewPlan(project, () => planRestore(project, checkpoint, request));
    if (agreed.steps.length === 0) await restoreCheckpoint(project, checkpoint, request, { agreed });
  }
  await vscode.commands.executeCommand("checkpoints.resume", { root: project.root, path });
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
  for (const each of listForks(open.project)) if (each.root === root) reconnect(open.project, each);
  await openWindow(root);
}

export async function pickRoot(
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
