import { isInNotesFolder, isNotePath } from "../../notes/locations";
import type { Project } from "../../project/project";
import { isOwnFile } from "../../snapshots/own-files";
import type { GitState } from "./present";

/**
 * Notes are passed by, so that going back in the code never takes back what was written about it. A page that git
 * tracks outside the notes' folders, such as docs/checkpoint.md, has merely a note's name, and is work.
 */
export function isNote(project: Project, path: string, isTracked: (path: string) => boolean): boolean {
  const { settings } = project;
  return (
    isNotePath(settings, path) && (isInNotesFolder(settings, path) || !isTracked(path) || isOwnFile(project, path))
  );
}

export function notesIn(project: Project, { index, entries }: GitState): (path: string) => boolean {
  const inHead = new Set(entries.filter(({ head }) => head).map(({ path }) => path));
  return (path) => isNote(project, path, () => index.has(path) || inHead.has(path));
}
