import { type LoggedCommit, readLog } from "../git/log";
import { lookUpObjects } from "../git/objects";
import { isPartialClone, type Repository } from "../git/repository";
import { hunksBetween, isAmong } from "./code/hunks";
import { Sources } from "./regions/sources";

/** Branches with more commits than this between them are not followed. */
const MOST_OWN_COMMITS = 1000;
const MOST_LATER_COMMITS = 1000;
/** How many of a file's versions since a branch's last commit are searched for its edits. */
const MOST_VERSIONS = 10;
const CHANGES = ["--raw", "--no-renames"];

/** `merged` by ancestry, or `squashed`: squashed, rebased or picked, so that only its changes are there. */
export type Landing = "merged" | "squashed";

/** A branch's own commits, as the files that they touch since it last met the other line. */
type Work = { readonly tip: string; readonly fork: string; readonly at: number; readonly paths: readonly string[] };

type Change = { readonly path: string; readonly before: string | null; readonly after: string | null };

const answers = new WeakMap<Repository, Map<string, Landing | null>>();

/**
 * The one answer to whether work is merged: which of these commits have all their changes in `target`'s history.
 * Every one is a full id that git has. The number of processes does not grow with them, and a doubt reads as no.
 */
export async function findLanded(
  repo: Repository,
  target: string,
  tips: Iterable<string>,
): Promise<Map<string, Landing>> {
  const known = answers.get(repo) ?? new Map<string, Landing | null>();
  answers.set(repo, known);
  const all = [...new Set(tips)];
  const asked = all.filter((tip) => !known.has(target + tip));
  if (asked.length > 0) {
    const found = await compare(repo, target, asked).catch((error: unknown) => {
      // It may lack the trees and blobs to tell by.
      if (isPartialClone(repo)) return new Map<string, Landing>();
      throw error;
    });
    for (const tip of asked) known.set(target + tip, found.get(tip) ?? null);
  }
  return new Map(
    all.flatMap((tip) => {
      const landing = known.get(target + tip);
      return landing ? [[tip, landing]] : [];
    }),
  );
}

async function compare(repo: Repository, target: string, tips: readonly string[]): Promise<Map<string, Landing>> {
  const order = ["--topo-order", `--max-count=${MOST_OWN_COMMITS}`];
  const own = await readLog(repo, [...tips, `^${target}`], [...CHANGES, ...order]);
  if (own.length === MOST_OWN_COMMITS) return new Map();
  const ids = new Set(own.map(({ id }) => id));
  const landed = new Map<string, Landing>(tips.filter((tip) => !ids.has(tip)).map((tip) => [tip, "merged"]));
  const works = tips.flatMap((tip) => workOf(tip, own) ?? []);
  if (works.length === 0) return landed;

  const since = `--since=@${Math.min(...works.map(({ at }) => at)) / 1000} +0000`;
  const paths = [...new Set(works.flatMap((work) => work.paths))];
  const [changesOf, later] = await Promise.all([
    readChanges(repo, target, works),
    readLog(repo, [target], [...CHANGES, since, `--max-count=${MOST_LATER_COMMITS}`], paths),
  ]);
  const history = later.toReversed().flatMap(({ at, changes }) => changes.map((change) => ({ ...change, at })));
  const doubts = works.flatMap((work) => {
    const changes = changesOf(work).map(({ now, ...change }) => {
      const versions = history.filter(({ path, at }) => path === change.path && at >= work.at).map(({ id }) => id);
      return { ...change, versions: [...versions.slice(0, MOST_VERSIONS), now].filter((id) => id !== change.before) };
    });
    const isPossible = changes.length > 0 && changes.every(({ versions }) => versions.length > 0);
    return isPossible ? [{ work, changes: changes.filter(({ after, versions }) => !versions.includes(after)) }] : [];
  });

  const sources = new Sources(repo);
  await sources.read(
    doubts
      .flatMap(({ changes }) => changes)
      .flatMap(({ path, before, after, versions }) => [before, after, ...versions].map((id) => [path, id] as const)),
  );
  for (const { work, changes } of doubts) {
    const isThere = changes.every((change) => change.versions.some((id) => holdsChange(sources, change, id)));
    if (isThere) landed.set(work.tip, "squashed");
  }
  return landed;
}

/** `own` has children before their parents. Null for a tip that has no commit of its own, or no fork. */
function workOf(tip: string, own: readonly LoggedCommit[]): Work | null {
  const reached = new Set([tip]);
  const commits = own.filter(({ id, parents }) => {
    if (reached.has(id)) for (const parent of parents) reached.add(parent);
    return reached.has(id);
  });
  const ids = new Set(commits.map(({ id }) => id));
  const fork = commits.flatMap(({ parents }) => parents).find((parent) => !ids.has(parent));
  const paths = [...new Set(commits.flatMap(({ changes }) => changes.map(({ path }) => path)))];
  return fork && commits[0] && paths.length > 0 ? { tip, fork, at: commits[0].at, paths } : null;
}

/** What each branch changes in all, with each of those files' blob in the target. */
async function readChanges(
  repo: Repository,
  target: string,
  works: readonly Work[],
): Promise<(work: Work) => (Change & { readonly now: string | null })[]> {
  const names = works.flatMap(({ tip, fork, paths }) =>
    paths.flatMap((path) => [fork, tip, target].map((commit) => `${commit}:${path}`)),
  );
  const found = await lookUpObjects(repo, names);
  const ids = new Map(names.map((name, index) => [name, found[index]?.id]));
  const at = (commit: string, path: string): string | null => ids.get(`${commit}:${path}`) ?? null;
  return ({ tip, fork, paths }) =>
    paths
      .map((path) => ({ path, before: at(fork, path), after: at(tip, path), now: at(target, path) }))
      .filter(({ before, after }) => before !== after);
}

/** The other line may have changed the same file elsewhere before it took the branch in. */
function holdsChange(sources: Sources, { path, before, after }: Change, version: string | null): boolean {
  const [old, mine, theirs] = [before, after, version].map((id) => sources.stored(path, id));
  if (!old || !mine || !theirs || after === null || version === null) return false;
  const [wanted, found] = [hunksBetween(old.lines, mine.lines), hunksBetween(old.lines, theirs.lines)];
  return wanted.length > 0 && wanted.every((hunk) => isAmong(hunk, found));
}
