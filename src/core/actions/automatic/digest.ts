import { createHash } from "node:crypto";
import { createReadStream, readFileSync, type Stats } from "node:fs";
import { readlink } from "node:fs/promises";
import { join } from "node:path";
import { lstatOrNull } from "../../base/files/read";
import { MEGABYTE } from "../../base/files/sizes";
import { mapYielding } from "../../base/yielding";
import type { UnsavedText } from "../../editors/model";
import type { Status, StatusEntry } from "../../git/status";
import { isNotePath } from "../../notes/locations";
import type { Project } from "../../project/project";
import { SMALL_FILE } from "../../snapshots/disk";
import { isSecretLikePath } from "../../snapshots/leave-out";
import { isOwnFile } from "../../snapshots/own-files";

const DIGEST_LENGTH = 16;

/** Past this many files, or bytes in all, a file goes by its size and time instead of its content. */
const MOST_FILES_READ = 500;
const MOST_BYTES_READ = 32 * MEGABYTE;

/** `tree` covers HEAD, the branch, the index and the files. `unsaved` is null where no editor holds unsaved text. */
export type Digest = { readonly tree: string; readonly unsaved: string | null };

/** The changes that a checkpoint records: neither notes nor secret-like files are among them. */
export function workIn(project: Project, status: Status): StatusEntry[] {
  return status.entries.filter((entry) => isWork(project, entry) && !isSecretLikePath(entry.path));
}

/** A tracked page that merely has a note's name is work. */
export function isWork(project: Project, { path, code }: StatusEntry): boolean {
  return code === "??" ? !isNotePath(project.settings, path) : !isOwnFile(project, path);
}

export async function digestOf(project: Project, status: Status, unsaved: readonly UnsavedText[]): Promise<Digest> {
  const parts: unknown[] = [status.head, status.branch, ...(status.postponed ? [status.postponed.length] : [])];
  const budget = { files: MOST_FILES_READ, bytes: MOST_BYTES_READ };
  const files = await mapYielding(workIn(project, status), async ({ path, code, index, conflict }) => {
    const file = join(project.root, path);
    const stats = lstatOrNull(file);
    return [path, code, index, conflict, stats ? await identify(file, stats, budget) : "absent"];
  });
  for (const file of files) parts.push(...(await file));
  const texts = unsaved
    .filter(({ path }) => path === null || !(isNotePath(project.settings, path) || isSecretLikePath(path)))
    .map(({ path, text }) => JSON.stringify([path, text]));
  return { tree: hashOf(parts), unsaved: texts.length > 0 ? hashOf(texts.sort()) : null };
}

export function formatDigest({ tree, unsaved }: Digest): string {
  return tree + (unsaved ?? "");
}

export function hasSameTree(stored: string | undefined, digest: Digest): boolean {
  return stored?.startsWith(digest.tree) ?? false;
}

/** A watcher sees no unsaved text, so what a window saved of the same tree holds all that the watcher would save. */
export function covers(stored: string | undefined, digest: Digest): boolean {
  return digest.unsaved === null ? hasSameTree(stored, digest) : stored === formatDigest(digest);
}

async function identify(file: string, stats: Stats, budget: { files: number; bytes: number }): Promise<string> {
  try {
    if (stats.isSymbolicLink()) return `link ${await readlink(file)}`;
    if (!stats.isFile()) return "folder";
    const mode = stats.mode & 0o100;
    if (budget.files === 0 || stats.size > budget.bytes) return `${mode} ${stats.size} ${stats.mtimeMs}`;
    budget.files--;
    budget.bytes -= stats.size;
    const hash = createHash("sha256");
    // A stream costs far more to set up than a small file does to read.
    if (stats.size <= SMALL_FILE) hash.update(readFileSync(file));
    else for await (const chunk of createReadStream(file)) hash.update(chunk);
    return `${mode} ${hash.digest("hex")}`;
  } catch {
    return "absent";
  }
}

function hashOf(parts: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, DIGEST_LENGTH);
}
