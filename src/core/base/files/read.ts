import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";

/** Null for whatever cannot be reached, be it missing, under a file, or forbidden. */
export function lstatOrNull(path: string): Stats | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export function readTextOrNull(path: string): string | null {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return null;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** None when the folder cannot be listed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The same as absolute paths. */
export function filesIn(folder: string): string[] {
  return entriesOf(folder).map(({ name }) => join(folder, name));
}

/** The path itself if it exists, else the nearest folder above it that does. */
export function nearestExisting(path: string): string {
  return lstatOrNull(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
