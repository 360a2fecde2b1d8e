import { readFileSync } from "node:fs";
import { findFileInside } from "../../base/files/paths";
import { MEGABYTE } from "../../base/files/sizes";
import { splitLines } from "../../editors/landmarks";
import type { Repository } from "../../git/repository";
import { readBlobsWithin } from "../../snapshots/blobs";

/** Lines are not followed in a larger file. */
const LARGEST_SOURCE = 4 * MEGABYTE;

/** Null for a file that is missing, too large or outside `root`. */
export function readSourceLines(root: string, path: string): string[] | null {
  const file = findFileInside(root, path);
  try {
    return file && file.size <= LARGEST_SOURCE ? splitLines(readFileSync(file.absolute, "utf8")) : null;
  } catch {
    return null;
  }
}

/** The lines of blobs, named by id or as `<commit>:<path>`. Null for one that git lacks or that is too large. */
export async function readStoredLines(repo: Repository, names: readonly string[]): Promise<(string[] | null)[]> {
  return (await readBlobsWithin(repo, names, LARGEST_SOURCE)).map((bytes) => bytes && splitLines(bytes.toString()));
}
