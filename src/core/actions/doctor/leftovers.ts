import { basename, join, posix } from "node:path";
import { filesIn, lstatOrNull } from "../../base/files/read";
import { TEMPORARY_FILE } from "../../base/files/write";
import { MINUTE } from "../../base/text/time";
import { isLocked, stateFolderOf, WORKING_TREE_LOCK } from "../../git/lock";
import type { Repository } from "../../git/repository";
import type { Status } from "../../git/status";
import { automaticFolderOf, folderFor } from "../../notes/locations";
import type { Project } from "../../project/project";
import type { Settings } from "../../project/settings";
import { NOTE_FORMATS } from "../../project/settings";
import { archiveFolders } from "../finish/archive";
import { namesIn } from "../finish/documents";
import { memoryFolders } from "../finish/memory";
import { PARTIAL_FILE } from "../save/partial";

/** A younger file may belong to a write that is still under way. */
const ABANDONED_AFTER = 5 * MINUTE;
/** Less than a save waits for such a lock, so that doctor names the one that a save has just failed on. */
const REF_LOCK_ABANDONED_AFTER = 10_000;
const SAME_MOMENT = 1000;

/** Every folder that we may write in, each before the folder that holds it. */
export function ownFolders(settings: Settings): string[] {
  const folders = [
    ...NOTE_FORMATS.map((format) => folderFor(settings, format)),
    automaticFolderOf(settings),
    ...archiveFolders(settings),
    ...memoryFolders(settings),
  ];
  return [...new Set(folders)].sort((a, b) => b.length - a.length);
}

/** What killed writes left behind, as absolute paths. None of it is the only copy of anything. */
export function temporaryFiles(project: Project, status: Status | null): string[] {
  const { root, repo, settings } = project;
  const folders = new Set(ownFolders(settings).flatMap((folder) => [folder, posix.dirname(folder)]));
  // A restore writes beside each working file.
  const amongWork = (status?.entries ?? []).filter(
    ({ code, path }) => code === "??" && TEMPORARY_FILE.test(basename(path)),
  );
  const isBusy = repo !== null && isLocked(repo, WORKING_TREE_LOCK);
  const inGitFolder = repo && !isBusy ? filesIn(stateFolderOf(repo)) : [];
  const found = [
    ...named(root, [...folders], TEMPORARY_FILE),
    ...amongWork.map(({ path }) => join(root, path)),
    ...inGitFolder.filter((file) => /^staging-|\.lock$/.test(basename(file))),
  ];
  const abandoned = [...new Set(found)].filter((file) => isAbandoned(project, file));
  return [...abandoned, ...(repo ? failedImports(project, repo) : [])];
}

/** What someone typed for a save that failed. It may be the only copy. */
export function partialFiles({ root, settings }: Project): string[] {
  return named(root, [settings.folder], PARTIAL_FILE);
}

/** The locks of a killed git. A live one may hold a lock for as long as it likes, so these are only pointed out. */
export function gitLocks(project: Project, { gitDir, commonDir }: Repository): string[] {
  const shared = ["packed-refs.lock", "reftable/tables.list.lock"].map((path) => join(commonDir, path));
  const index = [join(gitDir, "index.lock")].filter((file) => isAbandoned(project, file));
  return [...index, ...shared.filter((file) => isAbandoned(project, file, REF_LOCK_ABANDONED_AFTER))];
}

/** What a failed `git fast-import` leaves: a report, and half a pack that nothing can read. */
function failedImports(project: Project, { gitDir, commonDir }: Repository): string[] {
  const reports = filesIn(gitDir).filter((file) => /^fast_import_crash_\d+$/.test(basename(file)));
  const changedAt = (file: string): number => lstatOrNull(file)?.mtimeMs ?? Infinity;
  const endedWithReport = (file: string): boolean =>
    reports.some((report) => Math.abs(changedAt(report) - changedAt(file)) < SAME_MOMENT);
  const packs = filesIn(join(commonDir, "objects", "pack")).filter((file) => /^tmp_(?:pack|idx)_/.test(basename(file)));
  return [...reports, ...packs.filter((file) => isAbandoned(project, file) || endedWithReport(file))];
}

function named(root: string, folders: readonly string[], pattern: RegExp): string[] {
  return folders.flatMap((folder) =>
    namesIn(root, folder).flatMap((name) => (pattern.test(name) ? [join(root, folder, name)] : [])),
  );
}

function isAbandoned(project: Project, file: string, after = ABANDONED_AFTER): boolean {
  return project.now().getTime() - (lstatOrNull(file)?.mtimeMs ?? Infinity) > after;
}
