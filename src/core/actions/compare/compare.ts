import { CheckpointError, type Problem, throwIfCancelled } from "../../base/errors";
import { isAtOrBelow, isRepoPath } from "../../base/files/paths";
import { nameSome, shellWord, shortCommit } from "../../base/text/words";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import type { UnsavedText } from "../../editors/model";
import type { JudgedCheckpoint } from "../../freshness/model";
import { readStatus, type TreeEntry } from "../../git/status";
import { isNotePath } from "../../notes/locations";
import { type Project, requireRepository } from "../../project/project";
import { type Content, type Scratch, sameEntry, withScratch } from "../../snapshots/content";
import { lookAtPaths, rawEntryOf, SUBMODULE_MODE } from "../../snapshots/disk";
import {
  type Candidate,
  decideLeftOut,
  describeLeftOut,
  isSecretLikePath,
  markEncrypted,
} from "../../snapshots/leave-out";
import type { SavedFile, SavedText } from "../../snapshots/manifest";
import { readSnapshot } from "../../snapshots/open";
import { commitAsTree, readCommitChanges, readContents, readEntries, type SavedTree } from "../../snapshots/saved-tree";
import { fileCandidates } from "../../snapshots/take";
import { sortUnsaved } from "../../snapshots/unsaved";
import { refuseUnknownPaths } from "../restore/chosen-paths";
import { isNote } from "../restore/notes";
import { compareUntitled, layOver, type Typed, typedNow, typedThen, type UntitledDifference } from "./typed";

export type Difference = {
  readonly path: string;
  readonly change: "added" | "deleted" | "modified";
  readonly before: Content | null;
  /** In a comparison with now, this describes the file on disk, and git may not have it. */
  readonly after: Content | null;
};

export type Comparison = {
  readonly differences: readonly Difference[];
  readonly withNow: boolean;
  /** What the first checkpoint holds of unsaved editors. */
  readonly unsaved: readonly SavedText[];
  /** Empty unless `unsavedNow` was given. */
  readonly untitled: readonly UntitledDifference[];
  readonly notices: readonly Problem[];
};

export type CompareRequest = {
  readonly from: JudgedCheckpoint;
  /** Absent means the working files. */
  readonly to?: JudgedCheckpoint;
  readonly paths?: readonly string[];
  /** The window's unsaved text. With it, unsaved text stands for its file on both sides. */
  readonly unsavedNow?: readonly UnsavedText[];
  readonly signal?: AbortSignal;
};

export type Side = SavedTree & Pick<Comparison, "unsaved" | "notices"> & { readonly typed: readonly Typed[] };

/** Writes nothing in the repository. Notes, and what a snapshot leaves out, are not compared. */
export async function compare(project: Project, request: CompareRequest): Promise<Comparison> {
  const { from, to } = request;
  const before = await sideOf(project, from);
  const after = to ? await sideOf(project, to) : await sideOfNow(project, before, request);
  return { ...(await compareSides(project, before, after, request)), withNow: !to };
}

export async function compareSides(
  project: Project,
  before: Side,
  after: Side,
  request: Omit<CompareRequest, "from" | "to">,
): Promise<Omit<Comparison, "withNow">> {
  const { paths, unsavedNow } = request;
  const repo = requireRepository(project);
  const [oldText, newText] = unsavedNow ? [before.typed, after.typed] : [[], []];
  const chosen = paths && new Set(paths);
  const isChosen = (path: string): boolean => !chosen || isAtOrBelow(path, chosen);
  const leftOut = [before, after].flatMap((side) => {
    const held = new Set(side.files.filter(({ work }) => work !== undefined).map(({ path }) => path));
    return side.leftOut.filter(({ path }) => !held.has(path) && isChosen(path));
  });
  const skipped = new Set(leftOut.map(({ path }) => path));
  const isCompared = (path: string): boolean =>
    isChosen(path) && isRepoPath(path) && !isSecretLikePath(path) && !isAtOrBelow(path, skipped);
  const byCommits = (await readCommitChanges(repo, before.base, after.base)).paths;
  const edited = [...before.files, ...after.files, ...oldText, ...newText].flatMap(({ path }) => path ?? []);
  if (paths) {
    const named = [before, after].flatMap((side) => [...side.leftOut, ...side.unsaved]).map(({ path }) => path ?? "");
    const unchanged = await readEntries(repo, before.base, paths);
    refuseUnknownPaths(paths, [...edited, ...byCommits, ...named, ...unchanged.keys()]);
  }
  const candidates = await withoutNotes(
    project,
    [before, after],
    [...new Set([...edited, ...byCommits])].filter(isCompared).sort(),
  );
  const old = layOver(await readContents(repo, before, candidates), oldText);
  const fresh = layOver(await readContents(repo, after, candidates), newText);
  const pairs = candidates.flatMap((path): Difference[] => {
    const [a = null, b = null] = [old.get(path), fresh.get(path)];
    if ((!a && !b) || a?.mode === SUBMODULE_MODE || b?.mode === SUBMODULE_MODE) return [];
    return [{ path, change: a && b ? "modified" : a ? "deleted" : "added", before: a, after: b }];
  });
  return {
    differences: await withScratch(repo, (scratch) => keepDifferent(scratch, pairs), { signal: request.signal }),
    untitled: chosen ? [] : compareUntitled(oldText, newText),
    unsaved: before.unsaved.filter(({ path }) => (path === null ? !chosen : isChosen(path))),
    notices: [...before.notices, ...after.notices, ...describeLeftOut(project.settings, leftOut, "Not compared")],
  };
}

/** For a face that cannot show unsaved text among the differences. */
export function unsavedTextNotices({ unsaved }: Comparison, id: string): Problem[] {
  const names = nameSome(unsaved.map(({ path, name }) => path ?? name));
  const message = `It also holds unsaved text of ${names}. To print it: checkpoint diff ${shellWord(id)} --unsaved`;
  return unsaved.length > 0 ? [{ code: "unsaved-text", message }] : [];
}

/** One file as the checkpoint had it: from its snapshot, else from its commit. */
export async function savedContentOf(
  project: Project,
  checkpoint: JudgedCheckpoint,
  path: string,
): Promise<Content | null> {
  const contents = await readContents(requireRepository(project), await sideOf(project, checkpoint), [path]);
  return contents.get(path) ?? null;
}

async function withoutNotes(project: Project, sides: readonly Side[], paths: readonly string[]): Promise<string[]> {
  const named = paths.filter((path) => isNotePath(project.settings, path));
  const tracked = new Set(sides.flatMap(({ files }) => files.flatMap(({ path, staged }) => (staged ? [path] : []))));
  for (const { base } of sides) {
    for (const path of (await readEntries(requireRepository(project), base, named)).keys()) tracked.add(path);
  }
  return paths.filter((path) => !isNote(project, path, () => tracked.has(path)));
}

export async function sideOf(project: Project, checkpoint: JudgedCheckpoint): Promise<Side> {
  const ref = await snapshotRefOf(project, checkpoint);
  if (ref) {
    const { manifest } = await readSnapshot(requireRepository(project), ref);
    return { ...manifest, typed: typedThen(manifest.unsaved), notices: [] };
  }
  const { baseCommit, baseKnown } = checkpoint.basis;
  if (baseCommit === null || !baseKnown) {
    throw new CheckpointError(
      "no-snapshot",
      `${checkpoint.id} has no snapshot, and no commit that this repository knows.`,
      "There is nothing to compare. If its commit is on a remote, fetch it.",
    );
  }
  const message = `${checkpoint.id} has no snapshot, so its commit ${shortCommit(baseCommit)} stands in for it.`;
  return { ...commitAsTree(baseCommit), unsaved: [], typed: [], notices: [{ code: "no-snapshot", message }] };
}

export async function sideOfNow(
  project: Project,
  other: SavedTree,
  { signal, unsavedNow = [] }: Pick<CompareRequest, "signal" | "unsavedNow">,
): Promise<Side> {
  const repo = requireRepository(project);
  const status = await readStatus(repo, signal);
  const changed = await fileCandidates(project, status);
  const listed = new Set(changed.map(({ path }) => path));
  // Status does not list a saved file that is now ignored, or whose edits a flag hides.
  const unlisted = other.files.map(({ path }) => path).filter((path) => !listed.has(path));
  const look = lookAtPaths(repo.root, unlisted);
  const candidates = [
    ...changed,
    ...(await markEncrypted(
      repo,
      unlisted.map((path) => ({ path, source: look(path), tracked: true })),
    )),
  ];
  const reasons = decideLeftOut<Candidate>(project.settings, candidates);
  const files: SavedFile[] = [];
  for (const candidate of candidates) {
    throwIfCancelled(signal);
    if (!reasons.has(candidate)) files.push({ path: candidate.path, work: await rawEntryOf(repo, candidate.source) });
  }
  const leftOut = [...reasons].map(([{ path }, reason]) => ({ path, reason }));
  const typed = typedNow(repo, (await sortUnsaved(project, status, unsavedNow)).held);
  return { ...commitAsTree(status.head), files, leftOut, unsaved: [], typed, notices: [] };
}

/** A committed blob and raw bytes can be compared only once the blob has been converted as a checkout would. */
async function keepDifferent(scratch: Scratch, pairs: readonly Difference[]): Promise<Difference[]> {
  const mixed = pairs.filter(({ before, after }) => before && after && before.form !== after.form);
  const converted = async (side: "before" | "after"): Promise<Map<string, TreeEntry | null>> => {
    const wanted = mixed.flatMap(({ path, [side]: content }) =>
      content?.form === "committed" ? [{ path, content }] : [],
    );
    const entries = new Map<string, TreeEntry | null>();
    for (const [path, file] of await scratch.write(wanted)) entries.set(path, await rawEntryOf(scratch.repo, file));
    return entries;
  };
  const [old, fresh] = [await converted("before"), await converted("after")];
  return pairs.filter(({ path, before, after }) => !sameEntry(old.get(path) ?? before, fresh.get(path) ?? after));
}
