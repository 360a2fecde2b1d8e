import { rm, rmdir } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { relativeInside, resolveInside } from "../../base/files/paths";
import { filesIn, lstatOrNull, readTextOrNull } from "../../base/files/read";
import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine, listWithOwners } from "../../checkpoints/owner";
import { splitStateComment } from "../../notes/state-comment";
import type { Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { archiveFolders, WRITTEN_BY_FINISH } from "../finish/archive";
import { type Document, documentAt, documentsIn, textOf } from "../finish/documents";
import { memoryFolders, removeFromIndex } from "../finish/memory";
import { ownFolders, partialFiles, temporaryFiles } from "./leftovers";
import { removeFiles } from "./removal";

/** How the .gitignore files that we write begin. */
const OUR_RULES = /^(?:# Checkpoints are (?:private|shared)\.|\/\.gitignore\r?\n)/;

/** What we wrote in one worktree, told by what each file says of itself and never by where it lies. */
export type StoredFiles = {
  readonly project: Project;
  readonly notes: readonly Checkpoint[];
  readonly archived: readonly Document[];
  readonly memories: readonly Document[];
  /** Absolute paths: the settings, and what failed or killed writes left. */
  readonly others: readonly string[];
  /** Those of our notes that are to stay. */
  readonly spared: readonly Checkpoint[];
  /** The notes that somebody else wrote, archived ones included. */
  readonly foreign: readonly string[];
};

export async function findStoredFiles(project: Project, isSpared: (note: Checkpoint) => boolean): Promise<StoredFiles> {
  const { root, settings } = project;
  const all = (await listWithOwners(project)).filter(({ inMainCheckout }) => !inMainCheckout);
  const ours = all.filter((each) => isOurs(each) && isMine(each));
  const finishWrote = (folders: readonly string[]): Document[] =>
    [...new Set(folders)]
      .flatMap((folder) => documentsIn(root, folder))
      .filter((each) => textOf(each).includes(WRITTEN_BY_FINISH));
  const summaries = finishWrote(archiveFolders(settings));
  const copies = summaries.flatMap(({ path }) => documentsIn(root, path.slice(0, -".md".length)));
  const ourCopies = copies.filter((copy) => splitStateComment(textOf(copy)).state?.savedAt !== undefined);
  const settingsFile = documentAt(root, SETTINGS_FILE)?.absolutePath ?? [];
  return {
    project,
    notes: ours.filter((note) => !isSpared(note)),
    archived: [...ourCopies, ...summaries],
    memories: finishWrote(memoryFolders(settings)),
    others: [...partialFiles(project), ...temporaryFiles(project, null)].concat(settingsFile),
    spared: ours.filter(isSpared),
    foreign: [...all.filter((each) => !ours.includes(each)), ...copies.filter((copy) => !ourCopies.includes(copy))].map(
      ({ path }) => path,
    ),
  };
}

export function pathsOf({ notes, archived, memories, others }: StoredFiles): string[] {
  return [...[...notes, ...archived, ...memories].map(({ absolutePath }) => absolutePath), ...others];
}

/** The folders that hold a .gitignore of ours. */
export function ruledFolders({ root, settings }: Project): string[] {
  return ownFolders(settings).flatMap((folder) => {
    const absolute = resolveInside(root, folder);
    return absolute !== null && hasOurRules(absolute) ? [absolute] : [];
  });
}

export async function removeStoredFiles(stored: StoredFiles): Promise<void> {
  const { project, memories } = stored;
  const remembered = new Set(memories.map(({ path }) => path));
  for (const folder of new Set(memories.map(({ path }) => posix.dirname(path)))) {
    await removeFromIndex(project.root, folder, remembered);
  }
  const files = pathsOf(stored);
  await removeFiles(project, files);
  for (const folder of new Set([...files.map(dirname), ...ruledFolders(project)])) await tidy(project.root, folder);
}

/** Removes a folder that is now empty, and those above it. Where anything stays, so does the rule that hides it. */
async function tidy(root: string, folder: string): Promise<void> {
  for (let current = folder; relativeInside(root, current); current = dirname(current)) {
    if (hasSpentRules(current)) await rm(join(current, ".gitignore"));
    const [first, ...rest] = filesIn(current);
    if (first && (rest.length > 0 || basename(first) !== ".gitignore" || !hasOurRules(current))) return;
    if (first) await rm(first);
    await rmdir(current).catch(() => {});
  }
}

/** Beside somebody else's files our .gitignore hides notes one by one, and is spent once they are all gone. */
function hasSpentRules(folder: string): boolean {
  const [first, ...rules] = (readTextOrNull(join(folder, ".gitignore")) ?? "").trim().split(/\r?\n/);
  const isSpent = (rule: string): boolean => /^\/[^*?[]+\.md$/.test(rule) && !lstatOrNull(join(folder, rule));
  return first === "/.gitignore" && rules.every(isSpent);
}

function hasOurRules(folder: string): boolean {
  return OUR_RULES.test(readTextOrNull(join(folder, ".gitignore")) ?? "");
}
