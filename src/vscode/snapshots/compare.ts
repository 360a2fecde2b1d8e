import { posix } from "node:path";
import * as vscode from "vscode";
import { type Comparison, compare, savedContentOf } from "../../core/actions/compare";
import { isFileInside } from "../../core/base/files/paths";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { captureUnsaved } from "../editors/unsaved";
import type { Host, OpenProject, Target } from "../host";
import { asLine } from "../shell/inert";
import { inform, showNotices, withProgress } from "../shell/messages";
import { itemFor, stateOf } from "../shell/pick";
import { type Change, savedFileUri, showChanges, untitledChange } from "./saved-files";
import { pickTarget } from "./target";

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
  const unsavedNow = captureUnsaved(open.project);
  const comparison = await withProgress("Comparing", (signal) =>
    compare(open.project, { from, to, unsavedNow, signal }),
  );
  const changes = changesOf(open, comparison);
  if (changes.length === 0) {
    const same = to
      ? "The two checkpoints have the same files."
      : `The files are as they were in "${asLine(from.title, 80)}".`;
    return void inform([same, ...comparison.notices.map(({ message }) => message)].join(" "));
  }
  await showChanges(titleFor(from, to), changes);
  // The save has already named what it left out.
  showNotices(comparison.notices.filter(({ code }) => code === "no-snapshot"));
}

export function changesOf(open: OpenProject, { differences, untitled, withNow }: Comparison): Change[] {
  const files = differences.map(({ path, before, after }): Change => {
    // The real file can be edited in the diff, and shows its unsaved text.
    const isOpenable = withNow && isFileInside(open.project.root, path);
    const stored = withNow && after?.form === "raw" ? null : after;
    const right = isOpenable ? open.uriOf(path) : savedFileUri(open, path, stored);
    return [open.uriOf(path), before ? savedFileUri(open, path, before) : undefined, after ? right : undefined];
  });
  return [...files, ...untitled.map(({ name, before, after }) => untitledChange(open, name, before, after))];
}

function titleFor(from: JudgedCheckpoint, to?: JudgedCheckpoint): string {
  return `${asLine(from.title, 40)} ↔ ${to ? asLine(to.title, 40) : "Now"}`;
}
