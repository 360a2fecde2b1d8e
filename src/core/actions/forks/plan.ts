import { statfsSync } from "node:fs";
import { basename, join } from "node:path";
import { CheckpointError, type Problem } from "../../base/errors";
import { realPathOf, relativeInside } from "../../base/files/paths";
import { lstatOrNull, nearestExisting } from "../../base/files/read";
import { count, formatBytes, nameSome, shortCommit } from "../../base/text/words";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import type { JudgedCheckpoint } from "../../freshness/model";
import { listBranches } from "../../git/branches";
import { lookUpObjects } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { slugOf } from "../../notes/write/names";
import { type Project, requireRepository } from "../../project/project";
import { describeLeftOut } from "../../snapshots/leave-out";
import { readSnapshot, type Snapshot } from "../../snapshots/open";
import { type IncludedFile, listIncluded } from "./included";
import { defaultForkFolder } from "./marker";
import { listSubmodules, type Submodule } from "./submodules";

const MOST_FORKS = 16;
const BLOCK = 4096;

export type ForkRequest = {
  readonly count?: number;
  /** The absolute folder that holds the new worktrees. By default it stands beside the main checkout. */
  readonly into?: string;
};

export type ForkSite = { readonly root: string; readonly branch: string };

export type ForkPlan = {
  readonly checkpoint: JudgedCheckpoint;
  readonly snapshot: Snapshot | null;
  readonly base: string;
  readonly into: string;
  /** The names that are free now. */
  readonly sites: readonly ForkSite[];
  readonly included: readonly IncludedFile[];
  readonly submodules: readonly Submodule[];
  /** An estimate for all of them together. */
  readonly bytes: number;
  readonly notices: readonly Problem[];
};

/** Chooses free names and checks the disk. Writes nothing. */
export async function planFork(
  project: Project,
  checkpoint: JudgedCheckpoint,
  request: ForkRequest = {},
): Promise<ForkPlan> {
  const repo = requireRepository(project);
  const amount = request.count ?? 1;
  if (amount < 1 || amount > MOST_FORKS) {
    throw new CheckpointError(
      "bad-count",
      `Cannot make ${count(amount, "fork")} at once.`,
      `Give a count from 1 to ${MOST_FORKS}.`,
    );
  }
  const ref = await snapshotRefOf(project, checkpoint);
  const snapshot = ref && (await readSnapshot(repo, ref));
  const base = snapshot ? snapshot.manifest.base : checkpoint.basis.baseKnown ? checkpoint.basis.baseCommit : null;
  if (base === null) {
    throw new CheckpointError(
      "no-base",
      `${checkpoint.id} names no commit of this repository, and a worktree must start from one.`,
      "Make or fetch a commit, save a checkpoint, and fork that.",
    );
  }
  const into = request.into === undefined ? defaultForkFolder(repo) : realPathOf(request.into);
  if (relativeInside(repo.commonDir, into) !== null) {
    throw new CheckpointError("bad-folder", "A fork cannot be made inside the .git folder.", "Choose another folder.");
  }
  const [included, submodules] = await Promise.all([listIncluded(project), listSubmodules(repo, base)]);
  let size = (await sizeOfOne(repo, base, snapshot)) + onDisk(included.map((file) => file.size));
  for (const { source, commit } of submodules) if (commit) size += await sizeOfOne(source, commit, null);
  const bytes = amount * size;
  requireSpace(into, bytes, amount);
  const sites = await freeSites(repo, into, checkpoint.title, amount);
  const notices = [...noticesFor(project, checkpoint, snapshot, base), ...describeEmpty(submodules)];
  return { checkpoint, snapshot, base, into, sites, included, submodules, bytes, notices };
}

function describeEmpty(submodules: readonly Submodule[]): Problem[] {
  const paths = submodules.filter(({ commit }) => commit === null).map(({ path }) => path);
  const message = `Left empty, because the submodule here lacks the commit: ${nameSome(paths)}. In the fork, run git submodule update.`;
  return paths.length > 0 ? [{ code: "empty-submodule", message }] : [];
}

export async function freeSites(repo: Repository, into: string, title: string, amount: number): Promise<ForkSite[]> {
  const taken = new Set((await listBranches(repo)).map((branch) => branch.toLowerCase().split("/")[0]));
  const sites: ForkSite[] = [];
  for (let number = 1; sites.length < amount; number++) {
    const branch = `${slugOf(title)}-fork-${number}`;
    if (!taken.has(branch) && !lstatOrNull(join(into, branch))) sites.push({ root: join(into, branch), branch });
  }
  return sites;
}

async function sizeOfOne(repo: Repository, base: string, snapshot: Snapshot | null): Promise<number> {
  const committed = await repo.git.text(["ls-tree", "-r", "--format=%(objectsize)", "--end-of-options", base], {
    // A partial clone cannot tell the size of a blob that it lacks.
    allowExit: [128],
  });
  const saved = await lookUpObjects(
    repo,
    snapshot?.manifest.files.flatMap(({ work }) => (work ? [work.id] : [])) ?? [],
  );
  return onDisk([...committed.split("\n").map(Number), ...saved.map((object) => object?.size)]);
}

function onDisk(sizes: readonly (number | undefined)[]): number {
  return sizes.reduce((sum: number, size) => sum + Math.ceil((size || 0) / BLOCK) * BLOCK, 0);
}

function requireSpace(into: string, bytes: number, amount: number): void {
  const { bavail, bsize } = statfsSync(nearestExisting(into));
  if (bytes <= bavail * bsize) return;
  throw new CheckpointError(
    "disk-full",
    `${count(amount, "fork")} would take about ${formatBytes(bytes)}, and the disk of ${basename(into)} has ${formatBytes(bavail * bsize)} free.`,
    "Free some space, make fewer, or put them on another disk.",
  );
}

function noticesFor(
  { settings }: Project,
  { id }: JudgedCheckpoint,
  snapshot: Snapshot | null,
  base: string,
): Problem[] {
  if (!snapshot) {
    return [
      {
        code: "no-snapshot",
        message: `${id} has no snapshot, so a fork holds its commit ${shortCommit(base)} and the note.`,
      },
    ];
  }
  const { unsaved, leftOut } = snapshot.manifest;
  const message = "Unsaved text is not written to a fork's files. Restore Snapshot in its window brings that back.";
  return [
    ...describeLeftOut(settings, leftOut, "Left out of the snapshot and its forks"),
    ...(unsaved.length > 0 ? [{ code: "unsaved-text", message }] : []),
  ];
}
