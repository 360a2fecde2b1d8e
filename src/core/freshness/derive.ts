import { join, posix } from "node:path";
import { lstatOrNull } from "../base/files/read";
import { DAY } from "../base/text/time";
import type { Checkpoint } from "../checkpoints/model";
import { lookUpObjects, readTree } from "../git/objects";
import { isPartialClone } from "../git/repository";
import { type Fingerprint, UNKNOWN_EDIT } from "../notes/model";
import { isSecretLikePath } from "../snapshots/leave-out";
import type { WorkingTree } from "../snapshots/working-tree";
import { UNREAD } from "../snapshots/working-tree";
import { type Base, commitOf } from "./bases";
import type { Claim } from "./claims";
import type { History } from "./history";
import { latestWritingTime } from "./infer-base";
import type { NamedFile } from "./named-files";
import { commitsMadeIn } from "./read-history";

export type Case = { readonly claim: Claim; readonly base: Base; readonly named: readonly NamedFile[] };

/** Works out the fingerprints that the notes would have recorded for the files that they only name. */
export async function deriveFingerprints(
  tree: WorkingTree,
  history: History,
  cases: readonly Case[],
): Promise<Map<Claim, Fingerprint[]>> {
  const wanted = cases.flatMap(({ claim, base, named }) => {
    const commit = commitOf(base);
    if (commit === null) return [];
    const comparable = named.filter(({ path }) => !isSecretLikePath(path) && !tree.isIgnored(path));
    return comparable.map((file) => ({ claim, base, commit, file }));
  });
  const [atBase] = await Promise.all([
    readAtCommits(
      tree,
      wanted.map(({ commit, file }) => ({ commit, path: file.path })),
    ),
    tree.read(wanted.map(({ file }) => file.path)),
  ]);
  const madeHere = new Set(wanted.some(({ file }) => file.uncommitted) ? await commitsMadeIn(tree.repo) : []);
  const wasPulled = ({ path }: Checkpoint, base: Base, commit: string): boolean => {
    const bringer = base.kind === "inferred" && base.broughtWith ? commit : history.lastTouching(commit, path);
    return bringer !== undefined && !tree.changes.has(path) && !madeHere.has(bringer);
  };
  const derived = new Map<Claim, Fingerprint[]>();
  for (const { claim, base, commit, file } of wanted) {
    const { path } = file;
    // A note cannot name the commit that it goes into, so it names the one before, and describes the work beside it.
    // A file of the next step is work to come, which that commit may well have done.
    const isToDo = claim.checkpoint.note.words.next.some((step) => step.includes(posix.basename(path)));
    const withNote =
      base.kind === "stated" && !file.uncommitted && !isToDo
        ? history.versionWithNote(commit, path, claim.checkpoint.path, claim.checkpoint.modifiedAt + DAY)
        : undefined;
    const before = withNote ?? atBase(commit, path);
    if (before === undefined) continue;
    const [working, committed] = [tree.working(path), history.firstVersion(commit, path, before)];
    const cameWithNote = base.kind === "inferred" && base.broughtWith?.has(path);
    let recorded = before;
    if (file.uncommitted && !cameWithNote) {
      const { checkpoint } = claim;
      const stats = tree.statsOf(path);
      // A note that was pulled speaks of its author's files, so an untouched file here lacks those edits.
      const isAnothers = working === before && wasPulled(checkpoint, base, commit);
      const isAsWritten = stats
        ? !isAnothers && stats.mtimeMs <= latestWritingTime(checkpoint)
        : before !== null && tree.head(path) === before && wasAlreadyGone(tree, checkpoint, file);
      recorded = isAsWritten ? working : committed === undefined ? UNKNOWN_EDIT : committed;
    }
    const neverSeen = recorded === null && before === null && working === null && committed === undefined;
    if (neverSeen || recorded === UNREAD || (working === UNREAD && !tree.isTracked(path))) continue;
    const fingerprints = derived.get(claim) ?? [];
    derived.set(claim, fingerprints);
    fingerprints.push({ path, recorded, base: before, line: file.line ?? undefined, lines: file.lines });
  }
  return derived;
}

const SAYS_DELETED = /\b(?:delet|remov|renam|mov)(?:e|ed|ion|al)\b|^\W*[DR]\s/i;

/** A file that is gone has no time, so the note's words or its folder's time must show that it went first. */
function wasAlreadyGone({ repo }: WorkingTree, checkpoint: Checkpoint, { path, noteLines }: NamedFile): boolean {
  const lines = checkpoint.note.body.split("\n");
  if (noteLines.some((line) => SAYS_DELETED.test(lines[line - 1] ?? ""))) return true;
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    const stats = lstatOrNull(join(repo.root, folder));
    if (stats || folder === ".") return stats !== null && stats.mtimeMs <= latestWritingTime(checkpoint);
  }
}

/** Answers null for a file that the commit lacks, and undefined where a partial clone cannot say. */
async function readAtCommits(
  tree: WorkingTree,
  wanted: readonly { readonly commit: string; readonly path: string }[],
): Promise<(commit: string, path: string) => string | null | undefined> {
  const { repo, status } = tree;
  const older = wanted.filter(({ commit }) => commit !== status.head);
  const ids = new Map<string, string | null>();
  if (older.length > 0 && isPartialClone(repo)) {
    // A blob that was never fetched would pass for an absent file, so ask the trees.
    for (const commit of new Set(older.map((each) => each.commit))) {
      const paths = older.filter((each) => each.commit === commit).map(({ path }) => path);
      const files = await readTree(repo, commit, paths).catch(() => null);
      if (files) for (const path of paths) ids.set(`${commit}:${path}`, files.get(path)?.id ?? null);
    }
  } else {
    const names = [...new Set(older.map(({ commit, path }) => `${commit}:${path}`))];
    const found = await lookUpObjects(repo, names);
    for (const [index, name] of names.entries()) ids.set(name, found[index]?.type === "blob" ? found[index].id : null);
  }
  return (commit, path) => (commit === status.head ? tree.head(path) : ids.get(`${commit}:${path}`));
}
