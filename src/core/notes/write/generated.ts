import { count, shortCommit } from "../../base/text/words";
import { FILLER } from "../conventions";
import { escapeText } from "../escapes";
import type { DraftFile, Observations } from "../model";
import { codeSpan, fenced, fileSpan, item, observedItem } from "./markdown";

export const UNKNOWN = "[unknown]";

const LIST_LIMIT = { entries: 200, characters: 30_000 };
const LINE_LIMIT = { entries: 20, characters: 4000 };

export function describeBranch({ branch, inRepository }: Observations): string {
  return branch ?? (inRepository ? "(detached)" : UNKNOWN);
}

export function gitStateOf({ changes }: Observations): "clean" | "dirty" {
  return changes.length === 0 ? "clean" : "dirty";
}

/** Where the work stands in git, then the save's own remarks. */
export function observedItems(observed: Observations): string[] {
  return [describeGit(observed), ...observed.remarks].map(observedItem);
}

function describeGit({ inRepository, branch, baseCommit, changes, worktree }: Observations): string {
  if (!inRepository) return "Git was not available for this folder.";
  const where = branch === null ? "On a detached HEAD" : `On ${codeSpan(branch)}`;
  const commit = baseCommit === null ? "before the first commit" : `at ${shortCommit(baseCommit)}`;
  const tree = changes.length === 0 ? "a clean working tree" : count(changes.length, "uncommitted file");
  return `${where} ${commit}${worktree === null ? "" : `, in the worktree ${codeSpan(worktree)}`}, with ${tree}.`;
}

export function fileItems({ files }: Observations): string[] {
  const { shown, cut } = capped(files, LIST_LIMIT);
  const items = shown.map((file) =>
    item(fileSpan(file) + (file.code === null ? "" : ` (${changeOf(file)}, uncommitted)`)),
  );
  return files.length === 0 ? [item(FILLER)] : [...items, ...cutItems(cut)];
}

export function fileTable({ files }: Observations): string[] {
  if (files.length === 0) return [item(FILLER)];
  const { shown, cut } = capped(files, LIST_LIMIT);
  const row = (file: DraftFile): string => {
    const cells = [fileSpan(file).replaceAll("|", "\\|"), changeOf(file), file.code === null ? "none" : "uncommitted"];
    return escapeText(`| ${cells.join(" | ")} |`);
  };
  const rows = ["| File | Status | Changes |", "| --- | --- | --- |", ...shown.map(row)];
  return cut === 0 ? rows : [...rows, "", ...cutItems(cut)];
}

/** Files on one line, for the short formats. */
export function fileLine(files: readonly DraftFile[]): string {
  const { shown, cut } = capped(files, LINE_LIMIT);
  return shown.map(fileSpan).join(", ") + (cut > 0 ? ` and ${cut} more` : "") || "none";
}

export function uncommittedLine({ files, changes }: Observations): string {
  const changed = files.filter((file) => file.code !== null).map((file) => ({ ...file, line: null }));
  const others = changes.length - changed.length;
  if (others <= 0) return fileLine(changed);
  const rest = `${count(others, "file")} not in play`;
  return changed.length === 0 ? rest : `${fileLine(changed)}; ${rest}`;
}

export function workingTree({ changes, inRepository }: Observations): string[] {
  const { shown, cut } = capped(changes, LIST_LIMIT);
  const lines = [...shown.map(({ code, path }) => `${code} ${path}`), ...(cut > 0 ? [`[${cut} more not listed]`] : [])];
  return fenced("text", lines.length > 0 ? lines : [inRepository ? "[clean]" : UNKNOWN]);
}

export function recentCommits({ recentCommits }: Observations): string[] {
  const lines = recentCommits.map(({ id, subject }) => `${shortCommit(id)} ${subject}`.trimEnd());
  return fenced("text", lines.length > 0 ? lines : ["[no commits]"]);
}

/** HEAD's id with its subject. */
export function lastCommit({ baseCommit, recentCommits }: Observations, between: string): string {
  if (baseCommit === null) return "none";
  const subject = recentCommits.find(({ id }) => baseCommit.startsWith(id))?.subject;
  return subject ? baseCommit + between + subject : baseCommit;
}

function changeOf({ code }: DraftFile): string {
  if (code === null) return "unchanged";
  if (/U|AA|DD/.test(code)) return "in conflict";
  if (code.includes("D")) return "deleted";
  return /[A?]/.test(code) ? "created" : "modified";
}

function cutItems(cut: number): string[] {
  return cut === 0 ? [] : [observedItem(`${count(cut, "more file")} in play did not fit in this list.`)];
}

function capped<T extends { readonly path: string }>(
  all: readonly T[],
  limit: typeof LIST_LIMIT,
): { shown: T[]; cut: number } {
  let characters = 0;
  const shown = all.slice(0, limit.entries).filter(({ path }) => {
    characters += path.length;
    return characters <= limit.characters;
  });
  return { shown, cut: all.length - shown.length };
}
