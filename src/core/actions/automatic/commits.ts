import { readHeadMoves } from "../../git/reflog";
import type { Repository } from "../../git/repository";

/** Whether HEAD came from `earlier` to where it is by a commit made here, rather than by a checkout, pull or reset. */
export function endsWithCommit(repo: Repository, earlier: string | null): boolean {
  const moves = readHeadMoves(repo);
  // With no reflog there is no telling, and one save too many is the lesser harm.
  if (moves.length === 0) return true;
  for (const { from, action } of moves) {
    if (/^(?:commit|cherry-pick|revert)\b/.test(action)) return true;
    if (from === earlier || action.startsWith("checkout")) return false;
  }
  return false;
}
