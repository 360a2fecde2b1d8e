import { isAtOrBelow, isRepoPath } from "../../base/files/paths";
import { hashFiles } from "../../git/objects";
import { type Operation, readOperation } from "../../git/operation";
import type { TreeEntry } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import { sameEntry, withScratch } from "../../snapshots/content";
import { LINK_MODE, lookAtPaths, rawEntryOf, SUBMODULE_MODE } from "../../snapshots/disk";
import { isSecretLikePath, type LeftOut } from "../../snapshots/leave-out";
import { isOwnFile } from "../../snapshots/own-files";
import { ignoredThen } from "../../snapshots/saved-tree";
import type { HeadMoveKind, Turn, TurnFile, Version } from "../../turns/model";
import type { DirtyFile, Identify, WorkState } from "../../turns/work-state";
import { readArrivals, readCommittedChanges } from "./head-moves";

export type Changes = Pick<Turn, "files" | "leftOut" | "headMoves">;

/** One path, with what each end says of it. An end where it was as in HEAD says nothing. */
type Ends = { readonly file: TurnFile; readonly atStart?: DirtyFile; readonly atEnd?: DirtyFile };

const BRINGS_COMMITS: Partial<Record<Operation, HeadMoveKind>> = {
  merge: "merge",
  rebase: "rebase",
  "cherry-pick": "cherry-pick",
  am: "cherry-pick",
};

/** What differs between the two ends of a turn, less other people's commits. `end` must be the files as they are now. */
export async function changesBetween(
  project: Project,
  start: WorkState,
  end: WorkState,
  identify: Identify,
): Promise<Changes> {
  const repo = requireRepository(project);
  const unheld = new Set([...start.leftOut, ...end.leftOut].map(({ path }) => path));
  const all = (await pairEnds(project, start, end)).filter(({ file }) => !isAtOrBelow(file.path, unheld));
  const converted = await convertedIds(project, all, start.head !== end.head);
  const differs = ({ path, before, after }: TurnFile): boolean =>
    !sameEntry(before, after) && !(before?.form === "committed" && sameEntry(before, converted.get(path)));
  const untouched = await untouchedOnDisk(project, all);
  const ignored = await ignoredAtStart(project, all, start, end);
  const changed = all
    .map(({ file }) => file)
    .filter((file) => differs(file) && !untouched.has(file.path) && !ignored.has(file.path));

  const { arrivals, kinds } = await readArrivals(repo, start, end);
  const own =
    arrivals.length === 0
      ? changed
      : (await (await import("./incoming")).withoutIncoming(repo, changed, arrivals, identify)).filter(differs);
  // Git stages what an unfinished merge brings in.
  const operation = own.some(({ staged }) => staged) ? await readOperation(repo) : null;
  const unfinished = operation && BRINGS_COMMITS[operation];
  const secrets = own.filter(({ path }) => isSecretLikePath(path));
  return {
    files: own
      .filter((file) => !secrets.includes(file))
      .map((file) => (unfinished && file.staged ? { ...file, sharedWith: "commits" } : file)),
    leftOut: [...changedLeftOut(start, end), ...secrets.map(({ path }): LeftOut => ({ path, reason: "secret" }))],
    headMoves: unfinished ? [...new Set([...kinds, unfinished])] : kinds,
  };
}

async function pairEnds(project: Project, start: WorkState, end: WorkState): Promise<Ends[]> {
  const commits = await readCommittedChanges(requireRepository(project), { from: start.head, to: end.head });
  const [first, last] = [start, end].map(({ files }) => new Map(files.map((file) => [file.path, file])));
  const paths = new Set([...start.files, ...end.files].map(({ path }) => path).concat([...commits.keys()]));
  return [...paths].sort().flatMap((path): Ends[] => {
    const [atStart, atEnd, commit] = [first?.get(path), last?.get(path), commits.get(path)];
    const unmoved = (atEnd ?? atStart)?.head ?? null;
    const [headBefore, headAfter] = commit ? [commit.from, commit.to] : [unmoved, unmoved];
    const isWork = isRepoPath(path) && !isOwnFile(project, path);
    if (!isWork || [headBefore, headAfter].some((entry) => entry?.mode === SUBMODULE_MODE)) return [];
    const staged = { before: atStart ? atStart.index : headBefore, after: atEnd ? atEnd.index : headAfter };
    // It concluded a merge that it found unfinished, so the earlier version is neither side's.
    const isResolution = atStart?.isInConflict && commit;
    const file: TurnFile = {
      path,
      before: versionOf(atStart, headBefore),
      after: versionOf(atEnd, headAfter),
      head: headAfter?.id ?? null,
      ...(!commit && !sameEntry(staged.before, staged.after) && { staged }),
      ...(isResolution && { sharedWith: "commits" }),
    };
    return [{ file, atStart, atEnd }];
  });
}

function versionOf(dirty: DirtyFile | undefined, head: TreeEntry | null): Version | null {
  return dirty ? dirty.work && { ...dirty.work, form: "raw" } : head && { ...head, form: "committed" };
}

/** Bytes on disk may differ from a committed blob by line ends alone. Status has ruled that out, unless the index moved. */
async function convertedIds(
  project: Project,
  all: readonly Ends[],
  hasHeadMoved: boolean,
): Promise<Map<string, TreeEntry>> {
  const doubtful = all.flatMap(({ file: { path, before, after, staged } }) => {
    const isMixed = after?.form === "raw" && after.mode !== LINK_MODE && (hasHeadMoved || before?.form === "committed");
    return isMixed && (hasHeadMoved || staged) ? [{ path, mode: after.mode }] : [];
  });
  const ids = await hashFiles(
    requireRepository(project),
    doubtful.map(({ path }) => path),
  );
  return new Map(doubtful.map(({ path, mode }) => [path, { mode, id: ids.get(path) ?? "" }]));
}

/** A file also leaves the status by being committed as it was, or by a new ignore rule. */
async function untouchedOnDisk(project: Project, all: readonly Ends[]): Promise<Set<string>> {
  const left = all.filter(({ atStart, atEnd }) => atStart && !atEnd).map(({ file }) => file);
  const look = lookAtPaths(project.root, [...all.map(({ file }) => file.path)]);
  const untouched = new Set<string>();
  for (const { path, before, after } of left) {
    const found = look(path);
    if (found.kind !== "file") continue;
    if (!after || sameEntry(before, await rawEntryOf(requireRepository(project), found))) untouched.add(path);
  }
  return untouched;
}

/** A file that git ignored at the start may have been there all along, so a take-back must not delete it. */
async function ignoredAtStart(
  project: Project,
  all: readonly Ends[],
  start: WorkState,
  end: WorkState,
): Promise<Set<string>> {
  const hasNewRules =
    start.exclude !== end.exclude ||
    all.some(({ file }) => /(?:^|\/)\.gitignore$/.test(file.path) && !sameEntry(file.before, file.after));
  const appeared = all
    .filter(
      ({ file, atStart, atEnd }) => !atStart && !file.before && file.after && (hasNewRules || atEnd?.index !== null),
    )
    .map(({ file }) => file.path);
  if (appeared.length === 0) return new Set();
  const tree = { base: start.head, files: start.files, leftOut: [], exclude: start.exclude };
  return withScratch(requireRepository(project), (scratch) => ignoredThen(scratch, tree, appeared));
}

function changedLeftOut(start: WorkState, end: WorkState): LeftOut[] {
  const [before, after] = [start, end].map(({ leftOut }) => new Map(leftOut.map(({ path, stamp }) => [path, stamp])));
  const changed = [...start.leftOut, ...end.leftOut].filter(({ path }) => before?.get(path) !== after?.get(path));
  return [...new Map(changed.map(({ path, reason }) => [path, { path, reason }])).values()];
}
