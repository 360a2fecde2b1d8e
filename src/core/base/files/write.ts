import { randomBytes } from "node:crypto";
import { link, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { errnoOf } from "../errors";
import { lstatOrNull } from "./read";

const PAUSES_MILLISECONDS = [10, 40, 150, 400, 1000];

/** What a killed `createFile` leaves behind. */
export const TEMPORARY_FILE = /^\.checkpoint-[0-9a-f]{12}\.tmp$/;

export function temporaryPathIn(folder: string): string {
  return join(folder, `.checkpoint-${randomBytes(6).toString("hex")}.tmp`);
}

/**
 * Makes the folder and its parents, and says whether this call made the last one. One level at a time, since the
 * recursive form reports a read-only parent as ENOENT, and VS Code's watcher misses what it creates.
 */
export async function makeFolder(folder: string): Promise<boolean> {
  if (lstatOrNull(folder)) return false;
  // A drive that is not there is its own parent.
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  try {
    await mkdir(folder);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Writes a whole file under a name that must be free. False when another writer has the name. */
export async function createFile(path: string, content: string | Buffer, mode?: number): Promise<boolean> {
  const temporary = temporaryPathIn(dirname(path));
  try {
    const file = await open(temporary, "wx", mode);
    try {
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    await publish(temporary, path);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    await whenLetGo(() => rm(temporary, { force: true }));
  }
}

async function publish(temporary: string, path: string): Promise<void> {
  try {
    await link(temporary, path);
  } catch (error) {
    if (errnoOf(error) === "EEXIST") throw error;
    // FAT and some shared folders have no hard links: claim the name first, then fill it.
    await (await open(path, "wx")).close();
    await whenLetGo(() => rename(temporary, path));
  }
}

/** Replaces a file in one step, keeping its mode unless another is given. */
export async function replaceFile(path: string, content: string | Buffer, mode?: number): Promise<void> {
  await whenLetGo(() => writeFileAtomic(path, content, { mode }));
}

/** Windows refuses to move, replace or delete a file that is open, as a new one is while a virus scanner reads it. */
export async function whenLetGo(
  change: () => Promise<void>,
  platform: NodeJS.Platform = process.platform,
): Promise<void> {
  for (const pause of platform === "win32" ? PAUSES_MILLISECONDS : []) {
    try {
      return await change();
    } catch (error) {
      if (!["EBUSY", "EPERM", "EACCES"].includes(errnoOf(error) ?? "")) throw error;
      await new Promise((done) => setTimeout(done, pause));
    }
  }
  return change();
}
