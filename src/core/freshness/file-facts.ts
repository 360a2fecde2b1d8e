import { posix } from "node:path";
import { blobId } from "../git/objects";
import type { Fingerprint } from "../notes/model";
import { isSecretLikePath } from "../snapshots/leave-out";
import type { WorkingTree } from "../snapshots/working-tree";
import type { FileFacts } from "./facts";
import type { History } from "./history";

/** How many new, uncommitted files are hashed in search of one that was moved. */
const MOST_NEW_FILES = 500;

/** `base` is undefined where there is no history to follow. */
export type Recorded = { readonly base: string | null | undefined; readonly fingerprints: readonly Fingerprint[] };

/** Reads what the facts need, with one more round for files that are gone, and returns the way to get them. */
export async function gatherFileFacts(
  tree: WorkingTree,
  history: History,
  notes: readonly Recorded[],
): Promise<(note: Recorded) => FileFacts[]> {
  await tree.read(notes.flatMap(({ fingerprints }) => fingerprints.map(({ path }) => path)));
  const isGone = ({ path, recorded }: Fingerprint): boolean => recorded !== null && tree.working(path) === null;
  const gone = notes.flatMap(({ base, fingerprints }) => fingerprints.filter(isGone).map((file) => ({ base, file })));
  const empty = gone.length > 0 ? blobId(tree.repo, Buffer.alloc(0)) : null;
  const holders = gone.some(({ base }) => base === undefined) ? await soleHolders(tree) : null;
  const committedAs = (base: Recorded["base"], { path, recorded }: Fingerprint): (string | null)[] =>
    base === undefined
      ? [null, holders?.get(recorded) ?? null]
      : [
          history.renamedTo(base, path),
          ...(recorded && recorded !== empty ? history.pathsAddedWith(base, recorded) : []),
        ];
  const newFiles = likelyNewNames(tree, new Set(gone.map(({ file }) => file.path)));
  await tree.read([
    ...gone.flatMap(({ base, file }) => committedAs(base, file).filter((path) => path !== null)),
    ...newFiles,
  ]);

  return ({ base, fingerprints }) => {
    const inPlay = new Set(fingerprints.filter(({ recorded }) => recorded !== null).map(({ path }) => path));
    return fingerprints.map((file) => {
      const { path, recorded } = file;
      const working = isCommittedWithCrlf(tree, file) ? recorded : tree.working(path);
      const facts = {
        path,
        recorded,
        unsaved: file.unsaved,
        base: file.base,
        head: tree.head(path),
        working,
        blobs: { head: tree.head(path), working },
        isInConflict: Boolean(tree.changes.get(path)?.conflict),
        pausedIn: null,
        inRegions: null,
      };
      if (!isGone(file)) return { ...facts, foundAt: null, movedTo: null };
      const [renamed = null, ...copies] = committedAs(base, file);
      // Every empty file holds the same content, so content alone cannot show that one was moved.
      const others = recorded === empty ? [] : [...copies, ...newFiles];
      const foundAt = [renamed, ...others].find(
        (other) => other && !inPlay.has(other) && tree.working(other) === recorded,
      );
      const movedTo = renamed && tree.head(renamed) !== null ? renamed : null;
      const now = foundAt ?? ((facts.head === null && movedTo) || path);
      return {
        ...facts,
        foundAt: foundAt ?? null,
        movedTo,
        blobs: { head: tree.head(now), working: tree.working(now) },
      };
    });
  };
}

/** `git add` leaves the CRLF in a file that was committed with it, where `hash-object` gave us the id with LF. */
function isCommittedWithCrlf(tree: WorkingTree, { path, recorded, base }: Fingerprint): boolean {
  const working = tree.working(path);
  const isInDoubt = recorded !== null && base !== null && recorded !== base && working !== recorded && working !== base;
  return isInDoubt && working === tree.head(path) && tree.withLfEnds(path) === recorded;
}

/** With no history to follow, a file was moved if just one path at HEAD holds its content. */
async function soleHolders(tree: WorkingTree): Promise<Map<string | null, string | null>> {
  const holders = new Map<string | null, string | null>();
  for (const path of new Set(await tree.allPaths())) {
    const id = tree.head(path);
    holders.set(id, holders.has(id) ? null : path);
  }
  return holders;
}

/** Files that HEAD lacks, those that share a name with a lost file first, then those that share its extension. */
function likelyNewNames(tree: WorkingTree, lost: ReadonlySet<string>): string[] {
  if (lost.size === 0) return [];
  const names = new Set(Array.from(lost, (path) => posix.basename(path)));
  const extensions = new Set(Array.from(lost, (path) => posix.extname(path)));
  const rank = (path: string): number =>
    names.has(posix.basename(path)) ? 0 : extensions.has(posix.extname(path)) ? 1 : 2;
  return tree.status.entries
    .filter(({ path, head, isRepository }) => head === null && !isRepository && !isSecretLikePath(path))
    .map(({ path }) => ({ path, rank: rank(path) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_NEW_FILES)
    .map(({ path }) => path);
}
