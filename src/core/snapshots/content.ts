import { chmod, mkdir, mkdtemp, rename, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { errnoOf, throwIfCancelled } from "../base/errors";
import { MEGABYTE } from "../base/files/sizes";
import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import type { TreeEntry } from "../git/status";
import { missingBlob, requireBlobs } from "./blobs";
import { checkOut } from "./check-out";
import { type DiskEntry, type DiskFile, EXECUTABLE_MODE, hashRaw, LINK_MODE, lookAt, lookAtPaths } from "./disk";
import { damagedSnapshot, type WorkEntry } from "./manifest";

/**
 * A version of a file. A `raw` blob is its bytes on disk; a `committed` one must go through git's checkout conversion;
 * a `merged` one exists only here.
 */
export type Content = WorkEntry &
  (
    | { readonly form: "raw" }
    | { readonly form: "committed"; readonly commit: string }
    | { readonly form: "merged"; readonly bytes: Buffer }
  );

export type Wanted = { readonly path: string; readonly content: Content };

/** Blobs are read in batches of this size; a larger one is written by git itself. */
const BATCH_BYTES = 4 * MEGABYTE;
const LONGEST_LINK = 4096;

export function raw(entry: WorkEntry | null | undefined): Content | null {
  return entry ? { mode: entry.mode, id: entry.id, permissions: entry.permissions, form: "raw" } : null;
}

export function committed(commit: string | null, entry: TreeEntry | null | undefined): Content | null {
  return commit && entry ? { mode: entry.mode, id: entry.id, form: "committed", commit } : null;
}

export function sameEntry(a: TreeEntry | null | undefined, b: TreeEntry | null | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** By default the folder lies outside the repository, since looking and planning change nothing in it. */
export async function withScratch<T>(
  repo: Repository,
  run: (scratch: Scratch) => Promise<T>,
  { prefix = join(tmpdir(), "checkpoint-"), signal }: { prefix?: string; signal?: AbortSignal } = {},
): Promise<T> {
  const folder = await mkdtemp(prefix);
  try {
    return await run(new Scratch(repo, folder, signal));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A temporary folder in which versions become real files, in memory that does not grow with their size. */
export class Scratch {
  private names = 0;

  constructor(
    readonly repo: Repository,
    readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  newPath(): string {
    return join(this.folder, String(this.names++));
  }

  /** Gives each path's file. */
  async write(wanted: readonly Wanted[]): Promise<Map<string, DiskFile>> {
    const inForm = (form: Content["form"]): Wanted[] => wanted.filter(({ content }) => content.form === form);
    const written = [...(await this.checkOut(inForm("committed"))), ...(await this.unpack(inForm("raw")))];
    for (const { path, content } of wanted) {
      if (content.form === "merged") written.push([path, await this.writeBytes(content.bytes, content.mode)]);
    }
    const files = new Map(written);
    for (const { path, content } of wanted) {
      const file = files.get(path);
      if (content.permissions === undefined || !file || file.mode === LINK_MODE) continue;
      // Its owner must be able to read it, or nothing could be compared or undone.
      await chmod(file.location, content.permissions | 0o400);
      files.set(path, asFile(lookAt(file.location)));
    }
    return files;
  }

  async writeBytes(bytes: Buffer, mode: string): Promise<DiskFile> {
    const location = this.newPath();
    if (mode !== LINK_MODE || !(await tryLink(bytes, location))) {
      await writeFile(location, bytes, { mode: mode === EXECUTABLE_MODE ? 0o777 : 0o666 });
    }
    return asFile(lookAt(location));
  }

  /** A new folder with these text files, to stand in for a working tree. */
  async layOut(texts: ReadonlyMap<string, string>): Promise<string> {
    const root = this.newPath();
    for (const [path, text] of texts) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), text);
    }
    return root;
  }

  private async checkOut(wanted: readonly Wanted[]): Promise<[string, DiskFile][]> {
    const byCommit = new Map<string, Map<string, Content>>();
    for (const { path, content } of wanted) {
      if (content.form !== "committed") continue;
      byCommit.set(content.commit, (byCommit.get(content.commit) ?? new Map()).set(path, content));
    }
    const written: [string, DiskFile][] = [];
    for (const [commit, files] of byCommit) {
      const look = lookAtPaths(await checkOut(this.repo, commit, files, this.newPath(), this.signal), []);
      for (const path of files.keys()) written.push([path, asFile(look(path))]);
    }
    return written;
  }

  private async unpack(wanted: readonly Wanted[]): Promise<[string, DiskFile][]> {
    const objects = await lookUpObjects(
      this.repo,
      wanted.map(({ content }) => content.id),
    );
    const written: [string, DiskFile][] = [];
    const batches: { items: Wanted[]; bytes: number }[] = [];
    for (const [index, item] of wanted.entries()) {
      const object = objects[index];
      if (object?.type !== "blob") throw missingBlob(item.content.id);
      if (item.content.mode === LINK_MODE && object.size > LONGEST_LINK) throw badLink();
      const last = batches.at(-1);
      if (object.size > BATCH_BYTES) {
        written.push([item.path, await this.unpackLarge(item.content)]);
      } else if (last && last.bytes + object.size <= BATCH_BYTES) {
        last.items.push(item);
        last.bytes += object.size;
      } else {
        batches.push({ items: [item], bytes: object.size });
      }
    }
    for (const { items } of batches) {
      throwIfCancelled(this.signal);
      const blobs = await requireBlobs(
        this.repo,
        items.map(({ content }) => content.id),
      );
      for (const [index, bytes] of blobs.entries()) {
        const item = items[index];
        if (item) written.push([item.path, await this.writeBytes(bytes, item.content.mode)]);
      }
    }
    return written;
  }

  private async unpackLarge({ id, mode }: Content): Promise<DiskFile> {
    // unpack-file writes at the top of the working tree, so this folder stands in for it.
    const env = { GIT_DIR: this.repo.gitDir, GIT_WORK_TREE: this.folder };
    const name = await this.repo.git.at(this.folder).text(["unpack-file", id], { env, signal: this.signal });
    // Its file is private; an empty one of ours has the permissions that the umask gives.
    const { location } = await this.writeBytes(Buffer.alloc(0), mode);
    const { mode: permissions } = await stat(location);
    await rename(join(this.folder, name.trim()), location);
    await chmod(location, permissions);
    const file = asFile(lookAt(location));
    if ((await hashRaw(this.repo, file)) !== id) throw missingBlob(id);
    return file;
  }
}

/** False where the system allows no symlinks; git then writes the target as text, and so do we. */
async function tryLink(target: Buffer, location: string): Promise<boolean> {
  if (target.length === 0 || target.includes(0)) throw badLink();
  try {
    await symlink(target, location);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EPERM") return false;
    throw error;
  }
}

function badLink(): Error {
  return damagedSnapshot("a symlink in it has no valid target");
}

function asFile(entry: DiskEntry): DiskFile {
  if (entry.kind !== "file") throw damagedSnapshot("git could not write one of its files");
  return entry;
}
