import { dirname, join, posix } from "node:path";
import { entriesOf, isFolder, lstatOrNull } from "../../base/files/read";
import { lookUpObjects, readTree } from "../../git/objects";
import { openRepository, type Repository } from "../../git/repository";
import { lookAt, SUBMODULE_MODE } from "../../snapshots/disk";

/** In a fork's submodule, the commit at which it began. No branch need lead there. */
const START_REF = "refs/checkpoint-start";

/** A submodule that is checked out here. `commit` is the one that a fork needs, or null if this clone lacks it. */
export type Submodule = { readonly path: string; readonly source: Repository; readonly commit: string | null };

/** Those of a commit, each before the ones inside it. */
export async function listSubmodules(repo: Repository, commit: string): Promise<Submodule[]> {
  if (!lstatOrNull(join(repo.root, ".gitmodules"))) return [];
  const found: Submodule[] = [];
  for (const [path, { mode, id }] of await readTree(repo, commit)) {
    const source = mode === SUBMODULE_MODE ? await openSubmodule(repo, path) : null;
    if (!source) continue;
    const [object] = await lookUpObjects(source, [id]);
    const inner = object ? await listSubmodules(source, id) : [];
    found.push(
      { path, source, commit: object ? id : null },
      ...inner.map((each) => ({ ...each, path: `${path}/${each.path}` })),
    );
  }
  return found;
}

/** Null unless it is checked out. */
export async function openSubmodule({ root }: Repository, path: string): Promise<Repository | null> {
  const folder = join(root, path);
  const repo = lookAt(folder).kind === "repository" ? await openRepository(folder).catch(() => null) : null;
  return repo?.root === folder ? repo : null;
}

/** Clones each from its checkout here, so that no network is needed, and then gives it that checkout's remote. */
export async function checkOutSubmodules(
  fork: Repository,
  submodules: readonly Submodule[],
  signal?: AbortSignal,
): Promise<void> {
  for (const { path, source, commit } of submodules) {
    const folder = join(fork.root, path);
    // A sparse checkout has no folder for it.
    if (commit === null || !isFolder(folder)) continue;
    const git = fork.git.withoutHooks().with({ GIT_ALLOW_PROTOCOL: "file" }).at(folder);
    const how = ["--no-checkout", "--no-reject-shallow", "--origin=origin"];
    await git.at(dirname(folder)).porcelain((parent) => parent.clone(source.root, folder, how), { signal });
    await git.run(["checkout", "--quiet", "--detach", "--no-recurse-submodules", commit], { signal });
    await git.run(["update-ref", START_REF, commit]);
    const url = (await source.git.text(["config", "--get", "remote.origin.url"], { allowExit: [1] })).trim();
    if (url !== "") await git.run(["config", "--", "remote.origin.url", url]);
    if (submodules.some((inner) => inner.path.startsWith(`${path}/`))) await git.run(["submodule", "init"]);
  }
}

/**
 * After `git rm` or `git submodule deinit`, a submodule's repository stays in the git folder that held it, under its name.
 * Gives the names of those in `gitDir` that have commits of their own.
 */
export async function shelvedWithOwnCommits(
  repo: Repository,
  gitDir: string,
  here: Repository | null,
  checkedOut: ReadonlySet<string> = new Set(),
): Promise<string[]> {
  const search = async (name: string): Promise<string[]> => {
    const folder = join(gitDir, "modules", name);
    if (checkedOut.has(folder)) return [];
    if (!lstatOrNull(join(folder, "HEAD"))?.isFile()) {
      const below = entriesOf(folder).filter((entry) => entry.isDirectory());
      return (await Promise.all(below.map((entry) => search(posix.join(name, entry.name))))).flat();
    }
    // Its configuration may name a working folder that is gone.
    const git = repo.git.with({ GIT_DIR: folder, GIT_WORK_TREE: folder });
    const counterpart = here && (await openSubmodule(here, name));
    const inner = await shelvedWithOwnCommits(repo, folder, counterpart);
    return inner.length > 0 || (await hasOwnCommits({ git }, counterpart)) ? [name] : [];
  };
  return search("");
}

/** Whether a fork's submodule has a commit or a stash that neither a remote nor its counterpart here has. */
export async function hasOwnCommits(
  { git }: Pick<Repository, "git">,
  counterpart: Repository | null,
): Promise<boolean> {
  const listing = await git.text(["rev-list", "--ignore-missing", "--all", "--not", "--remotes", START_REF]);
  const commits = listing.split("\n").filter(Boolean);
  return counterpart ? (await lookUpObjects(counterpart, commits)).includes(null) : commits.length > 0;
}
