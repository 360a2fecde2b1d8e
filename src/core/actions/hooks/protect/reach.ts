import { dirname, join } from "node:path";
import { isAtOrBelow, realPathOf, relativeInside } from "../../../base/files/paths";
import type { Status, StatusEntry } from "../../../git/status";
import { findWorktreeRoot } from "../../../git/worktree-root";
import type { Project } from "../../../project/project";
import { repositoriesBelow } from "../../agents/repositories-below";
import type { Discard } from "../../agents/shell/discards";
import type { HookTask } from "../task";

/** The roots of the repositories that the commands act in, or remove whole. `own` are the session's. */
export function rootsReached(discards: readonly Discard[], own: readonly string[]): string[] {
  const named = discards.flatMap(({ paths, gitDir }) => [...paths, ...(gitDir ? [gitDir] : [])]);
  const places = [...new Set(named)].map(realPathOf);
  const removed = [...new Set(discards.flatMap(({ removes }) => removes))].map(realPathOf);
  const roots = [
    ...places.flatMap((place) => findWorktreeRoot(place) ?? own.filter((root) => isInside(place, root))),
    ...removed.flatMap(repositoriesBelow),
  ];
  return [...new Set(roots)];
}

/** A command as one repository sees it: every path is from its root, and "" is all of it. */
export type Threat = Omit<Discard, "paths" | "touches" | "removes"> &
  Record<"places" | "touches" | "removes", ReadonlySet<string>>;

/** One repository, and what is about to happen to it. */
export type Danger = {
  readonly project: Project;
  readonly status: Status;
  readonly threats: readonly Threat[];
  readonly task: HookTask;
  /** What a command of ours needs to act there: nothing, or " -C ROOT". */
  readonly where: string;
  readonly signal: AbortSignal;
};

/** Leaves out the commands that do not concern this repository. A submodule is also reached through its parents. */
export function threatsTo(root: string, discards: readonly Discard[], parents: readonly string[]): Threat[] {
  const within = (paths: readonly string[]): Set<string> =>
    new Set(paths.map(realPathOf).flatMap((path) => (isInside(path, root) ? "" : (relativeInside(root, path) ?? []))));
  const isHere = (path: string): boolean => [null, root, ...parents].includes(findWorktreeRoot(realPathOf(path)));
  return discards.flatMap((discard) => {
    const { paths, gitDir, isEverywhere } = discard;
    const isNamed = gitDir !== undefined && findWorktreeRoot(realPathOf(gitDir)) === root;
    const places = isEverywhere ? new Set(isNamed || paths.some(isHere) ? [""] : []) : within(paths);
    return places.size > 0
      ? [{ ...discard, places, touches: within(discard.touches), removes: within(discard.removes) }]
      : [];
  });
}

export function reaches({ places }: Pick<Threat, "places">, path: string): boolean {
  return places.has("") || isAtOrBelow(path, places);
}

export function takesIgnored(threat: Threat, path: string): boolean {
  if (threat.isRemoval) return reaches(threat, path);
  return (
    threat.removesIgnored === true &&
    reaches({ places: threat.touches.size > 0 ? threat.touches : threat.places }, path)
  );
}

/** The changes that the commands will really take, as far as their words tell. */
export function lostTo(threats: readonly Threat[], changes: readonly StatusEntry[]): StatusEntry[] {
  const lost = threats.flatMap((threat) => {
    const open = changes.filter(({ path, code }) => {
      return reaches(threat, path) && threat.spares !== (code === "??" ? "untracked" : "tracked");
    });
    const touched = open.filter(({ path }) => reaches({ places: threat.touches }, path));
    return touched.length > 0 ? touched : open;
  });
  return [...new Set(lost)];
}

/** Whether the folder that holds the history and the snapshots goes too. */
export function removesStore(commonDir: string, discards: readonly Discard[]): boolean {
  return discards.some(({ removes, removesNested, paths }) => {
    const outer = findWorktreeRoot(join(dirname(commonDir), ".."));
    const isCleaned =
      removesNested && paths.some((path) => outer !== null && findWorktreeRoot(realPathOf(path)) === outer);
    return isCleaned || removes.some((path) => isInside(realPathOf(path), commonDir));
  });
}

/** Whether a pattern or a variable, as in `rm -rf *`, may stand for the whole repository. */
export function mayRemoveStore(commonDir: string, discards: readonly Discard[]): boolean {
  const above = dirname(dirname(commonDir));
  return discards.some(
    ({ isRemoval, onlyIfChanged, paths }) =>
      isRemoval && !onlyIfChanged && paths.some((path) => isInside(realPathOf(path), above)),
  );
}

function isInside(folder: string, path: string): boolean {
  return relativeInside(folder, path) !== null;
}
