import * as vscode from "vscode";
import { describeAge } from "../../core/base/text/time";
import { isReadable } from "../../core/checkpoints/catalog";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { OpenProject, ProjectState } from "../host";
import { checkpointTooltip, textTooltip } from "../shell/tooltip";
import { canUpdate, joinFacts, mayBeDone, VERDICT_LOOKS } from "../shell/verdicts";
import { detailRows, hasSnapshot, type Shown } from "./detail-rows";
import { type BranchGroup, groupByBranch, groupByTask, type Task } from "./groups";
import { folder, itemOf, paged, type Row } from "./row";

/** The written checkpoints under their branches; a plain list where git cannot name the current one. */
export function writtenRows(open: OpenProject, state: ProjectState): Row[] {
  const groups = groupByBranch(state);
  if (!state.status) return groups.flatMap((group) => taskRows(open, group, state));
  return paged(open.project.root, `${open.project.root}/branches`, groups, (group) =>
    branchRow(open, group, state, group === groups[0]),
  );
}

export function automaticRows(open: OpenProject, state: ProjectState): Row[] {
  const { root } = open.project;
  const automatic = state.checkpoints.filter((checkpoint) => checkpoint.automatic);
  const newest = automatic[0] && describeAge(automatic[0].instant, open.project.now());
  const description = joinFacts(String(automatic.length), newest);
  return folder(root, { id: `${root}/automatic`, label: "Automatic", description, icon: "history" }, automatic, (one) =>
    quietRow(open, one, one.note.branch === state.status?.branch ? null : one.note.branch),
  );
}

function branchRow(open: OpenProject, group: BranchGroup, state: ProjectState, isCurrent: boolean): Row {
  const { root } = open.project;
  const item = itemOf({
    // The id changes with a checkout, so that the new current branch opens and the old one folds.
    id: `${root}/${isCurrent ? "current" : "branch"}/${group.branch}`,
    label: group.branch ?? "Detached HEAD",
    description: isCurrent ? "current" : String(group.checkpoints.length),
    icon: "git-branch",
    folded: !isCurrent,
  });
  return {
    root,
    item,
    children: () => (group.checkpoints.length > 0 ? taskRows(open, group, state) : [invitationRow(root)]),
  };
}

export function invitationRow(root: string): Row {
  const click = ["checkpoints.save", { root }] as const;
  const item = itemOf({ id: `${root}/save`, label: "Save a checkpoint…", icon: "add", click });
  return { root, item, tooltip: () => textTooltip("No checkpoints here yet.") };
}

function taskRows(open: OpenProject, { branch, checkpoints }: BranchGroup, { latest }: ProjectState): Row[] {
  const { root } = open.project;
  return paged(root, `${root}/tasks/${branch}`, groupByTask(checkpoints), (task) =>
    taskRow(open, task, task.head === latest),
  );
}

function taskRow(open: OpenProject, { head, earlier }: Task, isLatest: boolean): Row {
  // Named after the task's first checkpoint, so that the row stays as it is when a save continues it. Its id changes
  // when another task becomes the latest, so that this one folds.
  const id = `${open.project.root}/${isLatest ? "latest" : "task"}/${(earlier.at(-1) ?? head).absolutePath}`;
  const shown = { ...show(open, head, false), id };
  const look = { id: `${shown.id}/earlier`, label: "Earlier in this task", icon: "history" };
  const earlierRows = (): Row[] => folder(shown.ref.root, look, earlier, (one) => quietRow(open, one, null));
  return { ...checkpointRow(shown, { folded: !isLatest }), children: () => [...detailRows(shown), ...earlierRows()] };
}

function quietRow(open: OpenProject, checkpoint: JudgedCheckpoint, branch: string | null): Row {
  const shown = show(open, checkpoint, true);
  return { ...checkpointRow(shown, { folded: true, branch }), children: () => detailRows(shown) };
}

function show(open: OpenProject, checkpoint: JudgedCheckpoint, quiet: boolean): Shown {
  const { root } = open.project;
  return {
    open,
    checkpoint,
    quiet,
    id: `${root}/note/${checkpoint.absolutePath}`,
    ref: { root, path: checkpoint.path },
  };
}

/** "3 days ago" as "3d", which leaves a row's few characters to the reason. */
function abbreviate(age: string): string {
  return age.replace(/^(\d+) (mo|\w)\w* ago$/, "$1$2").replace("just now", "now");
}

function checkpointRow(
  { open, checkpoint, quiet, id, ref }: Shown,
  { folded, branch }: { folded: boolean; branch?: string | null },
): Row {
  const { title, freshness, note, pinned, paused, automatic } = checkpoint;
  const age = describeAge(checkpoint.instant, open.project.now());
  const author = note.author && `by ${note.author}`;
  const marks = joinFacts(paused && "paused", pinned && "pinned");
  const reason = (isReadable(checkpoint) && freshness.summary) || note.problems[0]?.message;
  const resumes = vscode.workspace.getConfiguration("checkpoints").get("clickAction") === "resume";
  const item = itemOf({
    id,
    label: title,
    description: quiet
      ? joinFacts(age, marks, branch, author)
      : joinFacts(freshness.verdict, abbreviate(age), marks, reason, author),
    ...(quiet ? { icon: "circle-small" } : VERDICT_LOOKS[freshness.verdict]),
    traits: [
      "checkpoint",
      isReadable(checkpoint) && "readable",
      isReadable(checkpoint) && !automatic && "written",
      canUpdate(checkpoint) && "updatable",
      pinned && "pinned",
      hasSnapshot({ open, checkpoint }) && "snapshot",
      !quiet && canUpdate(checkpoint) && mayBeDone(checkpoint) && "overtaken",
    ],
    folded,
    click: [resumes ? "checkpoints.resume" : "checkpoints.preview", ref],
  });
  return { ...ref, item, tooltip: () => checkpointTooltip(checkpoint, open.project.now()) };
}
