import { CheckpointError } from "../base/errors";
import { foldersAbove } from "../base/files/paths";
import { matchIgnoreRules } from "../git/ignored";
import { readTree } from "../git/objects";
import type { Repository } from "../git/repository";
import type { TreeEntry } from "../git/status";
import { requireBlobs } from "./blobs";
import { type Content, committed, raw, type Scratch } from "./content";
import { LINK_MODE } from "./disk";
import type { Manifest } from "./manifest";

/** The working files as a snapshot found them: a base commit, and what differed from it. */
export type SavedTree = Pick<Manifest, "base" | "files" | "leftOut" | "exclude">;

export type CommitChanges = { readonly paths: readonly string[]; readonly renames: ReadonlyMap<string, string> };

export function commitAsTree(base: string | null): SavedTree {
  return { base, files: [], leftOut: [], exclude: "" };
}

/** Like `readTree`, where no commit is an empty tree. */
export async function readEntries(
  repo: Repository,
  commit: string | null,
  paths?: readonly string[],
): Promise<Map<string, TreeEntry>> {
  return commit === null ? new Map() : readTree(repo, commit, paths);
}

/** What each of these paths held; null where there was no file. */
export async function readContents(
  repo: Repository,
  tree: SavedTree,
  paths: readonly string[],
): Promise<Map<string, Content | null>> {
  const saved = new Map(tree.files.map(({ path, work }) => [path, work]));
  const base = await readEntries(
    repo,
    tree.base,
    paths.filter((path) => saved.get(path) === undefined),
  );
  return new Map(
    paths.map((path) => [
      path,
      saved.get(path) === undefined ? committed(tree.base, base.get(path)) : raw(saved.get(path)),
    ]),
  );
}

/** Every path that differs between two commits, both names of a rename included. */
export async function readCommitChanges(
  repo: Repository,
  from: string | null,
  to: string | null,
): Promise<CommitChanges> {
  const renames = new Map<string, string>();
  if (from === to) return { paths: [], renames };
  if (from === null || to === null) return { paths: [...(await readEntries(repo, from ?? to)).keys()], renames };
  const diff = (option: string): Promise<string> =>
    repo.git.text(["diff-tree", "-r", "-z", "--name-status", option, "--end-of-options", from, to]);
  const output = await diff("--find-renames").catch((error: unknown) => {
    // A partial clone may lack the blobs that finding renames needs.
    if (error instanceof CheckpointError && error.code === "git-failed") return diff("--no-renames");
    throw error;
  });
  const fields = output.split("\0");
  const paths: string[] = [];
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const path = fields[index + 1] ?? "";
    paths.push(path);
    if (!fields[index]?.startsWith("R")) continue;
    const renamedTo = fields[++index + 1] ?? "";
    paths.push(renamedTo);
    renames.set(path, renamedTo);
  }
  return { paths, renames };
}

/** Which paths the ignore rules of that time match. */
export async function ignoredThen(scratch: Scratch, tree: SavedTree, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const { repo } = scratch;
  const ruleFiles = [".gitignore", ...new Set(paths.flatMap(foldersAbove).map((folder) => `${folder}/.gitignore`))];
  const present = [...(await readContents(repo, tree, ruleFiles))].flatMap(([path, content]) =>
    content && content.mode !== LINK_MODE ? [{ path, id: content.id }] : [],
  );
  const blobs = await requireBlobs(
    repo,
    present.map(({ id }) => id),
  );
  const rules = new Map(present.map(({ path }, index) => [path, String(blobs[index]).replace(/^\ufeff/, "")]));
  // Later lines win, which gives the exclude file its proper, lower rank.
  rules.set(".gitignore", `${tree.exclude}\n${rules.get(".gitignore") ?? ""}`);
  const root = await scratch.layOut(rules);
  return matchIgnoreRules(repo.git.at(root), paths, { GIT_DIR: repo.gitDir, GIT_WORK_TREE: root });
}
