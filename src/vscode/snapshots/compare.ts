import { posix } from "node:path";
import * as vscode from "vscode";
import { type Comparison, compare, savedContentOf } from "../../core/actions/compare";
import { isFileInside } from "../../core/base/files/paths";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Host, OpenProject, Target } from "../host";
import { asLine } from "../shell/inert";
import { inform, showNotices, withProgress } from "../shell/messages";
import { itemFor, stateOf } from "../shell/pick";
import { savedFileUri } from "./saved-files";
import { pickTarget } from "./target";

/** The shape that `vscode.changes` takes: a row's file, then its two sides. */
type Change = [file: vscode.Uri, before: vscode.Uri | undefined, after: vscode.Uri | undefined];

export async function compareWithNow(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Compare with Now" });
  if (target) await showComparison(target.open, target.checkpoint);
}

export async function compareWithAnother(host: Host, argument: unknown): Promise<void> {
  const target = await pickTarget(host, argument, { title: "Compare with Another Checkpoint" });
  if (!target) return;
  const { open, checkpoint } = target;
  const others = (await stateOf(open)).checkpoints.filter((other) => other !== checkpoint);
  if (others.length === 0) return void inform("There is no other checkpoint to compare it with.");
  const picked = await vscode.window.showQuickPick(
    others.map((other) => itemFor({ open, checkpoint: other })),
    { title: `Compare "${asLine(checkpoint.title, 60)}" with`, matchOnDescription: true, matchOnDetail: true },
  );
  if (!picked) return;
  const other = picked.target.checkpoint;
  await (other.instant < checkpoint.instant
    ? showComparison(open, other, checkpoint)
    : showComparison(open, checkpoint, other));
}

/** One file as the checkpoint had it, beside the file as it is now. */
export async function showFileChanges(
  { open, checkpoint }: Target,
  path: string,
  renamedTo?: string | null,
): Promise<void> {
  const before = savedFileUri(open, path, await savedContentOf(open.project, checkpoint, path));
  const now = renamedTo ?? path;
  const after = isFileInside(open.project.root, now) ? open.uriOf(now) : savedFileUri(open, now, null);
  await vscode.commands.executeCommand(
    "vscode.diff",
    before,
    after,
    `${asLine(posix.basename(now))} (${titleFor(checkpoint)})`,
  );
}

async function showComparison(open: OpenProject, from: JudgedCheckpoint, to?: JudgedCheckpoint): Promise<void> {
  const comparison = await withProgress("Comparing", (signal) => compare(open.project, { from, to, signal }));
  const changes = changesOf(open, comparison);
  if (changes.length === 0) {
    const same = to
      ? "The two checkpoints have the same files."
      : `The files are as they were in "${asLine(from.title, 80)}".`;
    return void inform([same, ...comparison.notices.map(({ message }) => message)].join(" "));
  }
  await vscode.commands.executeCommand("vscode.changes", titleFor(from, to), changes);
  // The save has already named what it left out.
  showNotices(comparison.notices.filter(({ code }) => code === "no-snapshot"));
}

function changesOf(open: OpenProject, { differences, unsaved, withNow }: Comparison): Change[] {
  // The real file can be edited in the diff. A symlink that leads out of the repository is not followed.
  const fileNow = (path: string | null): vscode.Uri | undefined =>
    path !== null && isFileInside(open.project.root, path) ? open.uriOf(path) : undefined;
  const files = differences.map(({ path, before, after }): Change => {
    const right =
      after && (withNow ? (fileNow(path) ?? savedFileUri(open, path, null)) : savedFileUri(open, path, after));
    return [open.uriOf(path), before ? savedFileUri(open, path, before) : undefined, right ?? undefined];
  });
  const texts = (withNow ? unsaved : []).map(({ path, id }, index): Change => {
    const left = savedFileUri(open, `Unsaved text/${path ?? `Untitled-${index + 1}`}`, { id, form: "raw" });
    return [left, left, fileNow(path)];
  });
  return [...files, ...texts];
}

function titleFor(from: JudgedCheckpoint, to?: JudgedCheckpoint): string {
  return `${asLine(from.title, 40)} ↔ ${to ? asLine(to.title, 40) : "Now"}`;
}
