import { dirname, join } from "node:path";
import { isFolder, lstatOrNull } from "../../base/files/read";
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

/** Whether a fork's submodule has a commit or a stash that neither a remote nor its counterpart here has. */
export async function hasOwnCommits(submodule: Repository, counterpart: Repository | null): Promise<boolean> {
  const listing = await submodule.git.text(["rev-list", "--ignore-missing", "--all", "--not", "--remotes", START_REF]);
  const commits = listing.split("\n").filter(Boolean);
  return counterpart ? (await lookUpObjects(counterpart, commits)).includes(null) : commits.length > 0;
}
