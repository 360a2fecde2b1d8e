import { truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { CheckpointError } from "../../base/errors";
import { realPathOf } from "../../base/files/paths";
import { filesIn, lstatOrNull, readTextOrNull } from "../../base/files/read";
import { nameSome } from "../../base/text/words";
import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import { defaultForkFolder, type Fork, type ForkMarker, gitDirNamedIn, projectAt, readForkMarker } from "./marker";

/** The worktrees that we made, also those whose folder has been deleted or has moved. Starts no process. */
export function listForks(project: Project): Fork[] {
  const repo = requireRepository(project);
  return filesIn(join(repo.commonDir, "worktrees")).flatMap((gitDir) => {
    const [marker, link] = [readForkMarker(gitDir), readTextOrNull(join(gitDir, "gitdir"))?.trim()];
    const place = marker && link ? locate(repo, gitDir, marker, realPathOf(dirname(resolve(gitDir, link)))) : null;
    return marker && place ? [{ ...marker, ...place, name: basename(gitDir) }] : [];
  });
}

/** Null where the folder belongs to another repository, such as the one that this is a copy of. */
function locate(
  repo: Repository,
  gitDir: string,
  { place }: ForkMarker,
  recorded: string,
): Pick<Fork, "root" | "isGone" | "isMoved"> | null {
  const candidates = [
    recorded,
    ...(place === undefined ? [] : [resolve(repo.mainRoot, place)]),
    join(defaultForkFolder(repo), basename(recorded)),
    join(dirname(repo.mainRoot), basename(dirname(recorded)), basename(recorded)),
  ];
  for (const root of candidates.map(realPathOf)) {
    const named = gitDirNamedIn(root);
    const isCutOff = named !== null && basename(named) === basename(gitDir) && !lstatOrNull(named);
    if (named === gitDir || isCutOff) return { root, isGone: false, isMoved: isCutOff || root !== recorded };
  }
  return gitDirNamedIn(recorded) === null ? { root: recorded, isGone: !lstatOrNull(recorded), isMoved: false } : null;
}

/** `query` is a fork's branch, its folder's name, or a path to it from `folder`. */
export function forkNamed(project: Project, query: string, folder = project.root): Fork | undefined {
  const forks = listForks(project);
  const path = realPathOf(resolve(folder, query));
  return (
    forks.find(({ root }) => root === path) ??
    forks.find(({ root, branch }) => [branch, basename(root)].includes(query))
  );
}

export function findFork(project: Project, query: string, folder = project.root): Fork {
  const fork = forkNamed(project, query, folder);
  if (fork) return fork;
  const branches = listForks(project).map(({ branch }) => branch);
  const hint = branches.length > 0 ? `The forks are ${nameSome(branches, 8)}.` : "This repository has none.";
  throw new CheckpointError("not-found", `"${query}" is not a fork that Checkpoint made.`, hint);
}

/** Looking at a moved fork mends nothing, since the paths may differ only from here, as in a container. */
export function openFork(project: Project, { root, name, isMoved }: Fork): Project {
  const there = projectAt(project, root);
  if (!isMoved) return there;
  const repo = requireRepository(there);
  const gitDir = join(repo.commonDir, "worktrees", name);
  const git = repo.git.with({ GIT_DIR: gitDir, GIT_WORK_TREE: root });
  return { ...there, repo: { ...repo, gitDir, git }, whyNoRepo: null };
}

/** What `git worktree repair` does, for this one alone. That command also claims the worktrees of a copy's original. */
export function reconnect(project: Project, fork: Fork): Fork {
  if (!fork.isMoved) return fork;
  const gitDir = join(requireRepository(project).commonDir, "worktrees", fork.name);
  const link = join(fork.root, ".git");
  // Windows refuses to create a file over a hidden one.
  const line = `gitdir: ${gitDir}\n`;
  writeFileSync(link, line, { flag: "r+" });
  truncateSync(link, Buffer.byteLength(line));
  writeFileSync(join(gitDir, "gitdir"), `${link.replaceAll(sep, "/")}\n`);
  return { ...fork, isMoved: false };
}
