import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import { findUnfetched } from "../snapshots/blobs";
import { FILE_MODE } from "../snapshots/disk";
import { despiteRefLocks, dropRefs, TURNS_PREFIX, worktreeNameOf, worktreeRootOf } from "../snapshots/refs";

const LINKED = `${TURNS_PREFIX}linked-`;

/** For each holder, a folder's name, the blobs that it holds from now on. */
export type Holdings = ReadonlyMap<string, readonly string[]>;

export function runningHolder(key: string): string {
  return `running/${key}`;
}

/** Spread over folders, so that a new turn rewrites no tree that lists them all. */
export function endedHolder(id: string): string {
  return `${id.slice(0, 2)}/${id}`;
}

/**
 * Keeps blobs from git's garbage collection. A worktree has one ref to one commit with no parent, so that 500 turns
 * neither fill `git log --all` nor slow a listing of refs. Call it with the turns' lock held.
 */
export async function keepBlobs(repo: Repository, holdings: Holdings, at: number): Promise<void> {
  if (holdings.size === 0) return;
  const worktree = worktreeNameOf(repo);
  const ref = worktree === null ? `${TURNS_PREFIX}main` : `${LINKED}${Buffer.from(worktree).toString("hex")}`;
  const [tree] = await lookUpObjects(repo, [`${ref}^{tree}`]);
  const unfetched = await findUnfetched(repo, [...holdings.values()].flat());
  const changes = [...holdings].flatMap(([holder, ids]) => [
    `D ${holder}`,
    ...ids.filter((id) => !unfetched.has(id)).map((id) => `M ${FILE_MODE} ${id} ${holder}/${id}`),
  ]);
  const input = [
    `reset ${ref}`,
    `commit ${ref}`,
    `committer Checkpoint <checkpoint@localhost> ${Math.floor(at / 1000)} +0000`,
    "data <<END\nCheckpoint turns\nEND",
    ...(tree ? [`M 040000 ${tree.id} ""`] : []),
    ...changes,
    "\ndone\n",
  ].join("\n");
  await despiteRefLocks(repo, () => repo.git.run(["fast-import", "--quiet", "--force", "--done"], { input }));
}

/** Those of every worktree. */
async function listTurnRefs(repo: Repository): Promise<{ name: string; commit: string }[]> {
  const output = await repo.git.text(["for-each-ref", "--format=%(refname) %(objectname)", TURNS_PREFIX], {
    env: { GIT_REF_PARANOIA: "0" },
  });
  return [...output.matchAll(/^(\S+) (\S+)$/gm)].map(([, name = "", commit = ""]) => ({ name, commit }));
}

/** Git removes a worktree's turns with it, but not their ref. */
export async function dropOrphanedTurnRefs(repo: Repository): Promise<void> {
  const isOrphan = ({ name }: { name: string }): boolean =>
    name.startsWith(LINKED) && worktreeRootOf(repo, Buffer.from(name.slice(LINKED.length), "hex").toString()) === null;
  await dropRefs(repo, (await listTurnRefs(repo)).filter(isOrphan));
}
