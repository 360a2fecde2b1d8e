import { join } from "node:path";
import { entriesOf } from "../../core/base/files/read";

const MOST_FOLDERS = 200;

/** The folder and those below it, nearest first, up to a limit. Follows no symlink. */
export function withSubfolders(top: string, enter: (folder: string, depth: number) => boolean = () => true): string[] {
  const found = [{ folder: top, depth: 0 }];
  for (const { folder, depth } of found) {
    if (found.length >= MOST_FOLDERS) break;
    if (!enter(folder, depth)) continue;
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory()) found.push({ folder: join(folder, entry.name), depth: depth + 1 });
    }
  }
  return found.slice(0, MOST_FOLDERS).map(({ folder }) => folder);
}
