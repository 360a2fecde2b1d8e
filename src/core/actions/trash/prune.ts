import { posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { count, listLines, nameSome, shellWord } from "../../base/text/words";
import { isOurs, isReadable, listCheckpoints } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { unchangedOnDisk } from "../../checkpoints/same-version";
import { taskOf } from "../../checkpoints/task";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { type Project, requireRepository } from "../../project/project";
import { byBranch } from "../../retention/limits";
import { sweepStore } from "../../retention/sweep";

export const DEFAULT_KEEP = 5;

type SpareReason = "pinned" | "paused" | "current" | "unreadable" | "not-ours";

export type PruneRequest = {
  readonly keep: number;
  /** Prune this folder alone, whoever wrote its notes. From the root, which is ".". */
  readonly folder?: string;
};

export type PrunePlan = {
  readonly keep: number;
  readonly remove: readonly Checkpoint[];
  /** Those of them that hold a next step, a decision or a thing not to redo that their task would otherwise lose. */
  readonly withLastingWords: readonly Checkpoint[];
  /** They stay whatever their age, and take none of the places. */
  readonly spared: readonly { readonly checkpoint: Checkpoint; readonly why: SpareReason }[];
};

export function planPrune(project: Project, { keep, folder }: PruneRequest): PrunePlan {
  if (!Number.isInteger(keep) || keep < 1) {
    const hint = "Give 1 or more. To remove a single checkpoint, delete it.";
    throw new CheckpointError("bad-count", `Cannot keep ${keep} checkpoints of each branch.`, hint);
  }
  requireRepository(project);
  const isAsked = ({ path }: Checkpoint): boolean => folder === undefined || posix.dirname(path) === folder;
  const written = listCheckpoints(project).filter((checkpoint) => !checkpoint.automatic && isAsked(checkpoint));
  if (folder !== undefined && written.length === 0) {
    const hint = "Name the folder that holds the notes, such as .claude/checkpoints.";
    throw new CheckpointError("not-found", `There are no written checkpoints in ${folder}.`, hint);
  }
  const reasons = written.map((checkpoint) => ({ checkpoint, why: whySpared(checkpoint, folder !== undefined) }));
  const counted = reasons.flatMap(({ checkpoint, why }) => (why ? [] : [checkpoint]));
  const remove = [...byBranch(counted).values()].flatMap((group) => group.slice(keep));
  const going = new Set(remove);
  const latest = [...byBranch(written).values()].flatMap((group) => group.slice(0, 1));
  return {
    keep,
    remove,
    withLastingWords: latest.flatMap((each) => soleHolders(taskOf(written, each), going)),
    spared: reasons.flatMap(({ checkpoint, why }) => (why ? [{ checkpoint, why }] : [])),
  };
}

/** `task` is newest first. */
function soleHolders(task: readonly Checkpoint[], going: ReadonlySet<Checkpoint>): Checkpoint[] {
  const lastingOf = ({ note: { words } }: Checkpoint): string[] => [...words.decisions, ...words.avoid];
  const kept = new Set(task.filter((each) => !going.has(each)).flatMap(lastingOf));
  const withNextStep = task.find(({ note }) => note.words.next.length > 0);
  return task.filter(
    (each) => going.has(each) && (each === withNextStep || lastingOf(each).some((text) => !kept.has(text))),
  );
}

/** Returns what went. A note that was pinned or edited since the plan stays. */
export async function applyPrune(project: Project, plan: PrunePlan): Promise<Checkpoint[]> {
  const removed = unchangedOnDisk(plan.remove);
  await deleteCheckpoints(project, removed, "pruned");
  await sweepStore(project);
  return removed;
}

export function describePrunePlan(project: Project, plan: PrunePlan, most = Infinity): string {
  const rows = plan.remove.map(({ id, branch }) => `${id}${branch === null ? "" : ` (${branch})`}`);
  const opening = `Keeping the newest ${plan.keep} of each branch removes ${count(rows.length, "checkpoint")}:`;
  const removal =
    rows.length > 0
      ? [opening, ...listLines(rows, most), ...describeLostWords(plan), describeRecovery(project)]
      : [nothingToPrune(plan)];
  return [...removal, ...describeSpared(plan)].join("\n");
}

export function describePruned(project: Project, removed: readonly Checkpoint[]): string {
  return `Removed ${count(removed.length, "checkpoint")}. ${describeRecovery(project)}`;
}

function describeLostWords({ withLastingWords }: PrunePlan): string[] {
  const ids = nameSome(withLastingWords.map(({ id }) => id));
  const warning = `An unfinished task loses a next step, a decision or a thing not to redo that is only in ${ids}.`;
  return withLastingWords.length > 0 ? [warning] : [];
}

function describeRecovery({ settings }: Project): string {
  return `Notes and snapshots stay recoverable for ${count(settings.recoverableDays, "day")}.`;
}

function describeSpared({ spared }: PrunePlan): string[] {
  const labels: Record<SpareReason, string> = {
    pinned: "pinned",
    paused: "paused",
    current: "named current.md",
    unreadable: "unreadable",
    "not-ours": "written by another tool or by hand",
  };
  const parts = Object.entries(labels).flatMap(([reason, label]) => {
    const amount = spared.filter(({ why }) => why === reason).length;
    return amount > 0 ? [`${amount} ${label}`] : [];
  });
  return parts.length > 0 ? [`Spared: ${parts.join(", ")}.`] : [];
}

/** How to prune the folders in which other tools' notes have piled up; null when there is none. */
export function howToPruneOthers({ keep, spared }: PrunePlan): string | null {
  const others = spared.flatMap(({ checkpoint, why }) => (why === "not-ours" ? [checkpoint] : []));
  const folderOf = ({ path }: Checkpoint): string => posix.dirname(path);
  const piled = [...new Set(others.map(folderOf))].filter((folder) => {
    return [...byBranch(others.filter((each) => folderOf(each) === folder)).values()].some(
      ({ length }) => length > keep,
    );
  });
  const commands = piled.map((folder) => `checkpoint prune ${keep} --folder ${shellWord(folder)}`);
  return piled.length > 0
    ? `Notes by another tool or by hand go only when you name their folder: ${nameSome(commands)}`
    : null;
}

function nothingToPrune({ keep }: PrunePlan): string {
  return `Nothing to prune: no branch has more than ${count(keep, "checkpoint")} that may go.`;
}

function whySpared(checkpoint: Checkpoint, isAnyonesAsked: boolean): SpareReason | null {
  if (posix.basename(checkpoint.path).toLowerCase() === "current.md") return "current";
  if (checkpoint.paused) return "paused";
  if (checkpoint.pinned) return "pinned";
  if (!isReadable(checkpoint)) return "unreadable";
  return isAnyonesAsked || isOurs(checkpoint) ? null : "not-ours";
}
