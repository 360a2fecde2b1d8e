import { createHash } from "node:crypto";
import type { Repository } from "./repository";
import type { TreeEntry } from "./status";

/** Windows allows a command line of 32,767 characters. */
const PATHSPEC_BUDGET = 16_000;

export function isObjectId(text: string): boolean {
  return /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

export function blobId(repo: Repository, content: Buffer): string {
  return createHash(repo.objectFormat).update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** A path in the C-style quotes that `hash-object --stdin-paths` and `fast-import` read. */
export function quotePath(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\n").replace(/\r/g, "\\r")}"`;
}

/** Limits a listing to these paths when they fit on a command line; otherwise git lists everything. */
export function pathspecFor(paths: readonly string[]): string[] {
  const length = paths.reduce((sum, path) => sum + path.length + 3, 0);
  return length <= PATHSPEC_BUDGET ? [...paths] : [];
}

export type ObjectInfo = { readonly id: string; readonly type: string; readonly size: number };

/** Looks up names such as `abc1234^{commit}` or `<commit>:<path>` with one process. Null where git has none. */
export async function lookUpObjects(repo: Repository, names: readonly string[]): Promise<(ObjectInfo | null)[]> {
  if (names.length === 0) return [];
  const output = await repo.git.text(["cat-file", "--batch-check", "--buffer", "-z"], {
    input: `${names.join("\0")}\0`,
  });
  const found = /([0-9a-f]{40,64}) (blob|tree|commit|tag) (\d+)\n/y;
  let position = 0;
  return names.map((name) => {
    found.lastIndex = position;
    const match = found.exec(output);
    // A miss repeats the name, which may itself hold a line feed.
    const skipped = match || !output.startsWith(name, position) ? 0 : name.length;
    position = output.indexOf("\n", position + skipped) + 1;
    return match ? { id: match[1] ?? "", type: match[2] ?? "", size: Number(match[3]) } : null;
  });
}

/** The full ids of those hexadecimal words that name a commit. */
export async function resolveCommits(repo: Repository, words: Iterable<string>): Promise<Map<string, string>> {
  const asked = [...new Set(words)].filter((word) => /^[0-9a-f]{4,64}$/i.test(word));
  const found = await lookUpObjects(
    repo,
    asked.map((word) => `${word}^{commit}`),
  );
  return new Map(
    asked.flatMap((word, index) => {
      const id = found[index]?.id;
      // A branch or a tag may have a name that looks like an id.
      return id?.startsWith(word.toLowerCase()) ? [[word, id]] : [];
    }),
  );
}

/** The files of a commit: all of them, or at least those among `paths`. Needs no blob, so it suits a partial clone. */
export async function readTree(
  repo: Repository,
  commit: string,
  paths?: readonly string[],
): Promise<Map<string, TreeEntry>> {
  const tree = new Map<string, TreeEntry>();
  if (paths?.length === 0) return tree;
  const pathspec = paths ? pathspecFor(paths) : [];
  const output = await repo.git.text(["ls-tree", "-r", "-z", "--end-of-options", commit, ...pathspec]);
  for (const record of output.split("\0")) {
    const tab = record.indexOf("\t");
    if (tab === -1) continue;
    tree.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) });
  }
  return tree;
}

/** The ids that these regular files would get from `git add`, after line-end conversion. Stores nothing. */
export async function hashFiles(repo: Repository, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const output = await repo.git.text(["hash-object", "--stdin-paths"], {
    input: `${paths.map(quotePath).join("\n")}\n`,
  });
  const ids = output.split("\n");
  return new Map(paths.map((path, index) => [path, ids[index] ?? ""]));
}

/** A blob's bytes. Given a path, as a checkout would write them there. */
export async function readBlob(repo: Repository, id: string, checkoutPath?: string): Promise<Buffer> {
  const how = checkoutPath === undefined ? ["blob"] : ["--filters", `--path=${checkoutPath}`];
  return (await repo.git.run(["cat-file", ...how, id])).stdout;
}
