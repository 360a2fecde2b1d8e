import { homedir } from "node:os";
import { join } from "node:path";
import { realPathOf } from "../../base/files/paths";
import { entriesOf, lstatOrNull } from "../../base/files/read";

const MOST_FOLDERS_SEARCHED = 500;
const DEEPEST = 3;

/** The nearest repositories under a folder. The home folder is about none of those that happen to lie there. */
export function repositoriesBelow(top: string): string[] {
  if (top === realPathOf(homedir())) return [];
  const found: string[] = [];
  let level = [top];
  for (let depth = 0; depth < DEEPEST; depth++) {
    const folders = level.flatMap(foldersIn).slice(0, MOST_FOLDERS_SEARCHED);
    found.push(...folders.filter((folder) => lstatOrNull(join(folder, ".git"))));
    level = folders.filter((folder) => !found.includes(folder));
  }
  return found;
}

function foldersIn(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name))
    .map(({ name }) => join(folder, name));
}
