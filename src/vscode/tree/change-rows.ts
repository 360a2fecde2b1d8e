import { posix } from "node:path";
import { describeAge } from "../../core/base/text/time";
import { count, shortCommit } from "../../core/base/text/words";
import type { CommitSummary, FileChange, FileFreshness } from "../../core/freshness/model";
import { describeChange } from "../../core/freshness/reasons";
import { filesByImportance, hasChanged, isStale, joinFacts, VERDICT_LOOKS } from "../shell/verdicts";
import { briefAge, folder, type Look, paged, type Row } from "./row";
import { hasSnapshot, rowBelow, type Shown } from "./shown";

const FILES_AT_FIRST = 5;

const CHANGES: Readonly<Record<FileChange, { readonly icon: string; readonly word?: string }>> = {
  unchanged: { icon: "file" },
  edited: { icon: "edit", word: "edited" },
  renamed: { icon: "diff-renamed", word: "moved" },
  modified: { icon: "diff-modified", word: "changed" },
  deleted: { icon: "diff-removed", word: "deleted" },
  "work-missing": { icon: "diff-ignored", word: "edits missing" },
  unknown: { icon: "file" },
};

export function fileRows(shown: Shown): Row[] {
  const files = filesByImportance(shown.checkpoint);
  const rows = paged(shown.ref.root, `${shown.id}/files`, files, (file) => fileRow(shown, file), FILES_AT_FIRST);
  return rows.map((row) => ({ ...row, ...shown.ref }));
}

function fileRow(shown: Shown, file: FileFreshness): Row {
  const { verdict, putAway } = shown.checkpoint.freshness;
  const isPutAway = putAway.includes(file.path);
  // Here the files are another branch's, so how they differ says nothing.
  const { icon, word } = isPutAway || verdict === "elsewhere" ? CHANGES.unchanged : CHANGES[file.change];
  const changed = hasChanged(file);
  const argument = { ...shown.ref, file: file.path };
  const path = file.renamedTo ?? file.path;
  const look: Look = {
    id: `file/${file.path}`,
    label: posix.basename(path),
    description: word ?? (path.includes("/") ? posix.dirname(path) : undefined),
    icon,
    color: file.makes === "stale" && isStale(shown.checkpoint) ? VERDICT_LOOKS.stale.color : undefined,
    traits: [
      changed && "changed",
      file.change !== "deleted" && "present",
      changed && hasSnapshot(shown) && "restorable",
    ],
    click: [changed ? "checkpoints.showFileChanges" : "checkpoints.openFile", argument],
  };
  const change = isPutAway ? "its edits wait in the snapshot" : describeChange(file);
  const hint = changed ? "Click to see what changed since the checkpoint." : undefined;
  return { ...rowBelow(shown, look, joinFacts(file.path, change), hint), ...argument };
}

export function commitRows(shown: Shown): Row[] {
  const { commits, commitsSince, verdict } = shown.checkpoint.freshness;
  if (verdict === "elsewhere") return [];
  const total = commitsSince ?? commits.length;
  const look: Look = {
    id: `${shown.id}/commits`,
    label: `${count(total, "commit")} since`,
    description: total > commits.length ? `the newest ${commits.length}` : "",
    icon: "git-commit",
  };
  return folder(shown.ref.root, look, commits, (commit) => commitRow(shown, commit));
}

function commitRow(shown: Shown, { id, subject, author, at }: CommitSummary): Row {
  const now = shown.open.project.now();
  const click = ["checkpoints.showCommit", { root: shown.ref.root, commit: id }] as const;
  const look: Look = { id: `commit/${id}`, label: subject, description: briefAge(at, now), icon: "git-commit", click };
  return rowBelow(shown, look, subject, joinFacts(author, describeAge(at, now), shortCommit(id)));
}
