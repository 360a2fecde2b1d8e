import { join, posix } from "node:path";
import { archiveFolders, MEMORY_INDEX, memoryFolders } from "../../core/actions/finish";
import { isRepoPath, relativeInside } from "../../core/base/files/paths";
import { lstatOrNull } from "../../core/base/files/read";
import { endOf } from "../../core/base/text/time";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Repository } from "../../core/git/repository";
import { isUsualFolder, usualFolders } from "../../core/notes/guess";
import { habitOf } from "../../core/notes/habits";
import { isNoteName, notePlaces, type Place, PRIVATE_FOLDER } from "../../core/notes/locations";
import { mainRootOf, type Project } from "../../core/project/project";
import { SETTINGS_FILE } from "../../core/project/settings";
import { TURNS_PREFIX } from "../../core/snapshots/refs";
import type { ProjectState } from "../host";
import type { WatchRule } from "./folder-watch";
import { withSubfolders } from "./subfolders";

const GIT_STATE =
  /^(?:HEAD|index|MERGE_HEAD|CHERRY_PICK_HEAD|REVERT_HEAD|BISECT_LOG|sequencer|rebase-merge|rebase-apply)$/;
const SHARED_GIT_STATE = /^(?:packed-refs|shallow|worktrees)$/;
const MOST_FILE_FOLDERS = 50;
/** An older lock was left by a crash, or waits for a commit message. */
const LIVE_LOCK_MILLISECONDS = 10_000;

/** What to watch for a change of notes, settings, HEAD, branches, snapshots or worktrees. */
export function projectRules({ root, repo, settings }: Project): WatchRule[] {
  const mainRoot = mainRootOf({ root, repo });
  const places = notePlaces(settings);
  const inMainCheckout = mainRoot === root ? [] : places.filter((place) => place.folder === PRIVATE_FOLDER);
  return [
    ...places.flatMap((place) => placeRules(root, place)),
    ...usualFolders(root).map(({ folder }) => habitRule(root, folder)),
    ...inMainCheckout.flatMap((place) => placeRules(mainRoot, place)),
    ...archiveFolders(settings).flatMap((folder) =>
      placeRules(root, { folder, names: null, deep: false, dedicated: true }),
    ),
    ...["", ...memoryFolders(settings)].flatMap((folder) => wayTo(root, `${folder}/${MEMORY_INDEX}`)),
    ...[root, mainRoot].flatMap((folder) => wayTo(folder, SETTINGS_FILE)),
    ...(repo ? gitRules(repo) : []),
  ];
}

/** What to watch for a change of these paths, in those of their folders that `isUnwatched`. The first ones win. */
export function fileRules(
  root: string,
  paths: ReadonlySet<string>,
  isUnwatched: (folder: string) => boolean,
): WatchRule[] {
  return [...new Set(Array.from(paths, (path) => posix.dirname(path)))]
    .filter((folder) => isUnwatched(join(root, folder)))
    .slice(0, MOST_FILE_FOLDERS)
    .map((folder) => ({ folder: join(root, folder), matters: (name) => paths.has(posix.join(folder, name)) }));
}

/** The files that verdicts depend on, guessed notes, and the folders above both, whose removal is a single event. */
export function pathsInPlay(checkpoints: readonly JudgedCheckpoint[]): Set<string> {
  const paths = new Set<string>();
  // An ignored file, such as a log, may change all day without changing a verdict.
  const files = checkpoints.flatMap(({ freshness }) => freshness.files).filter(({ change }) => change !== "unknown");
  const guessed = checkpoints.filter(({ guessed }) => guessed).map(({ path }) => path);
  for (const start of [...files.flatMap(({ path, renamedTo }) => [path, renamedTo ?? "."]), ...guessed]) {
    for (let path = start; path !== "." && !paths.has(path); path = posix.dirname(path)) paths.add(path);
  }
  return paths;
}

/** Any edit outdates a check's result, and undoing the edits that git lists brings it back. */
export function checksDependOn({ checkpoints, status }: ProjectState): (path: string) => boolean {
  const results = checkpoints.flatMap(({ checks }) => checks).filter(({ run }) => run);
  if (results.some((check) => check.status !== "outdated")) return (path) => isRepoPath(path);
  const edited = new Set(results.length > 0 ? status?.entries.map(({ path }) => path) : []);
  return (path) => edited.has(path);
}

export function expiresBetween(checkpoints: readonly JudgedCheckpoint[], from: number, to: number): boolean {
  return checkpoints.some(({ note: { expiresAt, state } }) => {
    const own = expiresAt && expiresAt !== "never" ? [expiresAt.instant, endOf(expiresAt)] : [];
    return [...own, state?.automatic?.carried?.expiresAt].some((instant) => instant && from <= instant && instant < to);
  });
}

/** A checkout holds the index's lock while it writes, and verdicts from the middle of it would be wrong. */
export function isGitWriting({ repo }: Project): boolean {
  const lock = repo && lstatOrNull(join(repo.gitDir, "index.lock"));
  return lock !== null && Math.abs(Date.now() - lock.mtimeMs) < LIVE_LOCK_MILLISECONDS;
}

function placeRules(root: string, place: Place): WatchRule[] {
  const top = join(root, place.folder);
  const matters = (name: string): boolean =>
    isNoteName(place, name) ||
    (place.names === null && name === ".gitignore") ||
    (place.deep && !name.startsWith(".") && (place.dedicated || !name.includes(".")));
  return [
    ...wayTo(root, place.folder),
    ...(place.deep ? withSubfolders(top) : [top]).map((folder) => ({ folder, matters })),
  ];
}

/** A note may appear there that git ignores, or that lies outside the workspace; so may a folder for notes. */
function habitRule(root: string, folder: string): WatchRule {
  const matters = (name: string): boolean =>
    habitOf(posix.join(folder, name)) !== null ||
    (isUsualFolder(folder, name) && lstatOrNull(join(root, folder, name))?.isFile() !== true);
  return { folder: join(root, folder), matters };
}

function gitRules({ gitDir, commonDir }: Repository): WatchRule[] {
  const refFolders = ["refs/checkpoints", "reftable", "refs/heads"];
  return [
    { folder: gitDir, matters: (name) => GIT_STATE.test(name) },
    { folder: join(gitDir, "reftable"), matters: (name) => name === "tables.list" },
    { folder: commonDir, matters: (name) => SHARED_GIT_STATE.test(name) },
    ...refFolders.flatMap((path) => wayTo(commonDir, path)),
    ...[...refFolders.flatMap((path) => withSubfolders(join(commonDir, path))), join(commonDir, "worktrees")]
      // Turns have a view of their own, and change at every prompt.
      .filter((folder) => relativeInside(join(commonDir, TURNS_PREFIX), folder) === null)
      .map((folder): WatchRule => ({ folder, matters: (name) => !name.endsWith(".lock") })),
  ];
}

/** Each folder on the way watches for the next, so a path is noticed although none of it exists yet. */
function wayTo(root: string, path: string): WatchRule[] {
  const parts = path.split("/").filter(Boolean);
  return parts.map((part, index) => ({
    folder: join(root, ...parts.slice(0, index)),
    matters: (name) => name === part,
  }));
}
