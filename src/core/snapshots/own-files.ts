import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { isAtOrBelow } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { decodeNote } from "../notes/encoding";
import { automaticFolderOf, isNotePath, notePlaces, PRIVATE_FOLDER } from "../notes/locations";
import { NOTE_SIZE_LIMIT } from "../notes/model";
import type { Project } from "../project/project";

const COMPANION = /^(?:\.gitignore$|\.checkpoint-)/;
/** The comment that ends a note of ours, and the one in a finished task's summary or memory. */
const OUR_MARK = /^\ufeff?<!-- checkpoint-(?:state|finish)\b/m;

/**
 * Whether Checkpoint wrote this file, which is the only reason for a file not to be work. Somebody else's note is work
 * wherever it lies: no snapshot has a copy of it unless it is held like any other file.
 */
export function isOwnFile({ root, settings }: Pick<Project, "root" | "settings">, path: string): boolean {
  if (!isNotePath(settings, path)) return false;
  if (COMPANION.test(posix.basename(path)) || isAtOrBelow(path, new Set([automaticFolderOf(settings)]))) return true;
  const stats = lstatOrNull(join(root, path));
  if (stats) return stats.isFile() && stats.size <= NOTE_SIZE_LIMIT && isMarked(join(root, path));
  // A file that is gone cannot say who wrote it.
  const folders = notePlaces(settings).flatMap(({ folder, dedicated }) => (dedicated ? [folder] : []));
  return isAtOrBelow(path, new Set([...folders, PRIVATE_FOLDER]));
}

function isMarked(location: string): boolean {
  try {
    return OUR_MARK.test(decodeNote(readFileSync(location)).text);
  } catch {
    return false;
  }
}
