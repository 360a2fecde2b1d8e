import { join, posix } from "node:path";
import { filesIn, lstatOrNull } from "../../base/files/read";
import { count, nameSome } from "../../base/text/words";
import { listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { captureEveryWindow } from "../../editors/window-editors";
import { findLanded } from "../../freshness/landed";
import { hashFiles, lookUpObjects } from "../../git/objects";
import { readOperation } from "../../git/operation";
import type { Repository } from "../../git/repository";
import { automaticFolderOf, isNotePath } from "../../notes/locations";
import { type Project, requireRepository } from "../../project/project";
import { hashRaw, LINK_MODE, lookAtPaths, SUBMODULE_MODE } from "../../snapshots/disk";
import type { SavedFile } from "../../snapshots/manifest";
import { readSnapshot } from "../../snapshots/open";
import { findSnapshotRef } from "../../snapshots/refs";
import { stillAsSaved } from "../restore/pause";
import { type GitState, readGitState } from "../restore/present";
import { openFork } from "./find";
import { withoutCopies } from "./included";
import type { Fork } from "./marker";
import { hasOwnCommits, openSubmodule, shelvedWithOwnCommits } from "./submodules";

/** What would go with a fork. */
export type Holdings = {
  /** Whatever exists only there, in words. The edits that it was forked with are not among it. */
  readonly work: readonly string[];
  /** The paths of its uncommitted changes. */
  readonly edited: readonly string[];
  /** The newest of the commits that only it has. */
  readonly tips: readonly string[];
  /** The part of `work` that is neither a file nor a commit of this repository, so that no snapshot can hold it. */
  readonly obstacles: readonly string[];
  /** Unchanged copies are not among them. */
  readonly ignored: readonly string[];
  /** Its notes that git does not have. */
  readonly checkpoints: readonly Checkpoint[];
};

export async function holdingsOf(project: Project, fork: Fork): Promise<Holdings> {
  const main = requireRepository(project);
  const origin = await findSnapshotRef(main, fork.snapshot ?? undefined);
  const { commits, tips } = await ownCommits(main, fork, origin?.base ?? null);
  const work = commits > 0 ? [`${count(commits, "commit")} on no other branch`] : [];
  const gitDir = join(main.commonDir, "worktrees", fork.name);
  const isLocked = lstatOrNull(join(gitDir, "locked")) !== null;
  const obstacles = isLocked && !fork.isUnfinished ? ["a lock from git worktree lock"] : [];
  if (fork.isGone) {
    obstacles.push(...inWords(await shelvedWithOwnCommits(main, gitDir, main)));
    return { work: [...work, ...obstacles], edited: [], tips, obstacles, ignored: [], checkpoints: [] };
  }

  const there = openFork(project, fork);
  const repo = requireRepository(there);
  const [present, ignored] = await Promise.all([readGitState(repo), listIgnored(repo)]);
  const listed = new Set([...present.entries.map(({ path }) => path), ...ignored]);
  const notes = listCheckpoints(there).filter(({ inMainCheckout }) => !inMainCheckout);
  const checkpoints = notes.filter(({ path }) => listed.has(path) || !present.index.has(path));
  const saved = origin ? (await readSnapshot(repo, origin)).manifest.files : [];
  const forkedWith = await (fork.isUnfinished ? halfWritten : asForked)(there, present, saved);
  const automatic = `${automaticFolderOf(there.settings)}/`;
  const kept = new Set([automatic, ...checkpoints.map(({ path }) => path), ...forkedWith]);
  const isOnlyHere = (path: string): boolean =>
    !kept.has(path) && !(posix.basename(path) === ".gitignore" && isNotePath(there.settings, path));
  const edited = [...present.entries.map(({ path }) => path), ...(await hiddenEdits(repo, present))].filter(isOnlyHere);

  const operation = await readOperation(repo);
  if (edited.length > 0) work.push(`uncommitted changes (${nameSome(edited)})`);
  const inside = await inSubmodules(main, repo, present);
  obstacles.push(...inWords(inside.changed), ...(await unsavedWork(fork)));
  if (operation) obstacles.push(`a ${operation === "am" ? "git am" : operation} in progress`);
  work.push(...obstacles);
  if (checkpoints.some(({ paused }) => paused)) work.push("paused work");
  const own = await withoutCopies(main, repo, ignored.filter(isOnlyHere));
  return { work, edited, tips, obstacles, ignored: [...own, ...inside.ignored], checkpoints };
}

function inWords(submodules: readonly string[]): string[] {
  return submodules.length > 0 ? [`work in a submodule (${nameSome(submodules)})`] : [];
}

/** A submodule's repository goes with the fork, and status may have been told not to look into it. */
async function inSubmodules(
  here: Repository | null,
  repo: Repository,
  { index }: GitState,
): Promise<{ changed: string[]; ignored: string[] }> {
  const [changed, ignored]: [string[], string[]] = [[], []];
  const checkedOut = new Set<string>();
  for (const [path, { mode }] of index) {
    if (mode !== SUBMODULE_MODE || filesIn(join(repo.root, path)).length === 0) continue;
    const submodule = await openSubmodule(repo, path);
    if (!submodule) {
      changed.push(path);
      continue;
    }
    checkedOut.add(submodule.gitDir);
    const [present, counterpart] = await Promise.all([readGitState(submodule), here && openSubmodule(here, path)]);
    const inner = await inSubmodules(counterpart, submodule, present);
    // A clone that was cut off before its checkout has nothing but its .git folder.
    const edits =
      filesIn(submodule.root).length > 1 ? [...present.entries, ...(await hiddenEdits(submodule, present))] : [];
    if (edits.length + inner.changed.length > 0 || (await hasOwnCommits(submodule, counterpart))) changed.push(path);
    ignored.push(...[...(await listIgnored(submodule)), ...inner.ignored].map((each) => `${path}/${each}`));
  }
  changed.push(...(await shelvedWithOwnCommits(repo, repo.gitDir, here, checkedOut)));
  return { changed, ignored };
}

/** An untitled editor outlives the folder, so it does not count. */
export async function unsavedWork({ root }: Fork): Promise<string[]> {
  const windows = await captureEveryWindow(root);
  const edited = windows.flatMap((window) => [
    ...(window?.unsaved.map(({ path }) => path) ?? []),
    ...(window?.opaque ?? []),
  ]);
  const paths = [...new Set(edited.filter((path) => path !== null))];
  return [
    ...(paths.length > 0 ? [`unsaved edits in its window (${nameSome(paths)})`] : []),
    ...(windows.includes(null) ? ["an open window that does not answer"] : []),
  ];
}

/** The paths that still hold what the fork was made with. */
async function asForked(fork: Project, present: GitState, saved: readonly SavedFile[]): Promise<string[]> {
  const heads = new Map(present.entries.map(({ path, head }) => [path, head]));
  const files = saved.map((file) => (file.staged === undefined ? { ...file, staged: heads.get(file.path) } : file));
  return [...(await stillAsSaved(fork, present, files))].map(({ path }) => path);
}

/** In a fork that was never finished, the index means nothing, and a file may be missing, committed or saved. */
async function halfWritten(fork: Project, { entries }: GitState, saved: readonly SavedFile[]): Promise<string[]> {
  const repo = requireRepository(fork);
  const look = lookAtPaths(repo.root, []);
  const savedWork = new Map(saved.map(({ path, work }) => [path, work]));
  const paths: string[] = [];
  const toConvert = new Map<string, string>();
  for (const { path, head } of entries) {
    const found = look(path);
    if (found.kind === "absent" || found.kind === "folder" || head?.mode === SUBMODULE_MODE) paths.push(path);
    if (found.kind !== "file" || (!head && !savedWork.has(path))) continue;
    const id = await hashRaw(repo, found);
    if (id === head?.id || id === savedWork.get(path)?.id) paths.push(path);
    else if (head && found.mode !== LINK_MODE) toConvert.set(path, head.id);
  }
  const ids = await hashFiles(repo, [...toConvert.keys()]);
  return [...paths, ...[...toConvert].filter(([path, id]) => ids.get(path) === id).map(([path]) => path)];
}

/** Commits that were squashed or rebased into HEAD are not among them. */
async function ownCommits(
  repo: Repository,
  { name, branch }: Fork,
  base: string | null,
): Promise<{ commits: number; tips: string[] }> {
  const [head, ...found] = await lookUpObjects(repo, ["HEAD", `worktrees/${name}/HEAD`, `refs/heads/${branch}`]);
  const all = found.flatMap((tip) => tip?.id ?? []);
  const landed = head && (await findLanded(repo, head.id, all));
  const tips = all.filter((tip) => !landed?.has(tip));
  const elsewhere = [`--exclude=${branch}`, "--branches", "--remotes", "--tags", ...(base ? [base] : [])];
  const own = (await repo.git.text(["rev-list", "--ignore-missing", ...tips, "--not", ...elsewhere]))
    .split("\n")
    .filter(Boolean);
  return { commits: own.length, tips: [...new Set(tips)].filter((tip) => own.includes(tip)) };
}

/** A folder that a rule matches is one entry, with a slash at its end. */
async function listIgnored(repo: Repository): Promise<string[]> {
  const output = await repo.git.text([
    "status",
    "--porcelain=v2",
    "-z",
    "--no-renames",
    "--ignored=matching",
    "--untracked-files=all",
  ]);
  return output.split("\0").flatMap((record) => (record.startsWith("! ") ? [record.slice(2)] : []));
}

/** What status does not show: edits under a flag. */
export async function hiddenEdits(repo: Repository, { index }: GitState): Promise<string[]> {
  const look = lookAtPaths(repo.root, []);
  const flagged = new Map<string, string>();
  for (const [path, { id, assumedUnchanged, skipsWorktree }] of index) {
    const found = assumedUnchanged || skipsWorktree ? look(path) : null;
    if (found?.kind === "file" && found.mode !== LINK_MODE) flagged.set(path, id);
  }
  const ids = await hashFiles(repo, [...flagged.keys()]);
  return [...flagged].filter(([path, id]) => ids.get(path) !== id).map(([path]) => path);
}
