import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AGENTS } from "../agents/names";
import { isSetUp, placeFor } from "../agents/setup/detect";
import { applySetup, planSetup, type SetupPlan } from "../agents/setup/plan";
import { CheckpointError } from "../errors";
import { removeEmptyFolders } from "../files/remove";
import { type Fork, projectAt } from "../forks/marker";
import { listWorktrees } from "../git/worktrees";
import type { Project } from "../project";
import { isLocked, stateFolderOf, WORKING_TREE_LOCK } from "../snapshots/lock";
import { listRecoverable } from "../snapshots/recoverable";
import { dropRefs, listSnapshotRefs, REF_PREFIX, type SnapshotRef } from "../snapshots/refs";
import { nameSome } from "../text/words";
import { removeForks, sortForks } from "./forks";
import { countAll, describeKept, describeParts, type Kept, nameIn, type PlanPart, removeFiles } from "./removal";
import { findStoredFiles, pathsOf, removeStoredFiles, ruledFolders, type StoredFiles } from "./stored-files";

/** All that we stored in a repository, in every worktree. Only what may be the last copy of someone's work stays. */
export type RemovalPlan = {
  readonly worktrees: readonly StoredFiles[];
  readonly refs: readonly SnapshotRef[];
  readonly forks: readonly Fork[];
  /** The hooks, MCP entries and skills of this worktree's coding agents. */
  readonly setup: SetupPlan | null;
  readonly kept: readonly Kept[];
  readonly keptSnapshots: ReadonlySet<string | undefined>;
};

export async function planRemoval(project: Project): Promise<RemovalPlan> {
  const { repo } = project;
  const forks = repo ? await sortForks(project) : { removable: [], kept: [] };
  const roots = repo ? (await listWorktrees(repo)).map(({ root }) => root) : [];
  const leaving = new Set(forks.removable.map(({ root }) => root));
  const others = roots.filter((root) => root !== project.root && !leaving.has(root));
  const worktrees = [project, ...others.map((root) => projectAt(project, root))].map(findStoredFiles);
  const refs = repo ? await listSnapshotRefs(repo) : [];
  const paused = worktrees.flatMap((stored) => stored.paused);
  for (const stored of worktrees) {
    const recoverable = await listRecoverable(stored.project, [...stored.notes, ...stored.paused], refs);
    paused.push(
      ...recoverable.flatMap(({ why, checkpoint }) => (why === "lost" && checkpoint.paused ? [checkpoint] : [])),
    );
  }
  const keptSnapshots = new Set(paused.map(({ note }) => note.state?.snapshot));
  const foreign = worktrees.flatMap((stored) => stored.foreign);
  const { setup, keptSetup } = planSetupRemoval(project);
  return {
    worktrees,
    refs: refs.filter(({ kind, id }) => kind !== "saved" || !keptSnapshots.has(id)),
    forks: forks.removable,
    setup,
    keptSnapshots,
    kept: [
      ...forks.kept,
      ...[...new Set(paused.map(({ id }) => id))].map((name) => ({
        name,
        because: "it is paused; bring its work back, or delete it, first",
      })),
      ...(foreign.length > 0
        ? [{ name: nameSome([...new Set(foreign)]), because: "written by another tool or by hand" }]
        : []),
      ...keptSetup,
    ],
  };
}

export function isNothingStored({ worktrees, refs, forks, setup }: RemovalPlan): boolean {
  const isBare = (stored: StoredFiles): boolean =>
    pathsOf(stored).length === 0 &&
    (stored.foreign.length + stored.paused.length > 0 || ruledFolders(stored.project).length === 0);
  return refs.length + forks.length === 0 && setup === null && worktrees.every(isBare);
}

/** Removes for good, and returns what stayed. Automatic checkpoints taken since the plan go too; a written one stops it. */
export async function removeEverything(project: Project, agreed: RemovalPlan): Promise<Kept[]> {
  const plan = await planRemoval(project);
  const repos = plan.worktrees.flatMap((stored) => stored.project.repo ?? []);
  if (
    !isDeepStrictEqual(outlineOf(plan), outlineOf(agreed)) ||
    repos.some((each) => isLocked(each, WORKING_TREE_LOCK))
  ) {
    const message = "The checkpoints changed after the plan was made, so nothing was removed.";
    throw new CheckpointError("plan-outdated", message, "Look at the plan again.");
  }
  // First what would store more, and then the forks, whose removal needs their snapshots and leaves new ones.
  if (plan.setup) await applySetup(plan.setup);
  const stayed = await removeForks(project, plan.forks);
  for (const stored of plan.worktrees) await removeStoredFiles(stored);
  const { repo } = project;
  if (repo) {
    const refs = await listSnapshotRefs(repo);
    await dropRefs(
      repo,
      refs.filter(({ kind, id }) => kind !== "saved" || !plan.keptSnapshots.has(id)),
    );
    await removeEmptyFolders(join(repo.commonDir, REF_PREFIX), join(repo.commonDir, "refs"));
  }
  await removeFiles(project, repos.map(stateFolderOf));
  return [...plan.kept, ...stayed];
}

export function describeRemoval(project: Project, plan: RemovalPlan, most = Infinity): string {
  const kept: PlanPart = ["Keeps:", plan.kept.map(describeKept)];
  if (isNothingStored(plan)) return ["There is nothing to remove.", ...describeParts([kept], most)].join("\n");
  const total = (pick: (stored: StoredFiles) => readonly unknown[]): number => plan.worktrees.flatMap(pick).length;
  const stored = countAll([
    [total(({ notes }) => notes), "note"],
    [plan.refs.length, "snapshot"],
    [total(({ archived }) => archived), "archived file"],
    [total(({ memories }) => memories), "memory file"],
  ]);
  const files = plan.worktrees.flatMap(pathsOf).map((file) => nameIn(project, file));
  const parts: PlanPart[] = [
    ["Files:", files],
    ["Forks, which hold no work:", plan.forks.map(({ branch, root }) => `${branch} (${root})`)],
    ["Takes the coding agents' set-up out of:", plan.setup?.files.map(({ name }) => name) ?? []],
    kept,
  ];
  const what = stored || "what Checkpoint stored here";
  return [`Removes ${what}, in every worktree. This cannot be undone.`, ...describeParts(parts, most)].join("\n");
}

export function describeRemoved(kept: readonly Kept[]): string {
  const done = `Removed ${kept.length > 0 ? "the rest of what" : "everything that"} Checkpoint stored.`;
  const gc = "The snapshots' contents stay in .git until git collects its garbage.";
  return [...kept.map((each) => `Kept ${describeKept(each)}.`), `${done} ${gc}`].join("\n");
}

function outlineOf({ worktrees, forks }: RemovalPlan): unknown {
  const written = worktrees.flatMap(({ notes, archived, memories }) => [
    ...notes.filter(({ automatic }) => !automatic),
    ...archived,
    ...memories,
  ]);
  return [written.map(({ absolutePath, modifiedAt }) => [absolutePath, modifiedAt]), forks.map(({ root }) => root)];
}

function planSetupRemoval({ root }: Project): { setup: SetupPlan | null; keptSetup: Kept[] } {
  const place = placeFor("project", root);
  const agents = AGENTS.filter((agent) => isSetUp(agent, place));
  try {
    return { setup: agents.length > 0 ? planSetup({ agents, place, remove: true }) : null, keptSetup: [] };
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    return {
      setup: null,
      keptSetup: [{ name: "the coding agents' set-up", because: error.message.replace(/\.$/, "") }],
    };
  }
}
