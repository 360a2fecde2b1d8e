import { readFileSync } from "node:fs";
import { realPathOf, resolveInside } from "../../base/files/paths";
import { entriesOf, lstatOrNull } from "../../base/files/read";
import { stemOf } from "../../checkpoints/catalog";
import { decodeNote } from "../../notes/encoding";
import { NOTE_SIZE_LIMIT } from "../../notes/model";

/** A Markdown file that lives beside checkpoints and is not one: a memory, a summary or a plan. */
export type Document = { readonly path: string; readonly absolutePath: string; readonly modifiedAt: number };

/** Null unless the path leads to a regular file inside the root. */
export function documentAt(root: string, path: string): Document | null {
  const absolutePath = resolveInside(root, path);
  const stats = absolutePath === null ? null : lstatOrNull(realPathOf(absolutePath));
  return absolutePath !== null && stats?.isFile() ? { path, absolutePath, modifiedAt: stats.mtimeMs } : null;
}

/** The names in a folder inside the root; none where there is no such folder. */
export function namesIn(root: string, folder: string): string[] {
  const absolute = folder === "." ? root : resolveInside(root, folder);
  return absolute === null
    ? []
    : entriesOf(absolute)
        .map(({ name }) => name)
        .sort();
}

export function documentsIn(root: string, folder: string): Document[] {
  return namesIn(root, folder)
    .filter((name) => /^[^.].*\.md$/i.test(name) && !/^(?:readme|_?template)\.md$/i.test(name))
    .flatMap((name) => documentAt(root, `${folder}/${name}`) ?? []);
}

/** With LF line ends. Empty for one that is too large or cannot be read. */
export function textOf({ absolutePath }: Document): string {
  try {
    const size = lstatOrNull(realPathOf(absolutePath))?.size ?? Infinity;
    return size > NOTE_SIZE_LIMIT ? "" : decodeNote(readFileSync(absolutePath)).text;
  } catch {
    return "";
  }
}

export function titleOf(document: Document, text: string): string {
  return /^# +(\S.*)$/m.exec(text)?.[1]?.trim() ?? stemOf(document.path);
}
