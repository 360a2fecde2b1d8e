import { GitFailure } from "../git/failures";
import { lookUpObjects, readTree } from "../git/objects";
import type { Repository } from "../git/repository";
import { damagedRef, listRefNames, type SnapshotRef, TURNS_PREFIX } from "./refs";

/** A snapshot that has lost some of its blobs. `lost` are their paths in its contents. */
export type Incomplete = { readonly ref: SnapshotRef; readonly lost: readonly string[] };

/** What a crash or a failing disk leaves. Either kind stops `git gc`, and a `broken` one may stop `git fetch`. */
export type Harm = { readonly broken: readonly SnapshotRef[]; readonly incomplete: readonly Incomplete[] };

/** `listed` are the refs below these folders that a listing gave. It passes over those that git cannot read. */
export async function findHarm(
  repo: Repository,
  folders: readonly string[],
  listed: readonly SnapshotRef[],
): Promise<Harm> {
  const byName = new Map(listed.map((ref) => [ref.name, ref]));
  const refs = (await listRefNames(repo, folders)).map((ref) => byName.get(ref.name) ?? damagedRef(ref));
  // Of a ref that was not listed only its commit is known. For the turns' ref, that is also its contents.
  const contentsOf = (ref: SnapshotRef): string => (byName.has(ref.name) ? ref.contents : ref.commit);
  const missing = await missingAmong(
    repo,
    refs.flatMap((ref) => [contentsOf(ref), ref.base ?? []].flat()),
  );
  const hasCommits = (ref: SnapshotRef): boolean => !missing.has(contentsOf(ref)) && !missing.has(ref.base ?? "-");
  const judged = refs.filter((ref) => ref.kind !== "damaged" || !byName.has(ref.name));
  const broken = judged.filter((ref) => !hasCommits(ref));
  const incomplete: Incomplete[] = [];
  // Any other was saved after the listing.
  const rest = judged.filter((ref) => hasCommits(ref) && (byName.has(ref.name) || ref.name.startsWith(TURNS_PREFIX)));
  for (const ref of (await areWhole(repo, rest.map(contentsOf))) ? [] : rest) {
    const lost = await lostFrom(repo, contentsOf(ref));
    if (lost?.length === 0) continue;
    if (lost === null || ref.kind === "damaged") broken.push(ref);
    else incomplete.push({ ref, lost });
  }
  return { broken, incomplete };
}

async function areWhole(repo: Repository, commits: readonly string[]): Promise<boolean> {
  if (commits.length === 0) return true;
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin"];
  const output = await repo.git.text(args, { input: `${commits.join("\n")}\n` }).catch(nullIfGitFails);
  // A file that a crash left empty is there as far as this listing can tell.
  return output !== null && (await missingAmong(repo, output.match(/[0-9a-f]+/g) ?? [])).size === 0;
}

/** Null when a tree is missing, so that there is no telling what it held. */
async function lostFrom(repo: Repository, commit: string): Promise<string[] | null> {
  const files = await readTree(repo, commit).catch(nullIfGitFails);
  if (files === null) return null;
  const missing = await missingAmong(
    repo,
    Array.from(files.values(), ({ id }) => id),
  );
  return [...files].flatMap(([path, { id }]) => (missing.has(id) ? [path] : []));
}

async function missingAmong(repo: Repository, ids: readonly string[]): Promise<Set<string>> {
  const objects = await lookUpObjects(repo, ids);
  return new Set(ids.filter((_, index) => objects[index] === null));
}

/** Only git's word that an object cannot be read may condemn a ref; a git that was killed or locked out says nothing. */
function nullIfGitFails(error: unknown): null {
  const isUnreadable = /not a tree|bad (?:tree )?object|could not read|unable to read|is corrupt|is empty/i;
  if (error instanceof GitFailure && isUnreadable.test(error.stderr)) return null;
  throw error;
}
