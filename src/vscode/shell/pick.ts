import { basename } from "node:path";
import * as vscode from "vscode";
import { CheckpointError } from "../../core/base/errors";
import { realPathOf } from "../../core/base/files/paths";
import { describeAge } from "../../core/base/text/time";
import { otherOwnerOf } from "../../core/checkpoints/owner";
import { defaultCheckpoint } from "../../core/select/rule";
import type { OpenProject, PickOptions, ProjectState, Target } from "../host";
import { asLabel, asPlain } from "./inert";
import { inform } from "./messages";
import { nameAmong } from "./project-names";
import { realPathInWorkspace } from "./uris";
import { joinFacts, lookOf } from "./verdicts";
import type { Workspace } from "./workspace";

export type CheckpointItem = vscode.QuickPickItem & { readonly target: Target };

/**
 * A menu that is used just as its row is redrawn passes an empty argument, where the palette passes none. The user
 * meant some row, so the latest checkpoint must not stand in for it.
 */
export const LOST_ROW = { row: "lost" };

/** A command's argument may come from a link or another extension, so nothing about it is taken for granted. */
export function textField(argument: unknown, name: string): string | undefined {
  const value: unknown = typeof argument === "object" && argument !== null ? Reflect.get(argument, name) : undefined;
  return typeof value === "string" ? value : undefined;
}

export async function stateOf(open: OpenProject): Promise<ProjectState> {
  return open.state ?? open.refresh();
}

export async function pickProject(workspace: Workspace, argument: unknown): Promise<OpenProject | undefined> {
  await workspace.whenScanned();
  const projects = workspace.projects();
  if (projects.length === 0) {
    throw new CheckpointError("no-folder", "No folder is open.", "Open a folder to work with its checkpoints.");
  }
  const root = textField(argument, "root");
  if (root !== undefined) {
    const named = projects.find((open) => open.project.root === root);
    if (named) return named;
    throw new CheckpointError("no-folder", `${basename(root)} is not open in this window.`, "Open it and try again.");
  }
  if (projects.length === 1) return projects[0];
  const uri = argument instanceof vscode.Uri ? argument : activeUri();
  const active = uri && workspace.projectOf(uri);
  if (active) return active;
  const roots = projects.map(({ project }) => project.root);
  const items = projects.map((open) => ({
    label: asLabel(nameAmong(open.project.root, roots)),
    description: asLabel(joinFacts(open.state?.status?.branch, open.project.root)),
    open,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Choose a repository" }))?.open;
}

export async function pickCheckpoint(
  workspace: Workspace,
  argument: unknown,
  options: PickOptions,
): Promise<Target | undefined> {
  await workspace.whenScanned();
  if (argument instanceof vscode.Uri) {
    const [path, note] = [realPathInWorkspace(argument), realPathOf(argument.fsPath)];
    return findTarget(
      workspace.projects(),
      basename(note),
      (found) => found.absolutePath === note || found.absolutePath === path,
    );
  }
  const open = await pickProject(workspace, argument);
  if (!open) return undefined;
  const path = textField(argument, "path");
  if (path !== undefined) return findTarget([open], basename(path), (found) => found.path === path);
  const { checkpoints, status } = await stateOf(open);
  const meant = defaultCheckpoint(checkpoints, status?.branch ?? null, { purpose: options.purpose ?? "read" });
  const offered = checkpoints
    .filter((checkpoint) => options.only?.(checkpoint) ?? true)
    .sort((a, b) => Number(b === meant) - Number(a === meant));
  const takesDefault = options.takesDefault && textField(argument, "row") !== LOST_ROW.row;
  if (takesDefault && meant && offered[0] === meant) return { open, checkpoint: meant };
  if (offered.length === 0) {
    void inform(options.whenNone ?? "No checkpoints yet. Save one with Checkpoint: Save.");
    return undefined;
  }
  const items = offered.map((checkpoint) => itemFor({ open, checkpoint }));
  const matching = { matchOnDescription: true, matchOnDetail: true, placeHolder: "Choose a checkpoint" };
  return (await vscode.window.showQuickPick(items, { title: options.title, ...matching }))?.target;
}

/** The same checkpoint, read and judged as of now. */
export async function refreshed({ open, checkpoint }: Target): Promise<Target> {
  await open.refresh();
  return findTarget([open], checkpoint.id, (found) => found.absolutePath === checkpoint.absolutePath);
}

export function itemFor(target: Target): CheckpointItem {
  const { title, freshness, instant, note, branch, automatic, paused } = target.checkpoint;
  const age = describeAge(instant, target.open.project.now());
  const [next] = note.words.next;
  return {
    label: `$(${lookOf(target.checkpoint).icon}) ${asLabel(title)}`,
    description: asLabel(
      joinFacts(
        paused ? "paused" : freshness.verdict,
        automatic && "automatic",
        otherOwnerOf(target.checkpoint)?.name,
        age,
        branch,
      ),
    ),
    detail: next && asLabel(`Next: ${asPlain(next)}`),
    target,
  };
}

/** Looks in what is known, then once more after a refresh, as the note may be a moment old. */
async function findTarget(
  projects: readonly OpenProject[],
  name: string,
  matches: (checkpoint: Target["checkpoint"]) => boolean,
): Promise<Target> {
  for (const read of [stateOf, (open: OpenProject): Promise<ProjectState> => open.refresh()]) {
    for (const open of projects) {
      const checkpoint = (await read(open)).checkpoints.find(matches);
      if (checkpoint) return { open, checkpoint };
    }
  }
  throw new CheckpointError("not-found", `${name} is not a checkpoint here.`, "It may have been moved or deleted.");
}

function activeUri(): vscode.Uri | undefined {
  return vscode.window.activeTextEditor?.document.uri ?? vscode.window.activeNotebookEditor?.notebook.uri;
}
