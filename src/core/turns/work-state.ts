import { join } from "node:path";
import { CheckpointError, errnoOf } from "../base/errors";
import { isRepoPath } from "../base/files/paths";
import { readTextOrNull } from "../base/files/read";
import { isRecord } from "../base/text/json";
import { listHeadMoves } from "../git/head";
import { quotePath } from "../git/objects";
import type { HeadMove } from "../git/reflog";
import type { Repository } from "../git/repository";
import type { Status, TreeEntry } from "../git/status";
import { type Project, requireRepository } from "../project/project";
import { type DiskFile, hashRaw, LINK_MODE, readWhole } from "../snapshots/disk";
import { decideLeftOut, type LeftOut } from "../snapshots/leave-out";
import type { WorkEntry } from "../snapshots/manifest";
import { entryOf, fileCandidates } from "../snapshots/take";
import { isEntryOrNull, isIdOrNull, isListOfPaths } from "./model";

export type DirtyFile = Record<"index" | "head", TreeEntry | null> & {
  readonly path: string;
  readonly work: WorkEntry | null;
  readonly isInConflict?: true;
};

/** The snapshot at one end of a turn: HEAD, and what differs from it. */
export type WorkState = Pick<Status, "head" | "branch"> & {
  readonly files: readonly DirtyFile[];
  /** Each with a stamp that tells whether it has changed. */
  readonly leftOut: readonly (LeftOut & { readonly stamp: string })[];
  readonly exclude: string;
  readonly lastMove: HeadMove | null;
};

/** Gives each file's blob id. */
export type Identify = (repo: Repository, files: readonly DiskFile[]) => Promise<string[]>;

/** The agent waits at every prompt, so it must not wait for a folder of dependencies that nobody ignored. */
export const MOST_UNTRACKED = 5000;
const ATTEMPTS = 3;

export async function readWorkState(project: Project, status: Status, identify: Identify): Promise<WorkState> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readOnce(project, status, identify);
    } catch (error) {
      // A build may delete a file between our look at it and the read.
      const mayPass = errnoOf(error) === "ENOENT" || (error instanceof CheckpointError && error.code === "git-failed");
      if (!mayPass || attempt === ATTEMPTS) throw error;
    }
  }
}

async function readOnce(project: Project, status: Status, identify: Identify): Promise<WorkState> {
  const repo = requireRepository(project);
  const crowded = crowdedPlaces(status);
  const entries = status.entries.filter(({ path, code }) => code !== "??" || !crowded.has(topOf(path)));
  const candidates = await fileCandidates(project, crowded.size > 0 ? { ...status, entries } : status);
  const reasons = decideLeftOut(project.settings, candidates);
  const kept = candidates.filter((file) => !reasons.has(file));
  const onDisk = kept.flatMap(({ source }) => (source.kind === "file" ? [source] : []));
  const ids = await identify(repo, onDisk);
  const idOf = new Map(onDisk.map((file, index) => [file, ids[index] ?? ""]));
  const listed = new Map(entries.map((entry) => [entry.path, entry]));
  const leftOut = [
    ...[...reasons].map(([{ path, source }, reason]) => ({
      path,
      reason,
      stamp: "stamp" in source ? source.stamp : "",
    })),
    ...[...crowded].map(([path, size]) => ({ path, reason: "over-total" as const, stamp: String(size) })),
  ];
  return {
    head: status.head,
    branch: status.branch,
    files: kept.map(({ path, source }) => ({
      path,
      work: source.kind === "file" ? entryOf(source, idOf.get(source) ?? "") : null,
      index: listed.get(path)?.index ?? null,
      head: listed.get(path)?.head ?? null,
      ...(listed.get(path)?.conflict && { isInConflict: true }),
    })),
    leftOut: leftOut.filter(({ path }) => isRepoPath(path)),
    exclude: readTextOrNull(join(repo.commonDir, "info", "exclude")) ?? "",
    lastMove: (await listHeadMoves(repo))[0] ?? null,
  };
}

/** The fullest top folders, each with its count of untracked files, without which the rest is within the limit. */
function crowdedPlaces({ entries }: Status): Map<string, number> {
  const untracked = entries.filter(({ code }) => code === "??");
  const [sizes, crowded] = [new Map<string, number>(), new Map<string, number>()];
  let rest = untracked.length;
  if (rest <= MOST_UNTRACKED) return crowded;
  for (const { path } of untracked) sizes.set(topOf(path), (sizes.get(topOf(path)) ?? 0) + 1);
  for (const [place, size] of [...sizes].sort((a, b) => b[1] - a[1])) {
    if (rest <= MOST_UNTRACKED) break;
    crowded.set(place, size);
    rest -= size;
  }
  return crowded;
}

function topOf(path: string): string {
  return path.split("/", 1)[0] ?? path;
}

/** Stores the files in git as they are, whatever line-end setting or filter applies to them. */
export async function storeFiles({ git }: Repository, files: readonly DiskFile[]): Promise<string[]> {
  const plain = files.filter(({ mode }) => mode !== LINK_MODE);
  const input = plain.map(({ location }) => `${quotePath(location)}\n`).join("");
  const output = input && (await git.text(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input }));
  const lines = output.split("\n").values();
  const ids: string[] = [];
  for (const file of files) {
    // Given its path, git would read what a link points at.
    const link =
      file.mode === LINK_MODE && (await git.text(["hash-object", "-w", "--stdin"], { input: readWhole(file) }));
    ids.push(link ? link.trim() : (lines.next().value ?? ""));
  }
  return ids;
}

/** The same ids, and nothing is written. */
export async function hashOnly(repo: Repository, files: readonly DiskFile[]): Promise<string[]> {
  const ids: string[] = [];
  for (const file of files) ids.push(await hashRaw(repo, file));
  return ids;
}

export function isWorkState(value: unknown): value is WorkState {
  if (!isRecord(value)) return false;
  const { head, files, leftOut, exclude } = value;
  return (
    isIdOrNull(head) &&
    typeof exclude === "string" &&
    isListOfPaths(leftOut) &&
    isListOfPaths(files) &&
    files.every((file) => [file.work, file.index, file.head].every(isEntryOrNull))
  );
}
