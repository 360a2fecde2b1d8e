import { findCiphers } from "../git/encrypted";
import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import { filterFails, storedFormOf } from "./note-copy";
import type { Label, SnapshotRef } from "./refs";
import { type SnapshotCommit, SnapshotWriter } from "./store";

export type Relabelling = {
  /** Null to store a note alone. */
  readonly from: SnapshotRef | null;
  readonly ref: string;
  readonly label: Omit<Label, "edits" | "noteMode" | "noteFilter">;
  /** Null keeps the copy that it has. */
  readonly note: Buffer | null;
  /** The note is about to be deleted, so nothing is done unless it can be stored. */
  readonly needsCopy?: boolean;
  /** Paths in its contents that it is no longer to name. */
  readonly without?: readonly string[];
};

/**
 * Stores the same contents under another name, label or note, without reading them. Three processes in all, unless git
 * encrypts a note. Gives the changes whose note could not be stored, and which keep the copy that they had.
 */
export async function relabel(repo: Repository, changes: readonly Relabelling[]): Promise<Relabelling[]> {
  const sources = changes.flatMap(({ from }) => (from?.contents ? [from.contents] : []));
  const [trees, ciphers] = await Promise.all([
    lookUpObjects(
      repo,
      sources.map((commit) => `${commit}^{tree}`),
    ),
    findCiphers(
      repo,
      changes.flatMap(({ note, label }) => (note && label.notePath) ?? []),
    ),
  ]);
  const treeOf = new Map(sources.map((commit, index) => [commit, trees[index]?.id]));
  const commits: SnapshotCommit[] = [];
  const uncopied: Relabelling[] = [];
  for (const change of changes) {
    const { from, ref, note, without } = change;
    const { worktree, at, notePath, cause, until, noteTime } = change.label;
    const copy = note && (await storedFormOf(repo, { worktree, notePath, bytes: note }, ciphers));
    if (note && !copy) {
      if (change.needsCopy) throw filterFails(notePath, "Nothing was deleted, since the Trash could keep no copy");
      uncopied.push(change);
      if (!from) continue;
    }
    const tree = from && treeOf.get(from.contents);
    const holds = from && tree ? { tree, base: from.base, without } : null;
    const { noteMode, noteFilter } = copy?.label ?? from ?? {};
    const edits = from && holds ? from.edits : null;
    const label = { worktree, at, notePath, edits, cause, until, noteTime, noteMode, noteFilter };
    commits.push({ ref, note: copy?.bytes ?? null, holds, label });
  }
  await new SnapshotWriter(repo).commit(commits);
  return uncopied;
}
