import { createHash } from "node:crypto";
import { join } from "node:path";
import { readIndex } from "../git/index-entries";
import { openRepository } from "../git/repository";
import { readStatus, type Status } from "../git/status";
import { isNotePath } from "../notes/locations";
import { type Project, requireRepository } from "../project/project";
import { UNREAD, WorkingTree } from "../snapshots/working-tree";

const DIGEST_LENGTH = 32;
const EXECUTABLE = "100755";

/**
 * Stands for the content of every file that git does not ignore, notes aside. Staging or committing a file does not
 * change it, and taking an edit back gives the old digest again. `note` is one more file to leave out.
 */
export async function digestOfCode(project: Project, status: Status, note?: string): Promise<string> {
  const tree = WorkingTree.of(project, status);
  const index = await readIndex(requireRepository(project));
  tree.learn(index, []);
  const paths = [...new Set([...index.entries.keys(), ...tree.changes.keys()])]
    .filter((path) => path !== note && !isNotePath(project.settings, path))
    .sort();
  await tree.read(paths);
  const hash = createHash("sha256");
  for (const path of paths) {
    const change = tree.changes.get(path);
    const content = change?.isRepository ? await contentOfRepository(project, path) : contentOfFile(tree, path);
    // Windows has no such bit on disk, so git keeps the one in the index.
    const goesByDisk = change !== undefined && process.platform !== "win32";
    const stats = goesByDisk ? tree.statsOf(path) : null;
    const isExecutable = stats
      ? stats.isFile() && (stats.mode & 0o100) > 0
      : index.entries.get(path)?.mode === EXECUTABLE;
    if (content !== null) hash.update(`${path}\0${content} ${isExecutable}\0`);
  }
  return hash.digest("hex").slice(0, DIGEST_LENGTH);
}

/** A file that is too large to hash goes by its size and time. */
function contentOfFile(tree: WorkingTree, path: string): string | null {
  const content = tree.working(path);
  const stats = content === UNREAD ? tree.statsOf(path) : null;
  return stats ? `${stats.size} ${stats.mtimeMs}` : content;
}

/** A clean submodule is its commit, as it is in the index. */
async function contentOfRepository(project: Project, path: string): Promise<string | null> {
  const root = join(project.root, path);
  const repo = await openRepository(root).catch(() => null);
  if (repo?.root !== root) return null;
  const status = await readStatus(repo);
  return status.entries.length === 0 ? status.head : digestOfCode({ ...project, root, repo, whyNoRepo: null }, status);
}
