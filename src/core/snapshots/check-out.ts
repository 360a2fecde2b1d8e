import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { foldersAbove } from "../base/files/paths";
import { readTree } from "../git/objects";
import type { Repository } from "../git/repository";
import type { TreeEntry } from "../git/status";
import { lookAtPaths, rawEntryOf } from "./disk";

const ATTRIBUTES = ".gitattributes";

/**
 * Writes files of a commit below the new folder `place`, and gives their root. They are converted by that commit's own
 * attributes, since those in the working tree may be the very edit that is being taken away.
 */
export async function checkOut(
  repo: Repository,
  commit: string,
  files: ReadonlyMap<string, TreeEntry>,
  place: string,
  signal?: AbortSignal,
): Promise<string> {
  const [root, emptyTree, paths] = [join(place, "files"), join(place, "empty"), [...files.keys()]];
  for (const folder of [root, emptyTree]) await mkdir(folder, { recursive: true });
  const ruleFiles = new Set([ATTRIBUTES, ...paths.flatMap(foldersAbove).map((folder) => `${folder}/${ATTRIBUTES}`)]);
  const rules = new Map([...(await readTree(repo, commit, [...ruleFiles]))].filter(([path]) => ruleFiles.has(path)));
  const env = { GIT_INDEX_FILE: join(place, "index") };
  await repo.git.run(["update-index", "--no-split-index", "-z", "--index-info"], {
    env,
    signal,
    input: [...rules, ...files].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`).join(""),
  });
  const args = ["checkout-index", "--force", `--prefix=${root}/`, "-z", "--stdin"];
  const options = { env, signal, input: paths.map((path) => `${path}\0`).join("") };
  if (await differOnDisk(repo, ruleFiles, rules)) {
    // Git takes attributes from the index only where the working tree has none.
    const apart = { ...options, env: { ...env, GIT_DIR: repo.gitDir, GIT_WORK_TREE: emptyTree }, allowExit: [1, 128] };
    const { exitCode, stderr } = await repo.git.at(emptyTree).run(args, apart);
    // A filter may be a script of the project, which runs only in the real tree.
    if (exitCode === 0 && !stderr.includes("error:")) return root;
  }
  await repo.git.run(args, options);
  return root;
}

async function differOnDisk(
  repo: Repository,
  paths: ReadonlySet<string>,
  committed: ReadonlyMap<string, TreeEntry>,
): Promise<boolean> {
  const look = lookAtPaths(repo.root, []);
  for (const path of paths) {
    const onDisk = await rawEntryOf(repo, look(path));
    if (onDisk && onDisk.id !== committed.get(path)?.id) return true;
  }
  return false;
}
