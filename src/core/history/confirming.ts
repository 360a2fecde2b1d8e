import type { NoteFile } from "../checkpoints/model";
import { realPathOf } from "../files/paths";
import { lstatOrNull } from "../files/read";

/** The notes that are still as a plan saw them. A yes may come long after the question. */
export function sameVersionsOf<File extends NoteFile>(files: readonly File[]): File[] {
  return files.filter(({ absolutePath, size, modifiedAt }) => {
    const stats = lstatOrNull(realPathOf(absolutePath));
    return stats?.size === size && stats.mtimeMs === modifiedAt;
  });
}
