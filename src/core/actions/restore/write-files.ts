import { chmod, lstat, readdir, rename, rm, rmdir, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errnoOf } from "../../base/errors";
import { foldersAbove } from "../../base/files/paths";
import { makeFolder, temporaryPathIn, whenLetGo } from "../../base/files/write";
import type { Repository } from "../../git/repository";
import { copyTo, type DiskEntry, type DiskFile, EXECUTABLE_MODE, LINK_MODE, lookAtPaths } from "../../snapshots/disk";
import type { Step } from "./model";

/** Whether the path still holds what the plan saw there. */
export function isAsFound(found: DiskEntry, now: DiskEntry): boolean {
  return found.kind === "file" ? now.kind === "file" && now.stamp === found.stamp : now.kind === found.kind;
}

/** Deletions first, as they make room. Each file arrives whole, by a rename, after one last look at its place. */
export async function writeFiles(
  { root, gitDir }: Repository,
  steps: readonly Step[],
  ready: ReadonlyMap<string, DiskFile>,
  onWritten: () => void,
): Promise<void> {
  const deletions = steps.filter(({ work }) => work === null);
  for (const step of deletions) {
    await whenLetGo(async () => {
      requireAsFound(root, step);
      await unlink(join(root, step.path));
    });
    onWritten();
  }
  for (const step of steps) {
    const file = ready.get(step.path);
    if (!file) continue;
    await put(root, step, file);
    onWritten();
  }
  const emptied = new Set(deletions.flatMap(({ path }) => foldersAbove(path)));
  const look = lookAtPaths(root, []);
  for (const folder of [...emptied].sort().reverse()) {
    const location = join(root, folder);
    // As git does, leave the folder that the user's shell stands in. One that is not empty refuses by itself.
    if (look(folder).kind !== "folder" || location === process.cwd()) continue;
    if (!(await isPrivateFolder(location, gitDir))) await rmdir(location).catch(() => {});
  }
}

/** No snapshot has a folder's mode, so one that is more private than git's own is kept for its files to come back to. */
async function isPrivateFolder(location: string, gitDir: string): Promise<boolean> {
  const [own, usual] = [await lstat(location), await lstat(gitDir)];
  return (usual.mode & ~own.mode & 0o044) !== 0;
}

async function put(root: string, step: Step, file: DiskFile): Promise<void> {
  const { path, found } = step;
  const location = join(root, path);
  const look = lookAtPaths(root, []);
  if (foldersAbove(path).some((folder) => !["folder", "absent"].includes(look(folder).kind))) throw changed(path);
  if (found.kind === "folder" && look(path).kind === "folder") await removeEmptyTree(location);
  await makeFolder(dirname(location));
  if (found.kind === "file" && found.mode !== LINK_MODE && file.mode !== LINK_MODE) {
    // A file that is private now, or was when it was saved, is so afterwards.
    const { mode } = await lstat(location);
    const switched = file.mode === EXECUTABLE_MODE ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
    const saved = step.work?.permissions;
    const allowed = saved === undefined ? 0o777 : saved | 0o700;
    await chmod(file.location, (file.mode === found.mode ? mode : switched) & allowed);
  }
  await whenLetGo(async () => {
    requireAsFound(root, found.kind === "folder" ? { path, found: { kind: "absent" } } : step);
    await move(file, location);
  });
}

function requireAsFound(root: string, { path, found }: Pick<Step, "path" | "found">): void {
  const now = lookAtPaths(root, [])(path);
  if (!isAsFound(found, now)) throw changed(path);
}

function changed(path: string): Error {
  return new Error(`${path} was changed by another program at that very moment`);
}

async function removeEmptyTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeEmptyTree(join(folder, entry.name));
  }
  await rmdir(folder);
}

async function move(file: DiskFile, location: string): Promise<void> {
  try {
    await rename(file.location, location);
  } catch (error) {
    if (errnoOf(error) !== "EXDEV") throw error;
    // The git folder is on another disk.
    const beside = temporaryPathIn(dirname(location));
    try {
      await copyTo(file, beside);
      await rename(beside, location);
    } finally {
      await rm(beside, { force: true });
    }
  }
}
