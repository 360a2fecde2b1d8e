import type { Checkpoint } from "../../checkpoints/model";
import { folderFor, MEMORY_ARCHIVE, PRIVATE_ARCHIVE, PRIVATE_FOLDER } from "../../notes/locations";
import { mainRootOf, type Project } from "../../project/project";
import type { Settings } from "../../project/settings";
import { type Document, documentsIn, textOf, titleOf } from "./documents";

/** Ends every summary and memory file that we write, and tells them from the ones that people put beside them. */
export const WRITTEN_BY_FINISH = "<!-- checkpoint-finish v1 -->";

/** The summary of a finished task. Its notes lie in the folder of the same name beside it. */
export type ArchivedTask = Document & { readonly title: string; readonly finishedAt: number; readonly isOurs: boolean };

export function archiveFolders(settings: Settings): string[] {
  return [`${settings.folder}/archive`, MEMORY_ARCHIVE, PRIVATE_ARCHIVE];
}

/** One private note makes the whole task private, since the summary quotes it. */
export function archiveFolderFor(settings: Settings, task: readonly Checkpoint[]): string {
  const isIn = (folder: string): boolean => task.some(({ path }) => path.startsWith(`${folder}/`));
  if (isIn(PRIVATE_FOLDER)) return PRIVATE_ARCHIVE;
  return isIn(folderFor(settings, "memory")) ? MEMORY_ARCHIVE : `${settings.folder}/archive`;
}

/** The private folder is the main checkout's, in every worktree. */
export function archiveRootOf({ root, repo }: Project, folder: string): string {
  return folder === PRIVATE_ARCHIVE ? mainRootOf({ root, repo }) : root;
}

/** Newest first. Starts no process. */
export function listArchive(project: Project): ArchivedTask[] {
  return archiveFolders(project.settings)
    .flatMap((folder) => documentsIn(archiveRootOf(project, folder), folder))
    .map((document) => {
      const text = textOf(document);
      const finishedAt = Date.parse(/^- Finished: (\S+)$/m.exec(text)?.[1] ?? "") || document.modifiedAt;
      return { ...document, title: titleOf(document, text), finishedAt, isOurs: text.includes(WRITTEN_BY_FINISH) };
    })
    .sort((a, b) => b.finishedAt - a.finishedAt);
}
