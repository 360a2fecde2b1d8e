import { readFileSync, statSync } from "node:fs";
import { splitLines } from "../editors/landmarks";
import { resolveInside } from "../files/paths";
import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";

/** Lines are not followed in a larger file. */
const LARGEST_SOURCE = 4 * 1024 * 1024;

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

/** The lines of blobs, named by id or as `<commit>:<path>`. Null for one that git lacks or that is too large. */
export async function readStoredLines(repo: Repository, names: readonly string[]): Promise<(string[] | null)[]> {
  const found = await lookUpObjects(repo, names);
  const blobs = found.map((info) => (info?.type === "blob" && info.size <= LARGEST_SOURCE ? info : null));
  const input = blobs.map((blob) => (blob ? `${blob.id}\n` : "")).join("");
  if (input === "") return blobs.map(() => null);
  const { stdout } = await repo.git.run(["cat-file", "--batch", "--buffer"], { input });
  let end = -1;
  return blobs.map((blob) => {
    if (!blob) return null;
    const start = stdout.indexOf("\n", end + 1) + 1;
    end = start + blob.size;
    return splitLines(stdout.toString("utf8", start, end));
  });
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
