import { createReadStream } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { quotePath } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { type Scratch, withScratch } from "../../snapshots/content";
import { copyTo, isBeyondFile, lookAtPaths } from "../../snapshots/disk";
import { damagedSnapshot } from "../../snapshots/manifest";
import type { Comparison, Difference } from "./compare";

/** Null counts are a binary file's. */
export type LineCounts = { readonly added: number | null; readonly removed: number | null };

export async function countLines(repo: Repository, comparison: Comparison): Promise<Map<string, LineCounts>> {
  const output = await withScratch(repo, (scratch) => diff(scratch, comparison, ["--numstat", "-z"]));
  const counts = new Map<string, LineCounts>();
  const asCount = (text = "-"): number | null => (text === "-" ? null : Number(text));
  for (const [, added, removed, a = "", b = ""] of output.matchAll(/([\d-]+)\t([\d-]+)\t\0([^\0]*)\0([^\0]*)\0/g)) {
    counts.set((a === "/dev/null" ? b : a).slice(2), { added: asCount(added), removed: asCount(removed) });
  }
  return counts;
}

/** Hands `read` a unified diff as a stream, so that its size does not matter. */
export function readPatch<T>(
  repo: Repository,
  comparison: Comparison,
  read: (patch: Readable) => Promise<T>,
): Promise<T> {
  return withScratch(repo, async (scratch) => {
    const file = scratch.newPath();
    await diff(scratch, comparison, [`--output=${file}`]);
    return read(createReadStream(file));
  });
}

/** Lays both sides out as folders `a` and `b`, which gives the usual prefixes and stores nothing in git. */
async function diff(
  scratch: Scratch,
  { differences, withNow }: Comparison,
  options: readonly string[],
): Promise<string> {
  await layOut(scratch, "a", differences, "before", false);
  await layOut(scratch, "b", differences, "after", withNow);
  const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--no-prefix"];
  // Even outside a repository, the user's settings would have git convert line ends before comparing.
  const settings = scratch.newPath();
  await writeFile(settings, `[core]\nquotePath = false\nattributesFile = ${quotePath(scratch.newPath())}\n`);
  const env = { GIT_CONFIG_GLOBAL: settings, GIT_CONFIG_NOSYSTEM: "1" };
  const git = scratch.repo.git.at(scratch.folder);
  return git.text(["diff", "--no-index", ...plain, ...options, "--", "a", "b"], { env, allowExit: [1] });
}

async function layOut(
  scratch: Scratch,
  name: string,
  differences: readonly Difference[],
  side: "before" | "after",
  isNow: boolean,
): Promise<void> {
  const root = join(scratch.folder, name);
  await mkdir(root);
  const wanted = differences.flatMap(({ path, [side]: content }) => (content ? [{ path, content }] : []));
  const stored = await scratch.write(wanted.filter(({ content }) => !isNow || content.form === "committed"));
  const look = lookAtPaths(scratch.repo.root, []);
  for (const { path } of wanted) {
    if (isBeyondFile(root, path)) throw damagedSnapshot(`it puts ${JSON.stringify(path)} inside a file or a link`);
    const location = join(root, path);
    await mkdir(dirname(location), { recursive: true });
    const file = stored.get(path) ?? look(path);
    if (stored.has(path) && file.kind === "file") await rename(file.location, location);
    else if (file.kind === "file") await copyTo(file, location);
  }
}
