import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { realPathOf } from "../../base/files/paths";
import { isFolder, lstatOrNull } from "../../base/files/read";
import { openProject, type Project } from "../../project/project";
import { isSafeToOpen } from "../agents/foreign";

const MOST_BELOW = 16;
const MOST_FOLDERS_SEARCHED = 200;
const DEEPEST = 2;

/** The projects that a session works in: those of its folders, and for a folder in no repository, those below it. */
export async function projectsOf(folders: readonly string[]): Promise<Project[]> {
  // The agent may have deleted the folder that it stood in, and one root of a workspace may be gone.
  const opened = await Promise.all(folders.filter(isFolder).map((folder) => openProject(folder)));
  const roots = opened.flatMap(({ repo, root }) => (repo ? [] : repositoriesBelow(root)));
  const below = await Promise.all(roots.slice(0, MOST_BELOW).map(openIfSafe));
  const all = [...opened, ...below.filter((project) => project !== null)];
  return all.filter(({ root }, index) => all.findIndex((each) => each.root === root) === index);
}

async function openIfSafe(root: string): Promise<Project | null> {
  try {
    const project = await openProject(root);
    return project.repo && (await isSafeToOpen(project.repo)) ? project : null;
  } catch {
    // One broken repository must not cost the others their hooks.
    return null;
  }
}

/** A session in the home folder is about none of the repositories that happen to lie there. */
function repositoriesBelow(top: string): string[] {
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
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name))
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}
