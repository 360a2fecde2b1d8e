import { isOurs } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import type { Fingerprint } from "../notes/model";

/** What a checkpoint asks to be judged by. */
export type Claim = {
  readonly checkpoint: Checkpoint;
  /** Candidates for its base, likeliest first. */
  readonly commits: readonly string[];
  /** Null for a note that recorded none. */
  readonly fingerprints: readonly Fingerprint[] | null;
  readonly expiresAt: number | null;
};

export function claimOf(checkpoint: Checkpoint): Claim {
  const { commits, state, expiresAt } = checkpoint.note;
  const carried = state?.automatic?.carried;
  // Old words are judged from where they were written, so that an automatic save cannot make them look fresh.
  if (carried) {
    const { baseCommit, fingerprints } = carried;
    return { checkpoint, commits: baseCommit ? [baseCommit] : [], fingerprints, expiresAt: carried.expiresAt };
  }
  const expires = expiresAt !== null && expiresAt !== "never" && !checkpoint.pinned;
  return {
    checkpoint,
    commits,
    fingerprints: state?.fingerprints ?? null,
    expiresAt: expires ? expiresAt.instant : null,
  };
}

/**
 * Another tool may rewrite its note after we updated it, and leave our comment in place. Fingerprints that do not fit
 * the commit that it now names are dropped, so that it is judged by its new words.
 */
export async function claimsOf(repo: Repository, checkpoints: readonly Checkpoint[]): Promise<Claim[]> {
  const claims = checkpoints.map(claimOf);
  const asked = claims.flatMap((claim) => {
    const [commit] = claim.commits;
    if (commit === undefined || isOurs(claim.checkpoint)) return [];
    return (claim.fingerprints ?? []).map(({ path, base }) => ({ claim, base, name: `${commit}:${path}` }));
  });
  const found = await lookUpObjects(
    repo,
    asked.map(({ name }) => name),
  );
  const outdated = new Set(asked.filter(({ base }, at) => (found[at]?.id ?? base) !== base).map(({ claim }) => claim));
  return claims.map((claim) => (outdated.has(claim) ? { ...claim, fingerprints: null } : claim));
}
