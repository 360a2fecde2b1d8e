import { sep } from "node:path";
import { realPathOf, resolveInside } from "../base/files/paths";
import { entriesOf, lstatOrNull } from "../base/files/read";
import { mapYielding } from "../base/yielding";
import { mainRootOf, type Project } from "../project/project";
import { automaticFolderOf, isNoteName, notePlaces, type Place, PRIVATE_FOLDER } from "./locations";
import type { NoteFile } from "./model";

/** Why a file is taken for a note, the surest reason first. The weaker it is, the more its words must show. */
export type FoundBy = "setting" | "folder" | "name" | "habit";

export type FoundFile = NoteFile & { readonly foundBy: FoundBy; readonly realPath: string };

type NamedFile = Omit<FoundFile, "size" | "modifiedAt">;

const SKIPPED_FOLDERS = /^(?:\.git|node_modules|_?archived?|_?archives|_?templates?)$/i;

/** Every regular file in the places kept for notes, each once. No symlink is followed out of its checkout. */
export function discoverNotes(project: Project): FoundFile[] {
  return findNames(project).flatMap(withStats);
}

/** The same, while other work runs. */
export async function discoverYielding(project: Project): Promise<FoundFile[]> {
  return (await mapYielding(findNames(project), withStats)).flat();
}

function withStats(file: NamedFile): FoundFile[] {
  const stats = lstatOrNull(file.realPath);
  return stats?.isFile() ? [{ ...file, size: stats.size, modifiedAt: stats.mtimeMs }] : [];
}

function findNames(project: Project): NamedFile[] {
  const automaticFolder = automaticFolderOf(project.settings);
  const mainRoot = mainRootOf(project);
  const found = new Map<string, { file: NamedFile; isLink: boolean }>();

  const search = (root: string, place: Place, folder: string): void => {
    // Most places do not exist, and learning that from an exception is slow.
    if (!lstatOrNull(root + sep + folder)) return;
    const absolute = folder === "" ? root : resolveInside(root, folder);
    if (absolute === null) return;
    const entries = entriesOf(absolute);
    const realFolder = entries.length > 0 ? realPathOf(absolute) : absolute;
    for (const entry of entries) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (entry.isDirectory()) {
        if (place.deep && !SKIPPED_FOLDERS.test(entry.name)) search(root, place, path);
        continue;
      }
      if (!isNoteName(place, entry.name)) continue;
      const isLink = entry.isSymbolicLink();
      if (isLink && resolveInside(root, path) === null) continue;
      const absolutePath = absolute + sep + entry.name;
      const realPath = isLink ? realPathOf(absolutePath) : realFolder + sep + entry.name;
      // A file that several places or links lead to goes by its own name.
      const known = found.get(realPath);
      const foundBy = reasonFor(place);
      if (known && (foundBy === "setting" || known.file.foundBy === "name")) known.file = { ...known.file, foundBy };
      if (known && (isLink || !known.isLink)) continue;
      const [inMainCheckout, automatic] = [root !== project.root, folder === automaticFolder];
      found.set(realPath, { file: { path, absolutePath, inMainCheckout, automatic, foundBy, realPath }, isLink });
    }
  };

  for (const place of notePlaces(project.settings)) {
    search(project.root, place, place.folder);
    if (place.folder === PRIVATE_FOLDER && mainRoot !== project.root) search(mainRoot, place, place.folder);
  }
  return Array.from(found.values(), ({ file }) => file);
}

function reasonFor({ names, asked }: Place): FoundBy {
  if (names === null) return "folder";
  return asked ? "setting" : "name";
}
