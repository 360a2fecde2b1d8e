import { posix } from "node:path";
import { isFileInside } from "../../base/files/paths";
import { holdsLandmark } from "../../editors/landmarks";
import type { Landmark } from "../../editors/model";
import { readLog } from "../../git/log";
import type { Repository } from "../../git/repository";
import { isNotePath } from "../../notes/locations";
import type { Project } from "../../project/project";
import { isSecretLikePath } from "../../snapshots/leave-out";
import { readSourceLines, readStoredLines } from "./source";

/** A path as it was, and a place that the file was known to hold. */
export type Sought = { readonly path: string; readonly landmark?: Landmark; readonly isChanged?: boolean };

const MOST_CANDIDATES = 200;
const MOST_LOST = 30;
const MOST_COMMITS = 1000;
/** Shorter lines, such as a closing brace, are in every file. */
const TELLING_LINE = 8;
const MOST_OF_IT = 0.5;

/** The present paths of those sought files that have moved since `base`. Starts no process while none is in doubt. */
export async function findRenames(
  project: Project,
  base: string | null,
  sought: readonly Sought[],
): Promise<Map<string, string>> {
  const { repo, root, settings } = project;
  const renames = new Map<string, string>();
  if (!repo) return renames;
  const missing = sought.filter(({ path }) => !isFileInside(root, path));
  const stubs = await findStubs(repo, base, sought);
  if (missing.length + stubs.length === 0) return renames;

  const { added, steps } = await readChangesSince(repo, base);
  for (const { path } of missing) {
    const end = steps.reduce((current, step) => step.get(current) ?? current, path);
    if (isFileInside(root, end)) renames.set(path, end);
  }
  const lost = [...missing, ...stubs].filter(({ path }) => !renames.has(path)).slice(0, MOST_LOST);
  if (lost.length === 0) return renames;

  // Git pairs neither a file that it does not track yet, nor one that has more than doubled.
  const untracked = (await repo.git.text(["ls-files", "-z", "--others", "--exclude-standard"])).split("\0");
  const taken = new Set(renames.values());
  const candidates = [...added, ...untracked].filter(
    (path) => path !== "" && !taken.has(path) && !isNotePath(settings, path) && !isSecretLikePath(path),
  );
  const earlier = await readStoredLines(repo, base === null ? [] : lost.map(({ path }) => `${base}:${path}`));
  const read = new Map<string, string[]>();
  const linesOf = (path: string): string[] => {
    if (!read.has(path) && read.size < MOST_CANDIDATES) read.set(path, readSourceLines(root, path) ?? []);
    return read.get(path) ?? [];
  };
  lost.forEach((file, index) => {
    const others = candidates.filter((path) => path !== file.path);
    const match = findByContent(file, earlier[index] ?? [], others, linesOf);
    if (match !== null) renames.set(file.path, match);
  });
  return renames;
}

/** The files that are still there, but have lost their marked place and most of their lines, as when code moves out. */
async function findStubs(repo: Repository, base: string | null, sought: readonly Sought[]): Promise<Sought[]> {
  const suspects = sought.flatMap((file) => {
    const lines = file.landmark !== undefined || file.isChanged ? readSourceLines(repo.root, file.path) : null;
    return lines && !(file.landmark !== undefined && holdsLandmark(lines, file.landmark)) ? [{ file, lines }] : [];
  });
  const earlier = await readStoredLines(repo, base === null ? [] : suspects.map(({ file }) => `${base}:${file.path}`));
  return suspects.flatMap(({ file, lines }, index) => {
    const telling = tellingLines(earlier[index] ?? []);
    const isHollow = telling.size > 0 ? shareIn(lines, telling) < MOST_OF_IT : file.isChanged && file.landmark;
    return isHollow ? [file] : [];
  });
}

function tellingLines(lines: readonly string[]): Set<string> {
  return new Set(lines.map((line) => line.trim()).filter((line) => line.length >= TELLING_LINE));
}

function shareIn(lines: readonly string[], telling: ReadonlySet<string>): number {
  return [...tellingLines(lines)].filter((line) => telling.has(line)).length / telling.size;
}

/** The files added since `base`, and the renames in the order of applying them: each commit's, then the index's. */
async function readChangesSince(
  repo: Repository,
  base: string | null,
): Promise<{ added: string[]; steps: Map<string, string>[] }> {
  const options = ["--raw", "--find-renames", "--diff-filter=R", "--topo-order", `--max-count=${MOST_COMMITS}`];
  // Git fails where there is no commit yet, the base is gone, or a partial clone lacks a blob. Content may still tell.
  const [overall, staged, commits] = await Promise.all([
    compareIndex(repo, base ?? "HEAD"),
    compareIndex(repo, "HEAD"),
    base === null ? [] : readLog(repo, [`${base}..HEAD`], options).catch(() => []),
  ]);
  const committed = commits
    .toReversed()
    .map(({ changes }) => new Map(changes.map(({ from, path }) => [from ?? path, path])));
  const added = [...overall.added, ...overall.renames.values()];
  return { added, steps: [...committed, staged.renames, overall.renames] };
}

async function compareIndex(
  repo: Repository,
  commit: string,
): Promise<{ added: string[]; renames: Map<string, string> }> {
  const options = ["--cached", "-z", "--find-renames", "--name-status", "--diff-filter=AR", "--end-of-options"];
  const output = await repo.git.text(["diff-index", ...options, commit, "--"], { allowExit: [128] });
  const added: string[] = [];
  const renames = new Map<string, string>();
  for (const [, path, from, to] of output.matchAll(/A\0([^\0]+)\0|R\d+\0([^\0]+)\0([^\0]+)\0/g)) {
    if (path) added.push(path);
    else if (from && to) renames.set(from, to);
  }
  return { added, renames };
}

/** The new file that holds most of the old one's lines. With no old text, the one that holds its landmark. */
function findByContent(
  { path, landmark }: Sought,
  earlier: readonly string[],
  candidates: readonly string[],
  linesOf: (path: string) => string[],
): string | null {
  const [name, extension] = [posix.basename(path), posix.extname(path)];
  const likeness = (other: string): number =>
    Number(posix.basename(other) === name) + Number(posix.extname(other) === extension);
  const telling = tellingLines(earlier);
  const likelihood = (lines: readonly string[]): number => {
    if (telling.size === 0) return Number(landmark !== undefined && holdsLandmark(lines, landmark));
    return shareIn(lines, telling);
  };
  let best: { path: string | null; share: number } = { path: null, share: MOST_OF_IT };
  for (const candidate of candidates.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, MOST_CANDIDATES)) {
    const share = likelihood(linesOf(candidate));
    if (share > best.share) best = { path: candidate, share };
  }
  return best.path;
}
