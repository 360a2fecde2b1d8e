import { createHash } from "node:crypto";
import { lstatSync, opendirSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { copyFile, open, symlink } from "node:fs/promises";
import { join } from "node:path";
import { errnoOf } from "../base/errors";
import { folded, foldersAbove } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { MEGABYTE } from "../base/files/sizes";
import { blobId } from "../git/objects";
import type { Repository } from "../git/repository";
import type { TreeEntry } from "../git/status";

export const FILE_MODE = "100644";
export const EXECUTABLE_MODE = "100755";
export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

/** A file up to this size may be read whole. Larger ones are streamed, or go to git by path. */
export const SMALL_FILE = MEGABYTE;

/** A regular file or a symlink. Its `stamp` changes whenever it is written or replaced. */
export type DiskFile = {
  readonly kind: "file";
  readonly location: string;
  readonly mode: string;
  readonly size: number;
  readonly stamp: string;
  /** Such as 0o600. Only a file that not everybody may read has them. */
  readonly permissions?: number;
};

/** `repository` is a nested repository or anything in one; `unreadable` includes pipes and devices. */
export type DiskEntry = DiskFile | { readonly kind: "absent" | "folder" | "repository" | "unreadable" };

/** Looks at paths as git does: nothing lies beyond a symlink, and two spellings of a name are not one file. */
export function lookAtPaths(root: string, paths: readonly string[]): (path: string) => DiskEntry {
  const seen = new Map<string, DiskEntry>();
  const spellings = new Map<string, number>();
  for (const path of new Set(paths)) spellings.set(folded(path), (spellings.get(folded(path)) ?? 0) + 1);
  const lookOnce = (path: string): DiskEntry => {
    const entry = seen.get(path) ?? lookAt(join(root, path));
    seen.set(path, entry);
    return entry;
  };
  return (path) => {
    for (const folder of foldersAbove(path)) {
      const { kind } = lookOnce(folder);
      if (kind !== "folder") return { kind: kind === "file" ? "absent" : kind };
    }
    const entry = lookOnce(path);
    const isAmbiguous = entry.kind === "file" && (spellings.get(folded(path)) ?? 0) > 1;
    return isAmbiguous && !isSpelledSo(root, path) ? { kind: "absent" } : entry;
  };
}

export function lookAt(location: string): DiskEntry {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(location, { throwIfNoEntry: false });
  } catch (error) {
    return { kind: errnoOf(error) === "ENOTDIR" ? "absent" : "unreadable" };
  }
  // Git's bytes for a name that is not UTF-8 arrive here as U+FFFD, under which no file can be found.
  if (!stats) return { kind: location.includes("\ufffd") ? "unreadable" : "absent" };
  if (stats.isDirectory()) return { kind: lstatOrNull(join(location, ".git")) ? "repository" : "folder" };
  if (!stats.isFile() && !stats.isSymbolicLink()) return { kind: "unreadable" };
  const mode = stats.isSymbolicLink() ? LINK_MODE : stats.mode & 0o100 ? EXECUTABLE_MODE : FILE_MODE;
  // Not the change time, which also moves when another name of a hard-linked file is replaced.
  const stamp = [stats.ino, stats.size, stats.mode, stats.mtimeMs].join(" ");
  const permissions = stats.isFile() && !(stats.mode & 0o004) ? stats.mode & 0o777 : undefined;
  return { kind: "file", location, mode, size: stats.size, stamp, permissions };
}

/** A file's bytes, or a link's target. */
export function readWhole({ location, mode }: DiskFile): Buffer {
  return mode === LINK_MODE ? readlinkSync(location, "buffer") : readFileSync(location);
}

/** A link is copied as a link. */
export function copyTo(file: DiskFile, location: string): Promise<void> {
  return file.mode === LINK_MODE ? symlink(readWhole(file), location) : copyFile(file.location, location);
}

/** The blob id of the bytes as they are, in constant memory. */
export async function hashRaw(repo: Repository, file: DiskFile): Promise<string> {
  if (file.size <= SMALL_FILE) return blobId(repo, readWhole(file));
  const hash = createHash(repo.objectFormat).update(`blob ${file.size}\0`);
  const chunk = Buffer.allocUnsafe(SMALL_FILE);
  const handle = await open(file.location);
  try {
    for (;;) {
      const { bytesRead } = await handle.read(chunk);
      if (bytesRead === 0) return hash.digest("hex");
      hash.update(chunk.subarray(0, bytesRead));
    }
  } finally {
    await handle.close();
  }
}

/** What git would record of the file if it converted nothing. */
export async function rawEntryOf(repo: Repository, entry: DiskEntry | undefined): Promise<TreeEntry | null> {
  return entry?.kind === "file" ? { mode: entry.mode, id: await hashRaw(repo, entry) } : null;
}

function isSpelledSo(root: string, path: string): boolean {
  let folder = root;
  for (const name of path.split("/")) {
    const names = readdirSync(folder);
    if (!names.some((listed) => listed.normalize() === name.normalize())) return false;
    folder = join(folder, name);
  }
  return true;
}

export function isListable(folder: string): boolean {
  try {
    opendirSync(folder).closeSync();
    return true;
  } catch {
    return false;
  }
}

/** Whether a file or a symlink stands where one of the path's folders should be. */
export function isBeyondFile(root: string, path: string): boolean {
  return foldersAbove(path).some((folder) => lookAt(join(root, folder)).kind === "file");
}
