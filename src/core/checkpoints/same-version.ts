import { realPathOf } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import type { NoteFile } from "../notes/model";

/** The notes that are still as a plan saw them. A yes may come long after the question. */
export function unchangedOnDisk<File extends NoteFile>(files: readonly File[]): File[] {
  return files.filter(({ absolutePath, size, modifiedAt }) => {
    const stats = lstatOrNull(realPathOf(absolutePath));
    return stats?.size === size && stats.mtimeMs === modifiedAt;
  });
}
