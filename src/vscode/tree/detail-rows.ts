import { posix } from "node:path";
import { planOf } from "../../core/actions/finish";
import { describeAge } from "../../core/base/text/time";
import { count, shortCommit } from "../../core/base/text/words";
import { isReadable } from "../../core/checkpoints/catalog";
import type { CommitSummary, FileChange, FileFreshness } from "../../core/freshness/model";
import { describeChange } from "../../core/freshness/reasons";
import type { CheckpointRef, Target } from "../host";
import { commitUri } from "../notes/commits";
import { textTooltip } from "../shell/tooltip";
import { describeStep, filesByImportance, hasChanged, joinFacts, nextStepFor, VERDICT_LOOKS } from "../shell/verdicts";
import { folder, itemOf, type Look, paged, type Row } from "./row";

const FILES_AT_FIRST = 10;
const MOST_PROBLEMS = 3;

const CHANGE_ICONS: Readonly<Record<FileChange, string>> = {
  unchanged: "file",
  edited: "edit",
  renamed: "diff-renamed",
  modified: "diff-modified",
  deleted: "diff-removed",
  "work-missing": "diff-ignored",
  unknown: "file",
};

/** A checkpoint as the tree shows it. A quiet one raises no warning, since a later one has taken its place. */
export type Shown = Target & { readonly id: string; readonly ref: CheckpointRef; readonly quiet: boolean };

/** What a checkpoint expands to, but for its task's earlier checkpoints. */
export function detailRows(shown: Shown): Row[] {
  return [
    ...verdictRows(shown),
    ...nextStepRows(shown),
    ...problemRows(shown),
    ...planRows(shown),
    ...fileRows(shown),
    ...commitRows(shown),
  ];
}

export function hasSnapshot({ open, checkpoint }: Target): boolean {
  return open.project.repo !== null && checkpoint.note.state?.snapshot !== undefined;
}

function rowBelow({ id, ref }: Shown, look: Look, ...tooltip: (string | undefined)[]): Row {
  return { ...ref, item: itemOf({ ...look, id: `${id}/${look.id}` }), tooltip: () => textTooltip(...tooltip) };
}

/** In a narrow sidebar a long title leaves its own row no room for the verdict's word and reason. */
function verdictRows(shown: Shown): Row[] {
  const { verdict, summary, reasons } = shown.checkpoint.freshness;
  if (shown.quiet || verdict === "fresh" || !isReadable(shown.checkpoint)) return [];
  // The commits lead the summary, and have a row of their own here.
  const reason = reasons.some(({ code }) => code === "head-moved") ? summary.split(" · ").at(-1) : summary;
  const click = ["checkpoints.preview", shown.ref] as const;
  const look: Look = { id: "verdict", label: VERDICT_LOOKS[verdict].word, description: reason, icon: "pulse", click };
  return [rowBelow(shown, look, ...reasons.map(({ message }) => message))];
}

function nextStepRows(shown: Shown): Row[] {
  if (!isReadable(shown.checkpoint)) return [];
  const step = nextStepFor(shown);
  const written = step?.writtenAt ? describeAge(step.writtenAt, shown.open.project.now()) : undefined;
  const look: Look = {
    id: "next",
    label: step ? describeStep(step) : "Resume",
    description: step ? written : "no next step written",
    icon: "arrow-right",
    click: ["checkpoints.resume", shown.ref],
  };
  return [rowBelow(shown, look, step?.text, "Click to resume.")];
}

function problemRows(shown: Shown): Row[] {
  return shown.checkpoint.note.problems.slice(0, MOST_PROBLEMS).map(({ message }, index) => {
    const click = ["checkpoints.openAsText", shown.ref] as const;
    return rowBelow(shown, { id: `problem/${index}`, label: message, icon: "info", click }, message);
  });
}

function planRows(shown: Shown): Row[] {
  const plan = planOf(shown.open.project, shown.checkpoint);
  if (!plan) return [];
  const click = ["checkpoints.openPlan", shown.ref] as const;
  return [rowBelow(shown, { id: "plan", label: `Plan: ${plan.title}`, icon: "checklist", click }, plan.path)];
}

function fileRows(shown: Shown): Row[] {
  const files = filesByImportance(shown.checkpoint);
  return paged(shown.ref.root, `${shown.id}/files`, files, (file) => fileRow(shown, file), FILES_AT_FIRST);
}

function fileRow(shown: Shown, file: FileFreshness): Row {
  const change = describeChange(file);
  const changed = hasChanged(file);
  const argument = { ...shown.ref, file: file.path };
  const look: Look = {
    id: `file/${file.path}`,
    label: posix.basename(file.path),
    description: joinFacts(
      file.change !== "unchanged" && change,
      file.path.includes("/") && !file.renamedTo && posix.dirname(file.path),
    ),
    icon: CHANGE_ICONS[file.change],
    color: file.makes === "stale" && !shown.quiet ? VERDICT_LOOKS.stale.color : undefined,
    traits: [
      changed && "changed",
      file.change !== "deleted" && "present",
      changed && hasSnapshot(shown) && "restorable",
    ],
    click: [changed ? "checkpoints.showFileChanges" : "checkpoints.openFile", argument],
  };
  const hint = changed ? "Click to see what changed since the checkpoint." : undefined;
  return { ...rowBelow(shown, look, joinFacts(file.path, change), hint), ...argument };
}

function commitRows(shown: Shown): Row[] {
  const { commits, commitsSince, madeHere } = shown.checkpoint.freshness;
  const total = commitsSince ?? commits.length;
  const look: Look = {
    id: `${shown.id}/commits`,
    label: `${count(total, "commit")} ${madeHere ? "made here " : ""}since`,
    description: total > commits.length ? `the newest ${commits.length}` : "",
    icon: "git-commit",
  };
  return folder(shown.ref.root, look, commits, (commit) => commitRow(shown, commit));
}

function commitRow(shown: Shown, { id, subject, author, at }: CommitSummary): Row {
  const description = joinFacts(shortCommit(id), author, describeAge(at, shown.open.project.now()));
  const click = ["vscode.open", commitUri(shown.open, id)] as const;
  return rowBelow(
    shown,
    { id: `commit/${id}`, label: subject, description, icon: "git-commit", click },
    subject,
    description,
  );
}
