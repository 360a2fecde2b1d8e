import { isAbsolute } from "node:path";
import { fileReferences } from "../../core/actions/validate";
import { relativeInside, resolveInside } from "../../core/base/files/paths";
import { lstatOrNull } from "../../core/base/files/read";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { FileRef } from "../../core/notes/model";
import type { Project } from "../../core/project/project";

/** The repository's files and folders, by the words that a text uses for them. */
export type FileNames = ReadonlyMap<string, FileRef>;

const WORD = /[^\s`"'*<>|:;,#()[\]{}]+/g;
/** Each one costs a look at the disk. */
const MOST_PATHS = 2000;

/** Under the names and lines of the save. */
export function findFileNames(project: Project, checkpoint: JudgedCheckpoint): FileNames {
  const names = pathsIn(project, checkpoint.note.body);
  const references = fileReferences(project, checkpoint);
  for (const { mention, path, line } of references) {
    if (!names.get(mention.text)?.line) names.set(mention.text, { path, line });
  }
  // Markdown's escapes can make a name read differently in the page.
  for (const { path } of [...references, ...checkpoint.basis.files]) {
    if (!names.has(path)) names.set(path, { path, line: null });
  }
  return names;
}

/** For texts of the checkpoint's that were already brought to the present. */
export function findPresentNames(project: Project, checkpoint: JudgedCheckpoint, texts: readonly string[]): FileNames {
  const names = pathsIn(project, texts.join("\n"));
  for (const { mention, presentPath } of fileReferences(project, checkpoint)) {
    if (presentPath !== null) names.set(mention.text, { path: presentPath, line: null });
  }
  return names;
}

/** Also those that put no file in play: in pasted output, in an earlier entry, or a folder's. */
function pathsIn({ root }: Project, text: string): Map<string, FileRef> {
  const words = Array.from(text.matchAll(WORD), ([word]) => word.replace(/(?<=\w)[.!?]+$/, ""));
  const names = new Map<string, FileRef>();
  for (const word of [...new Set(words.filter((each) => /[./]/.test(each)))].slice(0, MOST_PATHS)) {
    const path = isAbsolute(word) ? relativeInside(root, word) : word.replace(/^\.\/|\/$/g, "");
    const absolute = path && resolveInside(root, path);
    if (absolute && lstatOrNull(absolute)) names.set(word, { path, line: null });
  }
  return names;
}
