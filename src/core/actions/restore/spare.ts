import { foldersAbove, isAtOrBelow } from "../../base/files/paths";
import { matchIgnoreRules } from "../../git/ignored";
import { isBeyondFile, lookAtPaths } from "../../snapshots/disk";
import type { LeftOut } from "../../snapshots/leave-out";
import type { Manifest } from "../../snapshots/manifest";
import { commitAsTree, ignoredThen } from "../../snapshots/saved-tree";
import { exposedSince } from "./exposed";
import type { DesiredFile } from "./model";
import type { Planning } from "./planning";

export type Sparing = {
  readonly paused: boolean;
  readonly savedAt: number;
  readonly isNamed: (path: string) => boolean;
};

/**
 * Takes out of a restore what the snapshot left out, and every file that is ignored under the present or the saved
 * rules: the snapshot knows nothing of these, so their absence from it is no reason to delete them.
 */
export async function spareProtected(
  planning: Planning,
  manifest: Manifest,
  desired: readonly DesiredFile[],
  sparing: Sparing,
): Promise<{ allowed: DesiredFile[]; spared: LeftOut[] }> {
  const { paused } = sparing;
  const held = new Set(manifest.files.map(({ path }) => path));
  const leftOut = manifest.leftOut.filter(({ path }) => !held.has(path));
  const places = new Set(leftOut.map(({ path }) => path));
  const open = desired.filter(({ path }) => held.has(path) || !isAtOrBelow(path, places));
  const passed = desired.filter(({ path }) => !held.has(path));
  const desiredPaths = new Set(passed.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  const ignored = await findIgnored(planning, manifest, open, sparing);
  // Paused work exists nowhere else, so the pause must not end without it.
  const spare = (file: DesiredFile): DesiredFile => ({
    ...file,
    work: undefined,
    conflict: paused && file.work && held.has(file.path) ? "blocked" : undefined,
  });
  return {
    allowed: open.map((file) => (ignored.has(file.path) ? spare(file) : file)),
    spared: [
      ...leftOut.filter(({ path }) => desiredPaths.has(path)),
      ...[...ignored].map((path): LeftOut => ({ path, reason: "ignored" })),
    ],
  };
}

async function findIgnored(
  { project, present, scratch }: Planning,
  manifest: Manifest,
  desired: readonly DesiredFile[],
  { paused, savedAt, isNamed }: Sparing,
): Promise<Set<string>> {
  const { repo } = scratch;
  const look = lookAtPaths(project.root, []);
  const exists = (path: string): boolean => look(path).kind === "file";
  const touched = desired.filter(({ path, work }) => work || (work === null && exists(path)));
  const untracked = touched
    .map(({ path }) => path)
    .filter((path) => !present.index.has(path) && !isBeyondFile(repo.root, path));
  const now = [...(await matchIgnoreRules(repo.git, untracked))];

  // A missing file is created after all when its rule is not new: then the saved work had overridden that rule.
  const missing = now.filter((path) => !exists(path) && !paused && !isNamed(path));
  const overridden = await ignoredThen(scratch, { ...commitAsTree(manifest.base), exclude: manifest.exclude }, missing);

  const held = new Set(manifest.files.map(({ path }) => path));
  const doomed = touched.filter(({ path, work }) => work === null && !held.has(path)).map(({ path }) => path);
  const then = await ignoredThen(scratch, manifest, doomed);
  const exposed = await exposedSince(
    scratch,
    savedAt,
    doomed.filter((path) => !present.index.has(path)),
  );
  return new Set([...now.filter(exists), ...missing.filter((path) => !overridden.has(path)), ...then, ...exposed]);
}
