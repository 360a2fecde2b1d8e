import { resolve } from "node:path";
import { CheckpointError } from "../base/errors";
import { folded, realPathOf } from "../base/files/paths";
import { count, nameSome } from "../base/text/words";
import { isReadable, stemOf } from "../checkpoints/catalog";
import type { Checkpoint } from "../checkpoints/model";
import type { Project } from "../project/project";

/** `query` is an id, a path from `folder` or from the root, or a part of an id that only one has. */
export function findCheckpoint<C extends Checkpoint>(
  project: Project,
  all: readonly C[],
  query: string,
  folder = project.root,
): C {
  const absolute = [folder, project.root].map((from) => realPathOf(resolve(from, query)));
  const whole = folded(query);
  const part = whole.replace(/\.md$/, "");
  const idOf = ({ id }: C): string => folded(id);
  const tests: ((checkpoint: C) => boolean)[] = [
    ({ id }) => id === query,
    ({ absolutePath }) => absolutePath === absolute[0],
    ({ absolutePath, path }) => absolutePath === absolute[1] || path === query,
    (checkpoint) => idOf(checkpoint) === part,
    (checkpoint) => idOf(checkpoint).startsWith(part),
    // What follows the time in a file's name; otherwise "auth" could not be reached once "auth-2" exists.
    (checkpoint) => !checkpoint.automatic && withoutTime(idOf(checkpoint)) === part,
    // An automatic checkpoint repeats the title of a written one.
    (checkpoint) => !checkpoint.automatic && idOf(checkpoint).includes(part),
    (checkpoint) => idOf(checkpoint).includes(part),
    ({ title }) => folded(title) === whole,
  ];
  for (const test of part === "" ? [] : tests) {
    const [first, ...others] = all.filter(test);
    if (first && others.length === 0) return first;
    if (first) throw ambiguous(query, [first, ...others]);
  }
  throw new CheckpointError("not-found", `No checkpoint matches "${query}".`, "Run checkpoint list to see them.");
}

function withoutTime(id: string): string {
  return id.replace(/^\d{8}-\d{6}-/, "");
}

/** Whether `query` is all of the checkpoint's id or title, rather than a part that happens to match. */
export function isWholeName({ id, title }: Checkpoint, query: string): boolean {
  return [id, `${id}.md`, withoutTime(id), title].some((name) => folded(name) === folded(query));
}

function ambiguous(query: string, matches: readonly Checkpoint[]): CheckpointError {
  const ids = nameSome(matches.map(({ id }) => id));
  return new CheckpointError(
    "ambiguous",
    `"${query}" matches ${count(matches.length, "checkpoint")}.`,
    `Use one of ${ids}.`,
  );
}

/** The newest written checkpoint for a branch. A note that names no branch counts for every branch. */
export function latestOn<C extends Checkpoint>(newestFirst: readonly C[], branch: string | null): C | null {
  return newestFirst.find((each) => !each.automatic && (each.branch ?? branch) === branch && isReadable(each)) ?? null;
}

/** The checkpoint and those that it continues, newest first. */
export function taskOf<C extends Checkpoint>(all: readonly C[], checkpoint: C): C[] {
  const task = [checkpoint];
  const paths = new Set([checkpoint.absolutePath]);
  for (let earlier = continuedBy(all, checkpoint); earlier; earlier = continuedBy(all, earlier)) {
    if (paths.has(earlier.absolutePath)) break;
    paths.add(earlier.absolutePath);
    task.push(earlier);
  }
  return task;
}

const byStem = new WeakMap<readonly Checkpoint[], Map<string, Checkpoint[]>>();

/** The checkpoint that this one continues; where that is gone, the nearest before it in the task. */
export function continuedBy<C extends Checkpoint>(all: readonly C[], checkpoint: Checkpoint): C | null {
  const { continues, ancestors = [] } = checkpoint.note.state ?? {};
  if (continues === undefined) return null;
  const isBefore = (other: Checkpoint): boolean => other.savedAt <= checkpoint.savedAt;
  const direct = otherWithId(all, continues, checkpoint);
  // An update makes a note newer than one that continues it, but a newer current.md is another note.
  if (direct && (stemOf(direct.path) !== "current" || isBefore(direct))) return direct;
  return ancestors.map((id) => otherWithId(all, id, checkpoint)).find((each) => each && isBefore(each)) ?? null;
}

function otherWithId<C extends Checkpoint>(all: readonly C[], id: string, checkpoint: Checkpoint): C | null {
  let index = byStem.get(all);
  if (!index) {
    index = new Map();
    for (const each of all) index.set(stemOf(each.path), [...(index.get(stemOf(each.path)) ?? []), each]);
    byStem.set(all, index);
  }
  // An id grows or shrinks by a folder as other notes of the same name come and go.
  const namesakes = (index.get(stemOf(id)) ?? []).filter(
    (each) => each.absolutePath !== checkpoint.absolutePath,
  ) as C[];
  return namesakes.find((each) => each.id === id) ?? namesakes.find((each) => !each.automatic) ?? null;
}
