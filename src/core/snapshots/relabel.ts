import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import type { Label, SnapshotRef } from "./refs";
import { SnapshotWriter } from "./store";

export type Relabelling = {
  /** Null to store a note alone. */
  readonly from: SnapshotRef | null;
  readonly ref: string;
  readonly label: Omit<Label, "edits">;
  /** Null keeps the copy that it has. */
  readonly note: Buffer | null;
  /** Paths in its contents that it is no longer to name. */
  readonly without?: readonly string[];
};

/** Stores the same contents under another name, label or note, without reading them. Two processes in all. */
export async function relabel(repo: Repository, changes: readonly Relabelling[]): Promise<void> {
  const sources = changes.flatMap(({ from }) => (from?.contents ? [from.contents] : []));
  const trees = await lookUpObjects(
    repo,
    sources.map((commit) => `${commit}^{tree}`),
  );
  const treeOf = new Map(sources.map((commit, index) => [commit, trees[index]?.id]));
  await new SnapshotWriter(repo).commit(
    changes.map(({ from, ref, label: { worktree, at, notePath, cause, until, noteTime, noteMode }, note, without }) => {
      const tree = from && treeOf.get(from.contents);
      const holds = from && tree ? { tree, base: from.base, without } : null;
      return {
        ref,
        note,
        holds,
        label: { worktree, at, notePath, edits: from && holds ? from.edits : null, cause, until, noteTime, noteMode },
      };
    }),
  );
}
