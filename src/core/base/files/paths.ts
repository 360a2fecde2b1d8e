import { realpathSync, statSync } from "node:fs";
import nodePath, { type PlatformPath } from "node:path";
import { CheckpointError } from "../errors";
import { lstatOrNull } from "./read";

// Besides `.git` itself: the spellings that NTFS and HFS+ take for it.
const GIT_FOLDER = /^(?:\.git|git~1)[. ]*(?::.*)?$/i;
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Whether a path from a note or a snapshot is relative, in git's form, and stays out of `..` and `.git`. */
export function isRepoPath(path: string, platform: NodeJS.Platform = process.platform): boolean {
  if (path.includes("\0") || (platform === "win32" && /[\\:]/.test(path))) return false;
  return path
    .split("/")
    .every(
      (part) => part !== "" && part !== "." && part !== ".." && !GIT_FOLDER.test(part.replace(IGNORED_BY_HFS, "")),
    );
}

/** The path from `root` with forward slashes, or null when it lies outside. Follows no symlink. */
export function relativeInside(root: string, absolute: string, paths: PlatformPath = nodePath): string | null {
  const relative = paths.relative(root, absolute);
  if (paths.isAbsolute(relative) || relative === ".." || relative.startsWith(`..${paths.sep}`)) return null;
  return relative.split(paths.sep).join("/");
}

/** Resolves symlinks in as much of the path as exists. */
export function realPathOf(absolute: string): string {
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = nodePath.dirname(absolute);
    return parent === absolute ? absolute : nodePath.join(realPathOf(parent), nodePath.basename(absolute));
  }
}

/** The repository's name for a file that was reached by any route, such as a symlinked workspace or another case. */
export function toRepoPath(root: string, absolute: string): string | null {
  const unresolved = nodePath.join(realPathOf(nodePath.dirname(absolute)), nodePath.basename(absolute));
  const path = relativeInside(root, lstatOrNull(unresolved)?.isFile() ? realPathOf(unresolved) : unresolved);
  return path !== null && isRepoPath(path) ? asGitSpells(path) : null;
}

/** macOS finds a file by either form of an accent, and git there lists the composed one. */
export function asGitSpells(path: string, platform: NodeJS.Platform = process.platform): string {
  return platform === "darwin" ? path.normalize("NFC") : path;
}

/** Where to open or write a path that a note names; null when it leads out of `root`, also through a symlink. */
export function resolveInside(root: string, path: string): string | null {
  if (!isRepoPath(path)) return null;
  const absolute = nodePath.join(root, path);
  const real = relativeInside(root, realPathOf(absolute));
  return real !== null && isRepoPath(real) ? absolute : null;
}

/** "a/b/c" gives "a" and "a/b". */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
    folders.push(path.slice(0, slash));
  }
  return folders;
}

/** Whether the path is one of these, or lies in a folder that is. */
export function isAtOrBelow(path: string, places: ReadonlySet<string>): boolean {
  return places.has(path) || foldersAbove(path).some((folder) => places.has(folder));
}

/** What two spellings of a name share on a disk that ignores letter case and Unicode form. */
export function folded(path: string): string {
  return path.normalize().toLowerCase();
}

export function findFileInside(root: string, path: string): { absolute: string; size: number } | null {
  const absolute = resolveInside(root, path);
  if (absolute === null) return null;
  try {
    const stats = statSync(absolute);
    return stats.isFile() ? { absolute, size: stats.size } : null;
  } catch {
    return null;
  }
}

/** Whether a path from a note names a regular file inside `root`. */
export function isFileInside(root: string, path: string): boolean {
  return findFileInside(root, path) !== null;
}

/** `resolveInside` for a path that is about to be written. */
export function requireInside(root: string, path: string): string {
  const absolute = resolveInside(root, path);
  if (absolute !== null) return absolute;
  throw leadsOutside(path);
}

export function leadsOutside(path: string, hint = "Replace the link with a folder."): CheckpointError {
  const message = `Cannot write to ${path}: a link on the way leads out of the repository.`;
  return new CheckpointError("outside-repository", message, hint);
}

/** A path from prose, spelt as git lists it where the disk ignores letter case. A link in it is not followed. */
export function spelledAsOnDisk(root: string, path: string): string {
  const listed = toRepoPath(root, nodePath.join(root, path));
  return listed !== null && folded(listed) === folded(path) ? listed : path;
}
