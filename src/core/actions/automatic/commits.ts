import { listHeadMoves } from "../../git/head";
import type { Repository } from "../../git/repository";

/** Whether HEAD came from `earlier` to where it is by a commit made here, rather than by a checkout, pull or reset. */
export async function endsWithCommit(repo: Repository, earlier: string | null): Promise<boolean> {
  const moves = await listHeadMoves(repo);
  // With no reflog there is no telling, and one save too many is the lesser harm.
  if (moves.length === 0) return true;
  for (const { from, action } of moves) {
    if (/^(?:commit|cherry-pick|revert)\b/.test(action)) return true;
    if (from === earlier || action.startsWith("checkout")) return false;
  }
  return false;
}
