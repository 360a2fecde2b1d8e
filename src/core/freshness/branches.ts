import type { Checkpoint } from "../checkpoints/model";
import { unmergedBranches } from "../git/branches";
import { listBranchMoves, listHeadMoves } from "../git/head";
import { resolveCommits } from "../git/objects";
import type { Repository } from "../git/repository";
import type { Status } from "../git/status";
import { findLanded } from "./landed";
import { commitsMadeIn } from "./read-history";

const USUAL_TRUNKS = ["main", "master", "trunk", "develop"];

/** What became of the branch that a checkpoint was saved on. */
export type BranchFate = {
  /** It exists, is not checked out here, and HEAD lacks its work. */
  readonly elsewhere: boolean;
  readonly landedIn: string | null;
};

export const SAME_BRANCH: BranchFate = { elsewhere: false, landedIn: null };

/** Starts no process unless some checkpoint is another branch's. */
export async function findBranchFates(
  repo: Repository,
  { head, branch: here }: Status,
  checkpoints: readonly Checkpoint[],
): Promise<(checkpoint: Checkpoint) => BranchFate> {
  const others = checkpoints.filter(({ branch }) => branch !== null && branch !== here);
  if (others.length === 0) return () => SAME_BRANCH;
  const [unmerged, { tips, trunks }] = await Promise.all([unmergedBranches(repo, head), readBranches(repo)]);
  // Work lands in a trunk. A trunk's own checkpoint has not landed in the branches that start from it.
  const topics = others.filter(({ branch }) => !trunks.includes(branch ?? ""));
  const tipOf = await findTips(repo, topics, tips);
  const landed = head === null ? null : await findLanded(repo, head, tipOf.values());

  const trunk = here !== null && trunks.includes(here) ? here : trunks.find((name) => tips.has(name));
  const trunkTip = tips.get(trunk ?? "");
  const inTrunk = trunkTip && landed ? await findLanded(repo, trunkTip, landed.keys()) : null;
  const committed = new Set(landed?.size ? await commitsMadeIn(repo) : []);
  const merged = topics.filter((each) => landed?.get(tipOf.get(each) ?? "") === "merged");
  const withCommits = new Set<string>();
  for (const branch of new Set(merged.map((each) => each.branch ?? ""))) {
    const moves = tips.has(branch) ? await listBranchMoves(repo, branch) : [];
    if (moves.some(({ action }) => action.startsWith("commit"))) withCommits.add(branch);
  }
  const hadCommits = (branch: string, tip: string): boolean =>
    tips.has(branch) ? withCommits.has(branch) : committed.has(tip);
  return (checkpoint) => {
    const { branch } = checkpoint;
    if (branch === null || branch === here) return SAME_BRANCH;
    const tip = tipOf.get(checkpoint) ?? "";
    const landing = landed?.get(tip);
    if (!landing) return { elsewhere: unmerged.has(branch), landedIn: null };
    // A branch with no commit yet is an ancestor too, and so is the one that this branch was started from.
    if (landing === "merged" && !hadCommits(branch, tip)) return SAME_BRANCH;
    return { elsewhere: false, landedIn: (inTrunk?.has(tip) && trunk) || (landing === "squashed" ? here : null) };
  };
}

/** Each branch's last commit, and the names that a trunk may have, the remote's own first. */
async function readBranches(repo: Repository): Promise<{ tips: Map<string, string>; trunks: string[] }> {
  const format = "--format=%(refname) %(objectname) %(symref)";
  const listing = await repo.git.text(["for-each-ref", format, "refs/heads/", "refs/remotes/origin/HEAD"]);
  const heads = listing.matchAll(/^refs\/heads\/(\S+) (\w+)/gm);
  const trunk = /^refs\/remotes\/origin\/HEAD \w+ refs\/remotes\/origin\/(\S+)/m.exec(listing)?.[1];
  return {
    tips: new Map(Array.from(heads, ([, name = "", id = ""]) => [name, id])),
    trunks: trunk ? [trunk, ...USUAL_TRUNKS] : USUAL_TRUNKS,
  };
}

/** Each one's branch's last commit. For a deleted branch, that is where HEAD left it, else the note's own commit. */
async function findTips(
  repo: Repository,
  checkpoints: readonly Checkpoint[],
  tips: ReadonlyMap<string, string>,
): Promise<Map<Checkpoint, string>> {
  const deleted = checkpoints.filter(({ branch }) => !tips.has(branch ?? ""));
  const departures = new Map<string | undefined | null, { from: string; at: number }>();
  for (const move of deleted.length > 0 ? (await listHeadMoves(repo)).toReversed() : [])
    departures.set(/^checkout: moving from (\S+)/.exec(move.action)?.[1], move);
  const lastOf = ({ branch, instant, note }: Checkpoint): string => {
    const left = departures.get(branch);
    return left && left.at + 1000 > instant ? left.from : (note.commits[0] ?? "");
  };
  const known = await resolveCommits(repo, deleted.map(lastOf));
  return new Map(
    checkpoints.flatMap((checkpoint) => {
      const tip = tips.get(checkpoint.branch ?? "") ?? known.get(lastOf(checkpoint));
      return tip ? [[checkpoint, tip]] : [];
    }),
  );
}
