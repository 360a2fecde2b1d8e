import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CheckpointError } from "../../base/errors";
import { isFolder } from "../../base/files/read";
import { removeEmptyFolders } from "../../base/files/remove";
import { count, nameSome, oneLine } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { forgetSharing } from "../../checkpoints/privacy";
import { listRecoverable } from "../../checkpoints/recoverable";
import { isLocked, stateFolderOf, WORKING_TREE_LOCK } from "../../git/lock";
import { listWorktrees } from "../../git/worktrees";
import type { Project } from "../../project/project";
import { dropRefs, listRefNames, REF_PREFIX, type SnapshotRef, TURNS_PREFIX } from "../../snapshots/refs";
import { turnsPath } from "../../turns/folder";
import { AGENTS } from "../agents/names";
import { type Fork, projectAt } from "../forks/marker";
import { isSetUp, placeFor } from "../setup/detect";
import { applySetup, planSetup, type SetupPlan } from "../setup/plan";
import { removeForks, sortForks } from "./forks";
import { countAll, describeKept, describeParts, type Kept, nameIn, type PlanPart, removeFiles } from "./removal";
import { inspectStore } from "./store";
import { findStoredFiles, pathsOf, removeStoredFiles, ruledFolders, type StoredFiles } from "./stored-files";

export type RemovalChoices = { readonly withPaused?: boolean };

/** All that we stored in a repository, in every worktree. */
export type RemovalPlan = {
  readonly worktrees: readonly StoredFiles[];
  readonly refs: readonly SnapshotRef[];
  /** The records of agents' turns hold their prompts. */
  readonly hasTurns: boolean;
  readonly forks: readonly Fork[];
  /** The hooks, MCP entries and skills of this worktree's coding agents. */
  readonly setup: SetupPlan | null;
  /** Each holds the only copy of its work, so they go only `withPaused`. */
  readonly paused: readonly Checkpoint[];
  readonly withPaused: boolean;
  readonly kept: readonly Kept[];
};

export async function planRemoval(project: Project, { withPaused = false }: RemovalChoices = {}): Promise<RemovalPlan> {
  const { repo } = project;
  const forks = repo ? await sortForks(project, { forGood: true }) : { removable: [], kept: [] };
  const roots = repo ? (await listWorktrees(repo)).map(({ root }) => root) : [];
  const others = roots.filter((root) => root !== project.root && isFolder(root));
  const worktrees = await Promise.all(
    [project, ...others.map((root) => projectAt(project, root))].map((each) =>
      findStoredFiles(each, ({ paused }) => paused && !withPaused),
    ),
  );
  const refs = repo ? (await inspectStore(repo)).refs : [];
  const paused = await pausedAmong(worktrees, refs);
  const foreign = [...new Set(worktrees.flatMap((stored) => stored.foreign))];
  const { setup, keptSetup } = planSetupRemoval(project);
  return {
    worktrees,
    refs: refsToDrop(refs, { paused, withPaused }),
    hasTurns: worktrees.some(({ project: { repo } }) => repo !== null && isFolder(turnsPath(repo))),
    forks: forks.removable,
    setup,
    paused,
    withPaused,
    kept: [
      ...forks.kept,
      ...(withPaused ? [] : paused).map(({ id }) => ({ name: id, because: "it holds the only copy of paused work" })),
      ...(foreign.length > 0
        ? [{ name: nameSome(foreign), because: "written by another tool, by hand or by somebody else" }]
        : []),
      ...keptSetup,
    ],
  };
}

/** Those whose note is lost count too. */
async function pausedAmong(worktrees: readonly StoredFiles[], refs: readonly SnapshotRef[]): Promise<Checkpoint[]> {
  const found: Checkpoint[] = [];
  const saved = refs.filter(({ kind }) => kind === "saved");
  for (const { project, notes, spared } of worktrees) {
    const lost = await listRecoverable(project, [...notes, ...spared], saved);
    found.push(...notes, ...spared, ...lost.map(({ checkpoint }) => checkpoint));
  }
  const paused = found.filter((checkpoint) => checkpoint.paused);
  return [...new Map(paused.map((checkpoint) => [checkpoint.note.state?.snapshot, checkpoint])).values()];
}

function refsToDrop(refs: readonly SnapshotRef[], plan: Pick<RemovalPlan, "paused" | "withPaused">): SnapshotRef[] {
  const spared = new Set(plan.withPaused ? [] : plan.paused.map(({ note }) => note.state?.snapshot));
  return refs.filter(({ kind, id }) => kind !== "saved" || !spared.has(id));
}

export function isNothingStored({ worktrees, refs, hasTurns, forks, setup }: RemovalPlan): boolean {
  const isBare = (stored: StoredFiles): boolean =>
    pathsOf(stored).length === 0 &&
    (stored.foreign.length + stored.spared.length > 0 || ruledFolders(stored.project).length === 0);
  return refs.length + forks.length === 0 && !hasTurns && setup === null && worktrees.every(isBare);
}

/** Removes for good, and returns what stayed. Automatic checkpoints taken since the plan go too; a written one stops it. */
export async function removeEverything(project: Project, agreed: RemovalPlan): Promise<Kept[]> {
  const plan = await planRemoval(project, agreed);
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
    const { refs } = await inspectStore(repo);
    await dropRefs(repo, [...refsToDrop(refs, plan), ...(await listRefNames(repo, [TURNS_PREFIX]))]);
    if (plan.worktrees.every(({ spared, foreign }) => spared.length + foreign.length === 0)) await forgetSharing(repo);
    await removeEmptyFolders(join(repo.commonDir, REF_PREFIX), join(repo.commonDir, "refs"));
  }
  await removeFiles(project, repos.map(stateFolderOf));
  return [...plan.kept, ...stayed];
}

export function describeRemoval(project: Project, plan: RemovalPlan): string {
  const kept: PlanPart = ["Keeps:", plan.kept.map(describeKept)];
  if (isNothingStored(plan)) return ["There is nothing to remove.", ...describeParts([kept])].join("\n");
  const total = (pick: (stored: StoredFiles) => readonly unknown[]): number => plan.worktrees.flatMap(pick).length;
  const stored = countAll([
    [total(({ notes }) => notes), "note"],
    [plan.refs.length, "snapshot"],
    [total(({ archived }) => archived), "archived file"],
    [total(({ memories }) => memories), "memory file"],
  ]);
  const files = plan.worktrees.flatMap(pathsOf).map((file) => nameIn(project, file));
  const paused = plan.withPaused ? plan.paused : [];
  const parts: PlanPart[] = [
    ["Paused work, of which there is no other copy:", paused.map(({ id, title }) => `${id} ("${oneLine(title)}")`)],
    ["Files:", [...files, ...(plan.hasTurns ? ["the record of agents' turns, with their prompts"] : [])]],
    ["Forks, which hold no work:", plan.forks.map(({ branch, root }) => `${branch} (${root})`)],
    ["Takes the coding agents' set-up out of:", plan.setup?.files.map(({ name }) => name) ?? []],
    kept,
  ];
  const what = stored || "what Checkpoint stored here";
  const withEdits = plan.refs.filter(({ edits }) => edits).length;
  const loss =
    withEdits > 0 ? ` The uncommitted code in ${count(withEdits, "snapshot")} goes too; your working files stay.` : "";
  return [`Removes ${what}, in every worktree. This cannot be undone.${loss}`, ...describeParts(parts)].join("\n");
}

export function describeRemoved(kept: readonly Kept[]): string {
  const done = `Removed ${kept.length > 0 ? "the rest of what" : "everything that"} Checkpoint stored.`;
  const gc = "The snapshots' contents stay in .git until git collects its garbage.";
  return [...kept.map((each) => `Kept ${describeKept(each)}.`), `${done} ${gc}`].join("\n");
}

function outlineOf({ worktrees, forks, paused }: RemovalPlan): unknown {
  const written = worktrees.flatMap(({ notes, archived, memories }) => [
    ...notes.filter(({ automatic }) => !automatic),
    ...archived,
    ...memories,
  ]);
  return [
    written.map(({ absolutePath, modifiedAt }) => [absolutePath, modifiedAt]),
    forks.map(({ root }) => root),
    paused.map(({ id }) => id),
  ];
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
