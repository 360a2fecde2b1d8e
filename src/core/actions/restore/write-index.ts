import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CheckpointError } from "../../base/errors";
import { lstatOrNull } from "../../base/files/read";
import { readIndex } from "../../git/index-entries";
import { stateFolderOf } from "../../git/lock";
import type { Repository } from "../../git/repository";
import type { TreeEntry } from "../../git/status";
import type { Scratch } from "../../snapshots/content";
import { lookAtPaths } from "../../snapshots/disk";
import { isConflict } from "../../snapshots/manifest";
import type { Step } from "./model";

/** Exists while a git of ours may hold the index's lock. */
const MARKER = "writing-index";
const PATIENCE = 3000;

/**
 * Waits for a passing git, such as an editor's refresh, to let go of the index. A lock that stays is removed only when
 * it was taken at the very moment at which one of our own runs was killed. Call it with the working tree's lock held.
 */
export async function waitForIndex(repo: Repository): Promise<void> {
  const [lock, marker] = [join(repo.gitDir, "index.lock"), join(stateFolderOf(repo), MARKER)];
  const deadline = performance.now() + PATIENCE;
  while (lstatOrNull(lock) && performance.now() < deadline) await sleep(50);
  const [lockedAt, killedAt] = [lstatOrNull(lock)?.mtimeMs, lstatOrNull(marker)?.mtimeMs];
  const isOurs =
    lockedAt !== undefined && killedAt !== undefined && lockedAt >= killedAt && lockedAt - killedAt < PATIENCE;
  if (isOurs) rmSync(lock, { force: true });
  rmSync(marker, { force: true });
  if (lockedAt === undefined || isOurs) return;
  throw new CheckpointError(
    "git-locked",
    "Another git process is using this repository.",
    `Let it finish and try again. If none is running, delete ${lock}.`,
  );
}

export async function writeIndex(scratch: Scratch, steps: readonly Step[]): Promise<void> {
  const { repo } = scratch;
  const noId = "0".repeat(repo.objectFormat === "sha1" ? 40 : 64);
  // A rewritten file's entry is written again too, or git would judge the new file by the old one's size.
  const entries = steps.flatMap(({ path, staged, stagedBefore, sparse }) => {
    const after = staged === undefined ? stagedBefore : staged;
    return staged === undefined && (after === null || after === "intended") ? [] : [{ path, after, sparse }];
  });
  if (entries.length === 0) return;
  const { entries: before } = await readIndex(
    repo,
    entries.map(({ path }) => path),
  );
  const line = (path: string, entry: TreeEntry | null, stage: number): string =>
    entry ? `${entry.mode} ${entry.id} ${stage}\t${path}\0` : "";
  const removals = entries.map(({ path }) => `0 ${noId} 0\t${path}\0`);
  const additions = entries.flatMap(({ path, after }) => {
    if (isConflict(after)) return after.map((entry, index) => line(path, entry, index + 1));
    return after === "intended" ? [] : [line(path, after, 0)];
  });
  await change(repo, ["update-index", "-z", "--index-info"], [...removals, ...additions].join(""));

  const forPaths = async (args: readonly string[], chosen: typeof entries): Promise<void> => {
    if (chosen.length > 0) await change(repo, args, asInput(chosen.map(({ path }) => path)));
  };
  const plain = entries.filter(({ after }) => after !== null && after !== "intended" && !isConflict(after));
  await forPaths(
    ["update-index", "--assume-unchanged", "-z", "--stdin"],
    plain.filter(({ path }) => before.get(path)?.assumedUnchanged),
  );
  await forPaths(
    ["update-index", "--skip-worktree", "-z", "--stdin"],
    plain.filter(({ path, sparse }) => sparse || before.get(path)?.skipsWorktree),
  );
  await intendToAdd(
    scratch,
    entries.filter(({ after }) => after === "intended").map(({ path }) => path),
  );
  await change(repo, ["update-index", "--ignore-submodules", "--refresh"]);
}

/** Git notes the intent only for a file that it can see, so one that is gone gets a stand-in outside the tree. */
async function intendToAdd(scratch: Scratch, paths: readonly string[]): Promise<void> {
  const { repo } = scratch;
  const args = ["add", "--intent-to-add", "--force", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"];
  const look = lookAtPaths(repo.root, []);
  const gone = new Set(paths.filter((path) => look(path).kind !== "file"));
  const present = paths.filter((path) => !gone.has(path));
  if (present.length > 0) await change(repo, args, asInput(present));
  if (gone.size === 0) return;
  const root = await scratch.layOut(new Map([...gone].map((path) => [path, ""])));
  await change({ ...repo, git: repo.git.at(root) }, args, asInput([...gone]), {
    GIT_DIR: repo.gitDir,
    GIT_WORK_TREE: root,
  });
}

function asInput(paths: readonly string[]): string {
  return paths.map((path) => `${path}\0`).join("");
}

async function change(
  repo: Repository,
  args: readonly string[],
  input?: string,
  env?: Record<string, string>,
): Promise<void> {
  const marker = join(stateFolderOf(repo), MARKER);
  for (let attempt = 1; ; attempt++) {
    await waitForIndex(repo);
    writeFileSync(marker, "");
    try {
      // A refresh exits with 1 when any file differs from the index.
      await repo.git.run(args, { input, env, allowExit: input === undefined ? [1] : [] });
      return;
    } catch (error) {
      if (!(error instanceof CheckpointError) || error.code !== "git-locked" || attempt === 5) throw error;
    } finally {
      rmSync(marker, { force: true });
    }
  }
}
