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

/** Indents the rows of a plan. A dialog has room for only a few. */
export function listLines(rows: readonly string[], most: number): string[] {
  const shown = rows.length > most ? [...rows.slice(0, most), `… and ${rows.length - most} more`] : rows;
  return shown.map((row) => `  ${row}`);
}
