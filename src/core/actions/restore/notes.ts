import { listCheckpoints } from "../../checkpoints/catalog";
import { isInNotesFolder, isNotePath } from "../../notes/locations";
import type { Project } from "../../project/project";
import { lookAtPaths } from "../../snapshots/disk";
import type { Manifest } from "../../snapshots/manifest";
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

/** Whether a restore may touch a path that was not named. A note's saved text comes back, but never over later words. */
export function restorableIn(project: Project, present: GitState, manifest: Manifest): (path: string) => boolean {
  const isKeptApart = notesIn(project, present);
  const held = new Set([...manifest.files, ...manifest.unsaved].map(({ path }) => path));
  const dirty = new Set(present.entries.map(({ path }) => path));
  const look = lookAtPaths(project.root, []);
  let listed: Set<string> | undefined;
  // A handoff that a team commits is a note all the same. What they commit among their documentation is a page.
  const isCommittedNote = (path: string): boolean => {
    listed ??= new Set(listCheckpoints(project).map((checkpoint) => checkpoint.path));
    return listed.has(path) && !path.startsWith("docs/");
  };
  return (path) => {
    if (!isNotePath(project.settings, path)) return true;
    if (isKeptApart(path)) return held.has(path) && look(path).kind === "absent";
    if (isCommittedNote(path)) return held.has(path) && !dirty.has(path);
    // A save by an earlier release did not look at such a page.
    return held.has(path) || manifest.holdsPages === true;
  };
}
