import { join, posix } from "node:path";
import { realPathOf, resolveInside } from "../base/files/paths";
import { entriesOf, lstatOrNull } from "../base/files/read";
import type { Repository } from "../git/repository";
import type { Project } from "../project/project";
import type { Settings } from "../project/settings";
import type { FoundFile } from "./discover";
import { habitOf, holdsOnlyNotes, isForeign, mayHoldNotes } from "./habits";
import { isHidden, isNotePath } from "./locations";
import { NOTE_SIZE_LIMIT } from "./model";

const MOST_FOLDERS = 200;
const DEEPEST = 4;

/** The tracked files that can be notes. Git reads them from its index, so no tree is walked. */
export async function listTrackedText(repo: Repository, { extraLocations }: Settings): Promise<string[]> {
  const pathspecs = [
    ...["*.md", "*.markdown", "*.txt"].map((pattern) => `:(icase)${pattern}`),
    ...extraLocations.map((path) => `:(literal)${path}`),
  ];
  const listing = await repo.git.text(["ls-files", "-z", "--", ...pathspecs], { env: { GIT_LITERAL_PATHSPECS: "0" } });
  return listing.split("\0").slice(0, -1);
}

/** Those of these files that are named like notes, outside the places kept for notes. */
export function guessNotes({ root, settings }: Project, paths: readonly string[]): FoundFile[] {
  return [...new Set(paths.filter(habitOf))].flatMap((path): FoundFile[] => {
    if (isNotePath(settings, path) || isHidden(settings, path)) return [];
    const absolutePath = resolveInside(root, path);
    const stats = absolutePath === null ? null : lstatOrNull(absolutePath);
    if (absolutePath === null || !stats?.isFile() || stats.size > NOTE_SIZE_LIMIT) return [];
    const { size, mtimeMs: modifiedAt } = stats;
    const where = { path, absolutePath, realPath: realPathOf(absolutePath), inMainCheckout: false, automatic: false };
    return [{ ...where, size, modifiedAt, foundBy: "habit" }];
  });
}

type Folder = { readonly folder: string; readonly files: readonly string[] };

/** The root, and the folders of documents, of agents and of notes that it leads to. No other is opened. */
export function usualFolders(root: string): Folder[] {
  const found: Folder[] = [];
  const waiting = [""];
  for (const folder of waiting) {
    const entries = entriesOf(join(root, folder));
    if (folder !== "" && entries.some(({ name }) => name === ".git")) continue;
    const pathOf = ({ name }: { name: string }): string => (folder === "" ? name : `${folder}/${name}`);
    found.push({ folder, files: entries.filter((entry) => entry.isFile()).map(pathOf) });
    if (folder.split("/").length >= DEEPEST) continue;
    const below = entries.filter((entry) => entry.isDirectory() && isUsualFolder(folder, entry.name)).map(pathOf);
    waiting.push(...below.slice(0, MOST_FOLDERS - waiting.length));
  }
  return found;
}

export function isUsualFolder(parent: string, name: string): boolean {
  return (mayHoldNotes(name) || holdsOnlyNotes(posix.basename(parent))) && !isForeign(name);
}
