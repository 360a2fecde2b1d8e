import { readFileSync, statSync } from "node:fs";
import { splitLines } from "../editors/landmarks";
import { resolveInside } from "../files/paths";

/** Lines are not followed in a larger file. */
export const LARGEST_SOURCE = 4 * 1024 * 1024;

/** Whether a path from a note names a regular file inside `root`. */
export function isFileInside(root: string, path: string): boolean {
  return findFile(root, path) !== null;
}

/** Null for a file that is missing, too large or outside `root`. */
export function readSourceLines(root: string, path: string): string[] | null {
  const file = findFile(root, path);
  try {
    return file && file.size <= LARGEST_SOURCE ? splitLines(readFileSync(file.absolute, "utf8")) : null;
  } catch {
    return null;
  }
}

function findFile(root: string, path: string): { absolute: string; size: number } | null {
  const absolute = resolveInside(root, path);
  if (absolute === null) return null;
  try {
    const stats = statSync(absolute);
    return stats.isFile() ? { absolute, size: stats.size } : null;
  } catch {
    return null;
  }
}
