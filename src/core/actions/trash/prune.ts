import { posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { maskCredentials } from "../../base/secrets/credentials";
import { count, listLines, nameSome, oneLine, shellWord, shorten } from "../../base/text/words";
import { isOurs, isReadable } from "../../checkpoints/catalog";
import { holderOf, holdersOf } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine, listWithOwners } from "../../checkpoints/owner";
import { unchangedOnDisk } from "../../checkpoints/same-version";
import { continuedBy, taskOf } from "../../checkpoints/task";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { type Project, requireRepository } from "../../project/project";
import { byBranch } from "../../retention/limits";
import { sweepStore } from "../../retention/sweep";

export const DEFAULT_KEEP = 5;
const LISTED_COPIES = 20;

type SpareReason = "pinned" | "paused" | "current" | "unreadable" | "not-ours" | "someone-elses";

/** Words of an unfinished task that only this checkpoint has. */
type SoleCopy = { readonly checkpoint: Checkpoint; readonly kind: string; readonly text: string };

export type PruneRequest = {
  readonly keep: number;
  /** Prune this folder alone, whoever wrote its notes. From the root, which is ".". */
  readonly folder?: string;
};

export type PrunePlan = {
  readonly keep: number;
  readonly remove: readonly Checkpoint[];
  /** What goes with them. */
  readonly soleCopies: readonly SoleCopy[];
  /** They stay whatever their age, and take none of the places. */
  readonly spared: readonly { readonly checkpoint: Checkpoint; readonly why: SpareReason }[];
};

export async function planPrune(project: Project, { keep, folder }: PruneRequest): Promise<PrunePlan> {
  if (!Number.isInteger(keep) || keep < 1) {
    const hint = "Give 1 or more. To remove a single checkpoint, delete it.";
    throw new CheckpointError("bad-count", `Cannot keep ${keep} checkpoints of each branch.`, hint);
  }
  requireRepository(project);
  const isAsked = ({ path }: Checkpoint): boolean => folder === undefined || posix.dirname(path) === folder;
  const all = (await listWithOwners(project)).filter(({ automatic }) => !automatic);
  const written = all.filter(isAsked);
  if (folder !== undefined && written.length === 0) {
    const hint = "Name the folder that holds the notes, such as .claude/checkpoints.";
    throw new CheckpointError("not-found", `There are no written checkpoints in ${folder}.`, hint);
  }
  const reasons = written.map((checkpoint) => ({ checkpoint, why: whySpared(checkpoint, folder !== undefined) }));
  const counted = reasons.flatMap(({ checkpoint, why }) => (why ? [] : [checkpoint]));
  const remove = [...byBranch(counted).values()].flatMap((group) => group.slice(keep));
  const going = new Set(remove);
  const continued = new Set(going.size > 0 ? all.map((each) => continuedBy(all, each)) : all);
  const tasks = all.flatMap((each) => (continued.has(each) ? [] : [taskOf(all, each)]));
  return {
    keep,
    remove,
    soleCopies: tasks.flatMap((task) => soleCopiesIn(task, going)),
    spared: reasons.flatMap(({ checkpoint, why }) => (why ? [{ checkpoint, why }] : [])),
  };
}

const LASTING = [
  ["decisions", "decision"],
  ["avoid", "thing not to redo"],
  ["next", "next step"],
  ["open", "open question"],
  ["notVerified", "unverified claim"],
] as const;

/** `task` is newest first. */
function soleCopiesIn(task: readonly Checkpoint[], going: ReadonlySet<Checkpoint>): SoleCopy[] {
  const staying = task.filter((each) => !going.has(each));
  if (staying.length === task.length) return [];
  return LASTING.flatMap(([list, kind]) => {
    const kept = new Set(staying.flatMap(({ note }) => note.words[list]));
    // Decisions add up, while a later list of steps or questions takes the place of the last.
    const holders =
      list === "decisions" || list === "avoid" ? holdersOf(task, list) : [holderOf(task, list) ?? []].flat();
    return holders.flatMap((checkpoint) =>
      checkpoint.note.words[list].filter((text) => !kept.has(text)).map((text) => ({ checkpoint, kind, text })),
    );
  }).filter((copy, at, all) => all.findIndex(({ text }) => text === copy.text) === at);
}

/** Returns what went. A note that was pinned or edited since the plan stays. */
export async function applyPrune(project: Project, plan: PrunePlan): Promise<Checkpoint[]> {
  const removed = unchangedOnDisk(plan.remove);
  await deleteCheckpoints(project, removed, "pruned");
  await sweepStore(project);
  return removed;
}

export function describePrunePlan(project: Project, plan: PrunePlan): string {
  const rows = plan.remove.map(({ id, branch }) => `${id}${branch === null ? "" : ` (${branch})`}`);
  const opening = `Keeping the newest ${plan.keep} of each branch removes ${count(rows.length, "checkpoint")}:`;
  const removal =
    rows.length > 0
      ? [opening, ...listLines(rows, Infinity), ...describeSoleCopies(plan.soleCopies), describeRecovery(project)]
      : [nothingToPrune(plan)];
  return [...removal, ...describeSpared(plan)].join("\n");
}

/** Names the words that went too, since `--yes` shows no plan. */
export function describePruned(project: Project, plan: PrunePlan, removed: readonly Checkpoint[]): string {
  const soleCopies = plan.soleCopies.filter(({ checkpoint }) => removed.includes(checkpoint));
  const done = `Removed ${count(removed.length, "checkpoint")}. ${describeRecovery(project)}`;
  return [done, ...describeSoleCopies(soleCopies)].join("\n");
}

function describeSoleCopies(copies: readonly SoleCopy[]): string[] {
  const rows = copies.map((copy) => `${quoteSoleCopy(copy)}, in ${copy.checkpoint.id}`);
  return rows.length > 0 ? ["An unfinished task loses its only copy of:", ...listLines(rows, LISTED_COPIES)] : [];
}

export function quoteSoleCopy({ kind, text }: SoleCopy): string {
  return `the ${kind} "${shorten(oneLine(maskCredentials(text)), 60)}"`;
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
    "someone-elses": "of other people",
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
  if (isAnyonesAsked) return null;
  if (!isOurs(checkpoint)) return "not-ours";
  return isMine(checkpoint) ? null : "someone-elses";
}
