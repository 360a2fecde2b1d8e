import type { Repository } from "../../git/repository";
import { type Project, requireRepository } from "../../project/project";
import { lookAtPaths } from "../../snapshots/disk";
import { readCommitChanges } from "../../snapshots/saved-tree";
import { contentOf } from "../../turns/content";
import type { Turn } from "../../turns/model";
import type { FileChange } from "../restore/change";
import { conversionCommit } from "./compare";
import type { ListedFile, ListedTurn } from "./list";

export type TurnChange = { readonly turn: ListedTurn; readonly file: ListedFile };
export type Reversal = TurnChange & { readonly change: FileChange };

/** Turns each change round, and aims it at the name that its file has now. `staying` are the later turns that stay. */
export async function reverse(
  project: Project,
  changes: readonly TurnChange[],
  oldest: Turn,
  staying: readonly Turn[],
): Promise<Reversal[]> {
  const commit = await conversionCommit(project, oldest);
  const look = lookAtPaths(project.root, []);
  // A file that one of these turns removed is about to come back under its old name.
  const removed = new Set(changes.flatMap(({ file }) => (file.after ? [] : [file.path])));
  const isGone = (path: string): boolean => look(path).kind === "absent" && !removed.has(path);
  const anyGone = changes.some(({ file }) => isGone(file.path));
  const placeOf = anyGone ? await renamesSince(requireRepository(project), oldest, staying, commit) : null;
  return changes.map(({ turn, file }) => {
    const place = isGone(file.path) ? placeOf?.(file.path) : undefined;
    const change: FileChange = {
      path: place !== undefined && look(place).kind === "file" ? place : file.path,
      base: contentOf(file.after, commit),
      wanted: contentOf(file.before, commit),
      staged: file.staged && { base: file.staged.after, wanted: file.staged.before },
    };
    return { turn, file, change };
  });
}

/** Where a turn's files have gone: those that commits have renamed since, or that `later` turns moved unchanged. */
async function renamesSince(
  repo: Repository,
  turn: Turn,
  later: readonly Turn[],
  head: string | null,
): Promise<(path: string) => string> {
  // Git may have let go of the turn's commit.
  const committed = await readCommitChanges(repo, turn.head, head).catch(() => null);
  const steps = [...later.toReversed().map(renamesIn), committed?.renames];
  return (path) => steps.reduce((place, renames) => renames?.get(place) ?? place, path);
}

function renamesIn({ files }: Turn): Map<string, string> {
  const added = new Map(
    files.flatMap(({ path, before, after }) => (after && !before ? [[after.id, path] as const] : [])),
  );
  return new Map(
    files.flatMap(({ path, before, after }) => {
      const place = before && !after ? added.get(before.id) : undefined;
      return place === undefined ? [] : [[path, place] as const];
    }),
  );
}
