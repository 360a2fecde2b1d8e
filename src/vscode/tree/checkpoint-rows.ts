import * as vscode from "vscode";
import { isOurs, isReadable } from "../../core/checkpoints/catalog";
import { blockedOn, unfilledParts } from "../../core/checkpoints/items";
import { otherOwnerOf } from "../../core/checkpoints/owner";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { OpenProject, ProjectState } from "../host";
import { asPlain } from "../shell/inert";
import { checkpointTooltip } from "../shell/tooltip";
import { canUpdate, joinFacts, lookOf, mayBeDone } from "../shell/verdicts";
import { detailRows } from "./detail-rows";
import type { Loaded } from "./extras";
import { type BranchGroup, groupWork, type Task } from "./groups";
import { briefAge, folder, itemOf, type Look, paged, type Row } from "./row";
import { hasSnapshot, type Shown, show } from "./shown";

/** A row for each of a branch's tasks, and one for the automatic saves that belong to none. */
export function workRows(
  open: OpenProject,
  { branch, checkpoints }: BranchGroup,
  { latest }: ProjectState,
  loaded: Loaded,
): Row[] {
  const { root } = open.project;
  const { tasks, loose } = groupWork(checkpoints.filter((one) => !isShownAsTurn(one, loaded)));
  const look: Look = { id: `${root}/automatic/${branch}`, label: "Saved automatically", icon: "history" };
  return [
    ...paged(root, `${root}/tasks/${branch}`, tasks, (task) => taskRow(open, task, task.head === latest, loaded)),
    ...folder(root, look, loose, (one) => historyRow(open, one)),
  ];
}

function isShownAsTurn({ automatic, pinned, note }: JudgedCheckpoint, { sessionsWithTurns }: Loaded): boolean {
  return automatic && !pinned && sessionsWithTurns.has(note.state?.session ?? "");
}

function taskRow(open: OpenProject, { head, earlier }: Task, isLatest: boolean, loaded: Loaded): Row {
  // Named after the task's first checkpoint, so that the row stays as it is when a save continues it. Its id changes
  // when another task becomes the latest, so that this one folds.
  const first = earlier.findLast(({ automatic }) => !automatic) ?? head;
  const id = `${open.project.root}/${isLatest ? "latest" : "task"}/${first.absolutePath}`;
  const shown = { ...show(open, head, false), id };
  const { icon, color, word } = lookOf(head);
  const state = describeState(head);
  const sender = head.note.state?.received?.sender;
  // A warning must not give way to the pin.
  const showsPin = head.pinned && !head.paused && head.freshness.verdict !== "stale";
  const row = checkpointRow(shown, {
    label: head.title,
    description: joinFacts(
      unfilledParts(head).length > 0 && "unfilled",
      blockedOn(head) && "blocked",
      state,
      head.pinned && !showsPin && "pinned",
      sender ? `from ${sender.name}` : otherOwnerOf(head)?.name,
      briefAge(head.instant, open.project.now()),
    ),
    icon: showsPin ? "pinned" : icon,
    color,
    spoken: joinFacts(!state && word, showsPin && "Pinned"),
    folded: !isLatest,
  });
  const history: Look = { id: `${id}/history`, label: "History", icon: "history" };
  return {
    ...row,
    holds: [head, ...earlier].map(({ path }) => path),
    children: () => [
      ...detailRows(shown, loaded),
      ...folder(row.root, history, earlier, (one) => historyRow(open, one, head)),
    ],
  };
}

/** Fresh needs no word beside its tick, and another branch is already named by the row above. */
function describeState(checkpoint: JudgedCheckpoint): string | undefined {
  if (!isReadable(checkpoint)) return "unreadable";
  if (checkpoint.paused) return "paused";
  const { verdict, landedIn } = checkpoint.freshness;
  if (landedIn !== null && verdict !== "stale") return "landed";
  return verdict === "fresh" || verdict === "elsewhere" ? undefined : verdict;
}

/** The checkpoints of a task share a title, so there the next step tells them apart. */
function historyRow(open: OpenProject, checkpoint: JudgedCheckpoint, head?: JudgedCheckpoint): Row {
  const { title, note, pinned, automatic, instant } = checkpoint;
  const shown = show(open, checkpoint, true);
  const step = title === head?.title && note.words.next[0];
  const row = checkpointRow(shown, {
    label: step ? asPlain(step) : title,
    description: briefAge(instant, open.project.now()),
    icon: pinned ? "pinned" : automatic ? "circle-small" : "bookmark",
    spoken: joinFacts(pinned && "Pinned", automatic && "Automatic"),
  });
  return { ...row, holds: [checkpoint.path] };
}

function checkpointRow(shown: Shown, look: Omit<Look, "id">): Row {
  const { open, checkpoint, quiet, id, ref } = shown;
  const resumes = vscode.workspace.getConfiguration("checkpoints").get("clickAction") === "resume";
  const isCurrent = !quiet && isReadable(checkpoint);
  const isUpdatable = isCurrent && canUpdate(checkpoint);
  const hasLanded = isCurrent && checkpoint.freshness.landedIn !== null;
  const traits: Look["traits"] = [
    "checkpoint",
    isReadable(checkpoint) && "readable",
    isCurrent && "task",
    isUpdatable && "updatable",
    hasLanded ? "landed" : isUpdatable && mayBeDone(checkpoint) && "overtaken",
    isUpdatable && checkpoint.checks.length > 0 && "verifiable",
    !isOurs(checkpoint) && !checkpoint.automatic && "foreign",
    checkpoint.pinned && "pinned",
    hasSnapshot(shown) && "snapshot",
  ];
  const item = itemOf({ ...look, id, traits, click: [resumes ? "checkpoints.resume" : "checkpoints.preview", ref] });
  return { ...ref, item, tooltip: () => checkpointTooltip(checkpoint, open.project.now()) };
}
