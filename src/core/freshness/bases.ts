import { isReadable } from "../checkpoints/catalog";
import { resolveCommits } from "../git/objects";
import type { WorkingTree } from "../snapshots/working-tree";
import type { Claim } from "./claims";
import { type Inference, inferBases } from "./infer-base";

export type Base =
  | { readonly kind: "stated"; readonly commit: string }
  | ({ readonly kind: "inferred" } & Inference)
  /** The note names a commit that git does not have. */
  | { readonly kind: "missing"; readonly named: string }
  /** We saved it before the repository's first commit. */
  | { readonly kind: "unborn" }
  | { readonly kind: "none" };

export function commitOf(base: Base): string | null {
  return base.kind === "stated" || base.kind === "inferred" ? base.commit : null;
}

export async function findBases(tree: WorkingTree, claims: readonly Claim[]): Promise<Map<Claim, Base>> {
  const { head } = tree.status;
  const nameless = claims.filter(
    (claim) => claim.commits.length === 0 && claim.fingerprints === null && isReadable(claim.checkpoint),
  );
  const [known, inferred] = await Promise.all([
    resolveCommits(
      tree.repo,
      claims.flatMap((claim) => claim.commits).filter((name) => name !== head),
    ),
    inferBases(
      tree,
      nameless.map((claim) => claim.checkpoint),
    ),
  ]);
  const baseOf = (claim: Claim): Base => {
    const commit = claim.commits.map((name) => (name === head ? head : known.get(name))).find((id) => id !== undefined);
    if (commit) return { kind: "stated", commit };
    if (claim.commits[0]) return { kind: "missing", named: claim.commits[0] };
    if (claim.fingerprints) return { kind: "unborn" };
    const inference = inferred.get(claim.checkpoint);
    return inference ? { kind: "inferred", ...inference } : { kind: "none" };
  };
  return new Map(claims.map((claim) => [claim, baseOf(claim)]));
}
