import { continuedBy } from "../../core/checkpoints/task";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { ProjectState } from "../host";

/** A checkpoint that no later one replaces, with the earlier ones of its task, newest first. */
export type Task = { readonly head: JudgedCheckpoint; readonly earlier: JudgedCheckpoint[] };

export type BranchGroup = { readonly branch: string | null; readonly checkpoints: readonly JudgedCheckpoint[] };

/** The checkpoints by branch: the current one first, even when it has none, then the most recently used. */
export function groupByBranch({ status, checkpoints, latest }: ProjectState): BranchGroup[] {
  const current = status?.branch ?? null;
  const groups = new Map<string | null, JudgedCheckpoint[]>([[current, []]]);
  for (const checkpoint of checkpoints) {
    // A note that names no branch counts for every branch, and a fork inherits its source's latest.
    const branch = !status || checkpoint === latest ? current : (checkpoint.branch ?? current);
    const group = groups.get(branch) ?? [];
    group.push(checkpoint);
    groups.set(branch, group);
  }
  return Array.from(groups, ([branch, members]) => ({ branch, checkpoints: members }));
}

/** Every checkpoint lands in exactly one task, whatever the notes claim to continue. They come newest first. */
export function groupByTask(checkpoints: readonly JudgedCheckpoint[]): Task[] {
  const tasks: Task[] = [];
  const taskAfter = new Map<JudgedCheckpoint, Task>();
  for (const checkpoint of checkpoints) {
    // What the user pinned or put aside stays in sight.
    let task = checkpoint.pinned || checkpoint.paused ? undefined : taskAfter.get(checkpoint);
    if (task) {
      task.earlier.push(checkpoint);
    } else {
      task = { head: checkpoint, earlier: [] };
      tasks.push(task);
    }
    const earlier = continuedBy(checkpoints, checkpoint);
    if (earlier && !taskAfter.has(earlier)) taskAfter.set(earlier, task);
  }
  return tasks;
}

/** A branch's tasks, each with the automatic saves that were made during it, and the saves that belong to none. */
export function groupWork(checkpoints: readonly JudgedCheckpoint[]): { tasks: Task[]; loose: JudgedCheckpoint[] } {
  const tasks = groupByTask(checkpoints.filter(({ automatic }) => !automatic));
  const taskOf = new Map(tasks.flatMap((task) => [task.head, ...task.earlier].map(({ id }) => [id, task] as const)));
  const loose: JudgedCheckpoint[] = [];
  for (const checkpoint of checkpoints.filter(({ automatic }) => automatic)) {
    const { automatic, continues } = checkpoint.note.state ?? {};
    (taskOf.get(automatic?.carried?.from ?? continues ?? "")?.earlier ?? loose).push(checkpoint);
  }
  for (const { earlier } of tasks) earlier.sort((a, b) => b.savedAt - a.savedAt);
  return { tasks, loose };
}
