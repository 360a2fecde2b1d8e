import type { Repository } from "./repository";

/** The local branches that are not ancestors of this commit; all of them when there is no commit. */
export async function unmergedBranches(repo: Repository, head: string | null): Promise<Set<string>> {
  const filter = head === null ? [] : [`--no-merged=${head}`];
  const names = await repo.git.text(["for-each-ref", "--format=%(refname:lstrip=2)", ...filter, "refs/heads/"]);
  return new Set(names.split("\n").filter(Boolean));
}
