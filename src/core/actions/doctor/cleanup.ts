import { count, shortCommit } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { listRecoverable, type Recoverable } from "../../checkpoints/recoverable";
import { unchangedOnDisk } from "../../checkpoints/same-version";
import type { Survey } from "../../checkpoints/survey";
import { deleteCheckpoints, trashSnapshot } from "../../checkpoints/trash";
import { type Project, requireRepository } from "../../project/project";
import { expiredRefs } from "../../retention/sweep";
import type { Incomplete } from "../../snapshots/broken";
import { dropRefs, type SnapshotRef } from "../../snapshots/refs";
import { relabel } from "../../snapshots/relabel";
import { expireTurns } from "../../turns/expire";
import { isPastLimits, listRecords } from "../../turns/records";
import { overdueAutomatic } from "../automatic/retire";
import type { Fork } from "../forks/marker";
import { removeForks, sortForks } from "./forks";
import { partialFiles, temporaryFiles } from "./leftovers";
import { countAll, describeKept, describeParts, type Kept, nameIn, type PlanPart, removeFiles } from "./removal";
import { inspectStore, type Store } from "./store";

export type CleanupPlan = {
  readonly temporary: readonly string[];
  /** Automatic checkpoints past their limits. */
  readonly overdue: readonly Checkpoint[];
  /** Deleted checkpoints and safety snapshots whose time is over. */
  readonly expired: readonly SnapshotRef[];
  readonly damaged: readonly SnapshotRef[];
  readonly incomplete: readonly Incomplete[];
  /** This worktree's turns whose time is over, by id. */
  readonly oldTurns: readonly string[];
  readonly forks: readonly Fork[];
  /** Snapshots whose note is gone. They go only when asked for, since the note may live on another branch. */
  readonly lost: readonly Recoverable[];
  readonly keptForks: readonly Kept[];
  readonly partial: readonly string[];
};

export type CleanupChoices = { readonly withLost?: boolean };

export async function planCleanup(
  project: Project,
  { all, status }: Pick<Survey, "all" | "status">,
  store?: Store,
): Promise<CleanupPlan> {
  const { refs, incomplete } = store ?? (await inspectStore(requireRepository(project)));
  const { removable, kept } = await sortForks(project);
  const recoverable = await listRecoverable(project, all, refs);
  return {
    temporary: temporaryFiles(project, status),
    overdue: await overdueAutomatic(project, all),
    expired: expiredRefs(project, refs),
    damaged: refs.filter(({ kind }) => kind === "damaged"),
    incomplete,
    oldTurns: listRecords(requireRepository(project))
      .filter((record, newer) => isPastLimits(record, newer, project.now().getTime()))
      .map(({ id }) => id),
    forks: removable,
    // A paused one holds the only copy of its work.
    lost: recoverable.filter(({ why, checkpoint }) => why === "lost" && !checkpoint.paused),
    keptForks: kept,
    partial: partialFiles(project),
  };
}

export function countCleanup(plan: CleanupPlan, { withLost }: CleanupChoices): number {
  const lists = [
    plan.temporary,
    plan.overdue,
    plan.expired,
    plan.damaged,
    plan.incomplete,
    plan.oldTurns,
    plan.forks,
    withLost ? plan.lost : [],
  ];
  return lists.reduce((sum, list) => sum + list.length, 0);
}

/** Returns the forks that had to stay after all, because work appeared in them since the plan. */
export async function applyCleanup(project: Project, plan: CleanupPlan, { withLost }: CleanupChoices): Promise<Kept[]> {
  const repo = requireRepository(project);
  await removeFiles(project, plan.temporary);
  // First, since a damaged ref can make git refuse other work.
  await dropRefs(repo, plan.damaged);
  await relabel(
    repo,
    plan.incomplete.map(({ ref, lost }) => ({ from: ref, ref: ref.name, label: ref, note: null, without: lost })),
  );
  await dropRefs(repo, plan.expired);
  await expireTurns(repo, project.now().getTime());
  await deleteCheckpoints(project, unchangedOnDisk(plan.overdue), "replaced");
  for (const { ref } of withLost ? plan.lost : []) await trashSnapshot(project, ref.id, "deleted");
  return removeForks(project, plan.forks);
}

export function describeCleanup(project: Project, plan: CleanupPlan, choices: CleanupChoices): string {
  const { withLost } = choices;
  const days = count(project.settings.recoverableDays, "day");
  const lost = plan.lost.map(({ checkpoint }) => `${checkpoint.id} (its note is gone)`);
  const parts: PlanPart[] = [
    ["Deletes these temporary files:", plan.temporary.map((file) => nameIn(project, file))],
    [
      `Moves to the trash, for ${days}:`,
      [...plan.overdue.map(({ id }) => `${id} (automatic, past its limit)`), ...(withLost ? lost : [])],
    ],
    [
      "Drops for good, since their time is over:",
      [
        ...plan.expired.map((ref) => ref.notePath ?? `the safety snapshot ${ref.id}`),
        ...plan.oldTurns.map((id) => `the turn ${id}`),
      ],
    ],
    [
      "Drops these refs, which hold no readable snapshot:",
      plan.damaged.map(({ name, commit }) => (commit ? `${name} (${shortCommit(commit)})` : name)),
    ],
    [
      "Mends these snapshots, which keep what git has not lost:",
      plan.incomplete.map(({ ref, lost }) => `${ref.notePath ?? ref.name} (${count(lost.length, "file")} lost)`),
    ],
    ["Removes these forks, which hold no work:", plan.forks.map(({ branch, root }) => `${branch} (${root})`)],
    [
      "Keeps:",
      [
        ...plan.keptForks.map(describeKept),
        ...plan.partial.map((file) => `${nameIn(project, file)}: it holds what was typed for a save that failed`),
        ...(withLost ? [] : lost),
      ],
    ],
  ];
  const opening = countCleanup(plan, choices) === 0 ? ["Nothing to clean up."] : [];
  return [...opening, ...describeParts(parts)].join("\n");
}

/** `stayed` is what `applyCleanup` returned. */
export function describeCleaned(plan: CleanupPlan, { withLost }: CleanupChoices, stayed: readonly Kept[]): string {
  const removed = countAll([
    [plan.temporary.length, "temporary file"],
    [plan.overdue.length + (withLost ? plan.lost.length : 0), "checkpoint"],
    [plan.expired.length + plan.damaged.length, "ref"],
    [plan.oldTurns.length, "turn"],
    [plan.forks.length - stayed.length, "fork"],
  ]);
  const kept = [...plan.keptForks, ...stayed].map((fork) => `Kept ${describeKept(fork)}.`);
  const mended = plan.incomplete.length > 0 ? [`Mended ${count(plan.incomplete.length, "snapshot")}.`] : [];
  return [`Removed ${removed || "nothing"}.`, ...mended, ...kept].join("\n");
}
