import { basename, join } from "node:path";
import { realPathOf } from "../../core/base/files/paths";
import { lstatOrNull } from "../../core/base/files/read";
import { findWorktreeRoot } from "../../core/git/worktree-root";
import type { Project } from "../../core/project/project";
import { withSubfolders } from "./subfolders";

/** Far enough for `owner/repository`. */
const DEEPEST_REPOSITORY = 2;

export type ProjectFolder = {
  readonly root: string;
  /** A `container` is a plain folder with repositories in it. */
  readonly kind: "worktree" | "plain" | "container";
};

/** The projects that a window's folders stand for, each once, found without running git. */
export function findProjectFolders(workspaceFolders: readonly string[]): ProjectFolder[] {
  const found = workspaceFolders.map(realPathOf).flatMap((folder): ProjectFolder[] => {
    const root = findWorktreeRoot(folder);
    if (root) return [{ root, kind: "worktree" }];
    const inside = repositoriesIn(folder).map((root): ProjectFolder => ({ root, kind: "worktree" }));
    return [...inside, { root: folder, kind: inside.length > 0 ? "container" : "plain" }];
  });
  return [...new Map(found.map((folder) => [folder.root, folder])).values()];
}

function repositoriesIn(top: string): string[] {
  const isRepository = (folder: string): boolean => lstatOrNull(join(folder, ".git")) !== null;
  const isSearched = (folder: string): boolean => folder === top || !/^(?:\.|node_modules$)/.test(basename(folder));
  return withSubfolders(
    top,
    (folder, depth) => depth < DEEPEST_REPOSITORY && isSearched(folder) && !isRepository(folder),
  )
    .filter((folder) => isSearched(folder) && isRepository(folder))
    .sort();
}

export function hasLinkedWorktrees({ repo }: Project): boolean {
  return repo !== null && lstatOrNull(join(repo.commonDir, "worktrees")) !== null;
}

/** Git keeps a namespace's folder when it packs the refs in it. Of a reftable nothing can be told from outside. */
export function mayHaveSnapshots({ repo }: Project): boolean {
  return repo !== null && ["refs/checkpoints", "reftable"].some((path) => lstatOrNull(join(repo.commonDir, path)));
}
