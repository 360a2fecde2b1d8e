import type { Checkpoint } from "../checkpoints/model";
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
