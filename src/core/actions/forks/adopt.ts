import { CheckpointError } from "../../base/errors";
import { findEncrypted } from "../../git/encrypted";
import { describeOperation, readOperation } from "../../git/operation";
import { type Project, requireRepository } from "../../project/project";
import { SUBMODULE_MODE } from "../../snapshots/disk";
import { isSecretLikePath, type LeftOut } from "../../snapshots/leave-out";
import { readCommitChanges, readEntries } from "../../snapshots/saved-tree";
import type { Comparison, Side } from "../compare/compare";
import { type FileChange, planChange } from "../restore/change";
import type { Plan } from "../restore/model";
import { readGitState } from "../restore/present";
import { commitSide, commonAncestor, compareForkSides, sidesOfFork } from "./changes";
import { listForks, openFork } from "./find";
import { hiddenEdits, unsavedWork } from "./holdings";
import type { Fork } from "./marker";

/** Merges what a fork has changed into this worktree's files. HEAD, the index and the fork stay as they are. */
export async function planAdoption(project: Project, fork: Fork, signal?: AbortSignal): Promise<Plan> {
  if (fork.root === project.root) {
    throw new CheckpointError(
      "fork-in-use",
      `${fork.branch} is the worktree that you are in.`,
      "Adopt it from the worktree that is to get its work.",
    );
  }
  const operation = fork.isGone ? null : await readOperation(requireRepository(openFork(project, fork)));
  if (operation) {
    throw new CheckpointError(
      "operation-in-progress",
      `${describeOperation(operation)} in ${fork.branch}, so no file was changed.`,
      "Finish or abort it there, and try again.",
    );
  }
  const { start, now } = await sidesOfFork(project, fork, signal);
  const earlier = await beforeMissingWork(project, start, signal);
  const from = await pastSharedCommits(project, earlier ?? start, now);
  const comparison = await compareForkSides(project, from, now, { signal });
  const { files, encrypted } = await changesIn(project, comparison);
  const remarks = [
    ...(earlier ? ["The work that the fork began with is not here, so it comes too."] : []),
    ...[...start.notices, ...now.notices].map(({ message }) => message),
    ...(await unsavedWork(fork)).map((work) => `Only saved files are adopted, and the fork has ${work}.`),
  ];
  const plan = await planChange(
    project,
    { cause: `adoption of ${fork.branch}`, label: fork.branch, files, remarks },
    signal,
  );
  const passed = [
    ...now.leftOut,
    ...encrypted,
    ...(await committedButNotCompared(project, from, now)),
    ...(await hiddenButNotCompared(project, fork, now)),
  ];
  return { ...plan, leftAlone: [...plan.leftAlone, ...passed] };
}

async function changesIn(
  project: Project,
  { differences }: Comparison,
): Promise<{ files: FileChange[]; encrypted: LeftOut[] }> {
  const encrypted = await findEncrypted(
    requireRepository(project),
    differences.map(({ path }) => path),
  );
  return {
    files: differences.flatMap(({ path, before, after }) =>
      encrypted.has(path) ? [] : [{ path, base: before, wanted: after }],
    ),
    encrypted: [...encrypted].map((path) => ({ path, reason: "encrypted" })),
  };
}

/**
 * A fork of paused, received or discarded work builds on edits, and on commits of no branch, that this worktree lacks.
 * Gives the state before those. Null if any of them is here, since the rest were then dropped on purpose.
 */
async function beforeMissingWork(project: Project, start: Side, signal?: AbortSignal): Promise<Side | null> {
  const repo = requireRepository(project);
  if (start.base === null) return null;
  const listing = await repo.git.text([
    "for-each-ref",
    "--format=%(refname)",
    `--contains=${start.base}`,
    "refs/heads",
    "refs/remotes",
    "refs/tags",
  ]);
  const forks = new Set(listForks(project).map(({ branch }) => `refs/heads/${branch}`));
  const isOnBranch = listing.split("\n").some((ref) => ref !== "" && !forks.has(ref));
  const earlier = commitSide(isOnBranch ? start.base : await commonAncestor(repo, start.base));
  const { files } = await changesIn(project, await compareForkSides(project, earlier, start, { signal }));
  if (files.length === 0) return null;
  const { steps, conflicts, leftAlone } = await planChange(project, { cause: "adoption", files }, signal);
  const unclear = new Set([...conflicts, ...leftAlone].map(({ path }) => path));
  const missing = new Set(steps.map(({ path }) => path).filter((path) => !unclear.has(path)));
  return missing.size > 0 && files.every(({ path }) => missing.has(path) || unclear.has(path)) ? earlier : null;
}

/** Commits that the fork took from here, by a merge or a rebase, are not its work. */
async function pastSharedCommits(project: Project, from: Side, now: Side): Promise<Side> {
  if (from.base === null || now.base === null || from.base === now.base) return from;
  const { git } = requireRepository(project);
  const mergeBase = async (a: string, b: string): Promise<string> =>
    (await git.text(["merge-base", a, b], { allowExit: [1, 128] })).trim();
  const shared = await mergeBase("HEAD", now.base);
  return shared !== "" && (await mergeBase(shared, from.base)) === from.base ? { ...from, base: shared } : from;
}

async function hiddenButNotCompared(project: Project, fork: Fork, now: Side): Promise<LeftOut[]> {
  if (fork.isGone) return [];
  const repo = requireRepository(openFork(project, fork));
  const seen = new Set([...now.files, ...now.leftOut].map(({ path }) => path));
  const hidden = await hiddenEdits(repo, await readGitState(repo));
  return hidden.flatMap((path): LeftOut[] => (seen.has(path) ? [] : [{ path, reason: "hidden" }]));
}

/** A comparison passes these by without a word. Whoever adopts must hear of them. */
async function committedButNotCompared(project: Project, from: Side, now: Side): Promise<LeftOut[]> {
  const repo = requireRepository(project);
  const { paths } = await readCommitChanges(repo, from.base, now.base);
  const trees = [await readEntries(repo, from.base, paths), await readEntries(repo, now.base, paths)];
  return paths.flatMap((path): LeftOut[] => {
    if (trees.some((tree) => tree.get(path)?.mode === SUBMODULE_MODE)) return [{ path, reason: "repository" }];
    return isSecretLikePath(path) ? [{ path, reason: "secret" }] : [];
  });
}
