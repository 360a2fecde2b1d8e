import { resolve } from "node:path";
import { CheckpointError } from "../base/errors";
import { folded, realPathOf } from "../base/files/paths";
import { count, nameSome, shellWord } from "../base/text/words";
import type { Checkpoint } from "../checkpoints/model";
import { listRecoverable, type Recoverable } from "../checkpoints/recoverable";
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

/** The one that `query` names, by its id as a checkpoint or by its snapshot's. Of one path's notes, a lost one, else the newest. */
export async function findRecoverable(
  project: Project,
  live: readonly Checkpoint[],
  query: string,
): Promise<Recoverable | null> {
  const all = await listRecoverable(project, live);
  const bySnapshot = all.find(({ ref }) => ref.id === query);
  if (bySnapshot) return bySnapshot;
  const leastFirst = all.toReversed().sort((a, b) => Number(a.why === "lost") - Number(b.why === "lost"));
  const byPath = new Map(leastFirst.map(({ checkpoint }) => [checkpoint.path, checkpoint]));
  try {
    const found = findCheckpoint(project, [...byPath.values()], query);
    return all.find(({ checkpoint }) => checkpoint === found) ?? null;
  } catch (error) {
    if (error instanceof CheckpointError && error.code === "not-found") return null;
    throw error;
  }
}

/** The checkpoint that `query` names: a note that is here, or else one that is lost and that its snapshot has a copy of. */
export async function findHereOrLost(
  project: Project,
  all: readonly Checkpoint[],
  query: string,
  folder?: string,
): Promise<{ checkpoint: Checkpoint; lost?: Recoverable }> {
  try {
    return { checkpoint: findCheckpoint(project, all, query, folder) };
  } catch (error) {
    const isMissing = error instanceof CheckpointError && error.code === "not-found";
    const recoverable = isMissing ? await findRecoverable(project, all, query) : null;
    if (!recoverable) throw error;
    const { why, checkpoint } = recoverable;
    if (why === "deleted")
      throw new CheckpointError("not-found", `${checkpoint.id} was deleted.`, putBackHint(checkpoint, query));
    return { checkpoint, lost: recoverable };
  }
}

/** Several versions of a note may be in the trash, and only their snapshots' ids tell them apart. */
export function putBackHint({ id, note }: Checkpoint, query?: string): string {
  const snapshot = note.state?.snapshot;
  return `To put it back, run: checkpoint recover ${shellWord(snapshot !== undefined && snapshot === query ? snapshot : id)}`;
}
