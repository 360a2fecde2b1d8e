import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { throwIfCancelled, writeFailure } from "../../base/errors";
import { isFileInside } from "../../base/files/paths";
import { entriesOf, readTextOrNull } from "../../base/files/read";
import { parseObject } from "../../base/text/json";
import { matchIgnoreRules } from "../../git/ignored";
import type { Repository } from "../../git/repository";
import { decodeNote } from "../../notes/encoding";
import { type Project, requireRepository } from "../../project/project";
import { sameEntry, withScratch } from "../../snapshots/content";
import {
  copyTo,
  type DiskFile,
  FILE_MODE,
  isBeyondFile,
  isListable,
  lookAt,
  lookAtPaths,
  rawEntryOf,
} from "../../snapshots/disk";
import { isOwnFile } from "../../snapshots/own-files";

const INCLUDE_FILE = ".worktreeinclude";
/** In a fork's own git folder: the stamp that each copy had when it was made. */
const COPIES = "checkpoint-copies.json";

export type IncludedFile = DiskFile & { readonly path: string };

/** The ignored files that `.worktreeinclude` names, in the syntax of `.gitignore`. */
export async function listIncluded(project: Project): Promise<IncludedFile[]> {
  const repo = requireRepository(project);
  if (!isFileInside(repo.root, INCLUDE_FILE)) return [];
  // Git reads no UTF-16, which is what PowerShell writes.
  const { text } = decodeNote(await readFile(join(repo.root, INCLUDE_FILE)));
  const listing = await withScratch(repo, async (scratch) => {
    const { location } = await scratch.writeBytes(Buffer.from(text), FILE_MODE);
    return repo.git.text(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${location}`]);
  });
  const look = lookAtPaths(repo.root, []);
  const named = listing.split("\0").flatMap((path) => {
    const found = look(path);
    return found.kind === "file" && !isOwnFile(project, path) ? [{ ...found, path }] : [];
  });
  return onlyIgnored(repo, named);
}

/** Overwrites nothing, and leaves out what the fork does not ignore, since its next commit would take that. */
export async function copyIncluded(
  fork: Repository,
  files: readonly IncludedFile[],
  signal?: AbortSignal,
): Promise<void> {
  const look = lookAtPaths(fork.root, []);
  const free = files.filter(({ path }) => look(path).kind === "absent" && !isBeyondFile(fork.root, path));
  const stamps: [string, string][] = [];
  for (const file of await onlyIgnored(fork, free)) {
    throwIfCancelled(signal);
    // A build may have deleted it since the plan.
    if (lookAt(file.location).kind !== "file") continue;
    const location = join(fork.root, file.path);
    await mkdir(dirname(location), { recursive: true });
    await copyTo(file, location).catch((error: unknown) => {
      throw writeFailure(error, `a copy of ${file.path}`);
    });
    const copy = lookAt(location);
    if (copy.kind === "file") stamps.push([file.path, copy.stamp]);
  }
  if (stamps.length > 0) await writeFile(join(fork.gitDir, COPIES), JSON.stringify(Object.fromEntries(stamps)));
}

/** Takes the unchanged copies out of a fork's ignored files and folders. A folder stays if anything else is in it. */
export async function withoutCopies(here: Repository, fork: Repository, ignored: readonly string[]): Promise<string[]> {
  const stamps = parseObject(readTextOrNull(join(fork.gitDir, COPIES)) ?? "");
  if (!stamps) return [...ignored];
  const isCopy = async (path: string): Promise<boolean> => {
    const location = join(fork.root, path);
    const found = lookAt(location);
    if (found.kind === "folder") {
      for (const { name } of entriesOf(location)) if (!(await isCopy(`${path}/${name}`))) return false;
      return isListable(location);
    }
    if (found.kind !== "file" || !Object.hasOwn(stamps, path)) return false;
    if (stamps[path] === found.stamp) return true;
    // It was saved again, or moved to another disk.
    return sameEntry(await rawEntryOf(fork, found), await rawEntryOf(here, lookAt(join(here.root, path))));
  };
  const rest: string[] = [];
  for (const path of ignored) if (!(await isCopy(path.replace(/\/$/, "")))) rest.push(path);
  return rest;
}

async function onlyIgnored({ git }: Repository, files: readonly IncludedFile[]): Promise<IncludedFile[]> {
  const ignored = await matchIgnoreRules(
    git,
    files.map(({ path }) => path),
  );
  return files.filter(({ path }) => ignored.has(path));
}
