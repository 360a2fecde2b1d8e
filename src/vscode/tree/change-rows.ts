import { posix } from "node:path";
import { describeAge } from "../../core/base/text/time";
import { shortCommit } from "../../core/base/text/words";
import type { CommitSummary, FileChange, FileFreshness, RegionChange } from "../../core/freshness/model";
import { describeChange } from "../../core/freshness/reasons";
import {
  describeTouching,
  filesByImportance,
  hasChanged,
  isStale,
  joinFacts,
  otherCommits,
  VERDICT_LOOKS,
} from "../shell/verdicts";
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

/** What commits did to a region. */
const REGION_WORDS: Partial<Record<RegionChange, string>> = { modified: "changed", moved: "moved", deleted: "deleted" };

export function fileRows(shown: Shown): Row[] {
  const files = filesByImportance(shown.checkpoint);
  const rows = paged(shown.ref.root, `${shown.id}/files`, files, (file) => fileRow(shown, file), FILES_AT_FIRST);
  return rows.map((row) => ({ ...row, ...shown.ref }));
}

function fileRow(shown: Shown, file: FileFreshness): Row {
  const { verdict, putAway } = shown.checkpoint.freshness;
  const isPutAway = putAway.includes(file.path);
  // Here the files are another branch's, so how they differ says nothing.
  const isQuiet = isPutAway || verdict === "elsewhere";
  const { icon } = CHANGES[isQuiet ? "unchanged" : file.change];
  const word = isQuiet ? undefined : briefChange(file);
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

/** As much of `describeChange` as fits beside a file's name. */
function briefChange({ change, regions, conflict, makes }: FileFreshness): string | undefined {
  if (conflict) return conflict === "now" ? "in conflict" : "edits conflict";
  const [first, ...others] = regions.filter((region) => REGION_WORDS[region.change]);
  if (first && change !== "deleted")
    return others.length > 0
      ? `${first.name} +${others.length} changed`
      : `${first.name} ${REGION_WORDS[first.change]}`;
  return change === "modified" && makes === "drifted" ? "changed elsewhere" : CHANGES[change].word;
}

/** One row: for the commits that touch this work with the others below them, or else for all of them. */
export function commitRows(shown: Shown): Row[] {
  const { freshness } = shown.checkpoint;
  if (freshness.verdict === "elsewhere") return [];
  const { root } = shown.ref;
  const rowOf = (commit: CommitSummary): Row => commitRow(shown, commit);
  const { label, listed, unlisted } = otherCommits(freshness);
  const description = unlisted > 0 ? `the newest ${listed.length}` : "";
  const others = folder(root, { id: `${shown.id}/commits`, label, description, icon: "git-commit" }, listed, rowOf);
  const look: Look = {
    id: `${shown.id}/touching`,
    label: describeTouching(freshness),
    description: "",
    icon: "git-commit",
  };
  const [touching] = folder(root, look, freshness.touching, rowOf);
  return touching ? [{ ...touching, children: () => [...(touching.children?.() ?? []), ...others] }] : others;
}

function commitRow(shown: Shown, { id, subject, author, at }: CommitSummary): Row {
  const now = shown.open.project.now();
  const click = ["checkpoints.showCommit", { root: shown.ref.root, commit: id }] as const;
  const look: Look = { id: `commit/${id}`, label: subject, description: briefAge(at, now), icon: "git-commit", click };
  return rowBelow(shown, look, subject, joinFacts(author, describeAge(at, now), shortCommit(id)));
}
