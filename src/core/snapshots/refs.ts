import { rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CheckpointError } from "../base/errors";
import { isRepoPath, realPathOf } from "../base/files/paths";
import { filesIn, lstatOrNull, readTextOrNull } from "../base/files/read";
import { parseObject } from "../base/text/json";
import { GitFailure } from "../git/failures";
import { lookUpObjects } from "../git/objects";
import type { Repository } from "../git/repository";
import { PRIVATE_FOLDER } from "../notes/locations";

export const REF_PREFIX = "refs/checkpoints/";

const KINDS = ["saved", "trash", "safety"] as const;
/** These refs keep the blobs of agents' turns alive, and are no snapshots. */
export const TURNS_PREFIX = `${REF_PREFIX}turns/`;
export type RefKind = (typeof KINDS)[number];

/** What the commit's message says of a snapshot, so that one listing answers most questions. */
export type Label = {
  /** The linked worktree's name in git; null for the main checkout. */
  readonly worktree: string | null;
  /** When it was taken; for trash, when it was put there. */
  readonly at: number;
  /** Where its note lived. A safety snapshot has none. */
  readonly notePath: string | null;
  /** How many files and unsaved texts it holds; null when it holds only a note. */
  readonly edits: number | null;
  /** For a safety snapshot, what it preceded, such as "restore of auth-2"; for trash, a `TrashCause`. */
  readonly cause: string | null;
  /** For trash, the instant until which it was promised. */
  readonly until?: number;
  /** For trash, when its note's file was last changed, which dates a note that has no date. */
  readonly noteTime?: number;
  /** The permissions that its note had. */
  readonly noteMode?: number;
  /** The git filter that encrypted its copy of the note. */
  readonly noteFilter?: string;
};

export type SnapshotRef = Label & {
  readonly name: string;
  /** `damaged` is whatever else is found under the prefix. */
  readonly kind: RefKind | "damaged";
  /** The id that its note names. */
  readonly id: string;
  readonly commit: string;
  /** The commit whose tree has the manifest, the note and the blobs. */
  readonly contents: string;
  readonly base: string | null;
};

/** `commit` is empty where the ref's own file cannot be understood. */
type RefName = Pick<SnapshotRef, "name" | "commit">;

const UNREADABLE_REF = /^warning: ignoring broken ref (\S+)$/gm;
/** As many as fit on a command line. */
const NAMES_AT_ONCE = 200;
const REF_NAME = new RegExp(`^${REF_PREFIX}(${KINDS.join("|")})/([0-9a-z]+)(?:-[0-9a-f]+)?$`);
/** Git holds the lock of a ref for milliseconds. */
const ABANDONED_AFTER = 5000;

export function refName(kind: RefKind, id: string): string {
  return `${REF_PREFIX}${kind}/${id}`;
}

/** Every ref of ours in the repository, from all worktrees, newest first. One process. */
export function listSnapshotRefs(repo: Repository): Promise<SnapshotRef[]> {
  return readRefs(repo, [REF_PREFIX]);
}

/** The snapshot that a note names, also when it has gone to the trash, as when two notes shared it. */
export async function findSnapshotRef(repo: Repository, id: string | undefined): Promise<SnapshotRef | null> {
  if (id === undefined || !/^[0-9a-z]+$/.test(id)) return null;
  return pickSnapshotRef(await readRefs(repo, [refName("saved", id), `${refName("trash", id)}-*`]), id);
}

/** The same choice, from a listing. Null also where only the note was kept. */
function pickSnapshotRef(refs: readonly SnapshotRef[], id: string | undefined): SnapshotRef | null {
  const named = refs.filter((ref) => ref.id === id && ref.kind !== "safety" && ref.edits !== null);
  return named.find((ref) => ref.kind === "saved") ?? named[0] ?? null;
}

async function readRefs(repo: Repository, patterns: readonly string[]): Promise<SnapshotRef[]> {
  const records = await readRecords(repo, patterns).catch((error: unknown) => {
    // One object that a crash left empty fails the whole listing, and git 2.56 then aborts without saying why.
    if (error instanceof GitFailure) return readable(repo, patterns);
    throw error;
  });
  return records
    .filter((record) => record !== "" && !record.startsWith(TURNS_PREFIX))
    .map(parseRef)
    .sort((a, b) => b.at - a.at);
}

async function readRecords(repo: Repository, patterns: readonly string[]): Promise<string[]> {
  const format = "--format=%(refname)%00%(objectname)%00%(parent)%00%(contents:body)%00";
  // The variable has git pass over a ref to a missing object.
  const output = await repo.git.text(["for-each-ref", format, ...patterns], { env: { GIT_REF_PARANOIA: "0" } });
  return output.split("\0\n");
}

async function readable(repo: Repository, patterns: readonly string[]): Promise<string[]> {
  const refs = await listRefNames(repo, patterns);
  const objects = await lookUpObjects(
    repo,
    refs.map(({ commit }) => commit),
  );
  const names = refs.filter((_, index) => objects[index]).map(({ name }) => name);
  const records: string[] = [];
  while (names.length > 0) records.push(...(await readRecords(repo, names.splice(0, NAMES_AT_ONCE))));
  return records;
}

/** Reads no object, so it also gives the refs that point at nothing. */
export async function listRefNames(repo: Repository, patterns: readonly string[]): Promise<RefName[]> {
  const { stdout, stderr } = await repo.git.run(["for-each-ref", "--format=%(refname) %(objectname)", ...patterns]);
  const found = [...String(stdout).matchAll(/^(\S+) (\S+)$/gm), ...stderr.matchAll(UNREADABLE_REF)];
  return found.map(([, name = "", commit = ""]) => ({ name, commit })).filter(({ name }) => isAsked(patterns, name));
}

/** Git warns of every ref that it passes on its way. */
function isAsked(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => name.startsWith(pattern.replace(/\*$/, "")));
}

export function damagedRef({ name, commit }: RefName): SnapshotRef {
  return parseRef(`${name}\0${commit}`);
}

function parseRef(record: string): SnapshotRef {
  const [name = "", commit = "", parents = "", body = ""] = record.split("\0");
  const [, kindName, id = basename(name)] = REF_NAME.exec(name) ?? [];
  const kind = KINDS.find((known) => known === kindName);
  const [contents = "", base = null] = parents.split(" ").reverse();
  const label = parseLabel(body);
  const place = { name, id, commit, contents, base };
  if (kind && label && contents) return { ...label, ...place, kind };
  return { ...place, kind: "damaged", worktree: null, at: 0, notePath: null, edits: 0, cause: null };
}

function parseLabel(body: string): Label | null {
  const { worktree, at, notePath, edits, cause, until, noteTime, noteMode, noteFilter } = parseObject(body) ?? {};
  if (!isInstant(at)) return null;
  if (worktree !== null && (typeof worktree !== "string" || !isRepoPath(worktree))) return null;
  if (notePath !== null && (typeof notePath !== "string" || !isRepoPath(notePath))) return null;
  if (edits !== null && typeof edits !== "number") return null;
  const times = { ...(isInstant(until) && { until }), ...(isInstant(noteTime) && { noteTime }) };
  const copy = {
    ...(typeof noteMode === "number" && { noteMode: noteMode & 0o777 }),
    ...(typeof noteFilter === "string" && /^\S+$/.test(noteFilter) && { noteFilter }),
  };
  return { worktree, at, notePath, edits, cause: typeof cause === "string" ? cause : null, ...times, ...copy };
}

function isInstant(value: unknown): value is number {
  return typeof value === "number" && !Number.isNaN(new Date(value).getTime());
}

/** A name rather than a path, so that it holds when the repository or the worktree is moved. */
export function worktreeNameOf(repo: Repository): string | null {
  return repo.gitDir === repo.commonDir ? null : basename(repo.gitDir);
}

/** Where the worktree of that name is now; null when it is gone. Starts no process. */
export function worktreeRootOf(repo: Repository, worktree: string | null): string | null {
  if (worktree === worktreeNameOf(repo)) return repo.root;
  if (worktree === null) return repo.mainRoot === repo.root ? null : repo.mainRoot;
  const gitDir = join(repo.commonDir, "worktrees", worktree);
  const link = readTextOrNull(join(gitDir, "gitdir"))?.trim();
  return link && lstatOrNull(resolve(gitDir, link)) ? realPathOf(dirname(resolve(gitDir, link))) : null;
}

/** Where its note may be. A linked worktree may keep its notes in the main checkout's private folder. */
export function placesOfNote(repo: Repository, { worktree, notePath }: Pick<Label, "worktree" | "notePath">): string[] {
  if (notePath === null) return [];
  const roots = [worktreeRootOf(repo, worktree), notePath.startsWith(`${PRIVATE_FOLDER}/`) ? repo.mainRoot : null];
  return roots.flatMap((root) => (root === null ? [] : join(root, notePath)));
}

/** Deletes refs for good. One that is already gone is no failure. */
export async function dropRefs(repo: Repository, refs: readonly { name: string; commit?: string }[]): Promise<void> {
  // Git refuses to delete a ref whose file it cannot understand.
  for (const { name, commit } of refs) if (commit === "") rmSync(join(repo.commonDir, name), { force: true });
  const names = [...new Set(refs.map(({ name }) => name))];
  if (names.length === 0) return;
  const input = `start\n${names.map((name) => `delete ${name}\n`).join("")}commit\n`;
  await despiteRefLocks(repo, () => repo.git.run(["update-ref", "--no-deref", "--stdin"], { input }));
}

/** Waits out another writer of our refs, and clears the locks of one that was killed. */
export async function despiteRefLocks<T>(repo: Repository, write: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + 3 * ABANDONED_AFTER;
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const isLocked = error instanceof CheckpointError && error.code === "git-locked";
      if (!isLocked || performance.now() > deadline) throw error;
      clearAbandonedLocks(repo);
      await sleep(100 + Math.random() * 200);
    }
  }
}

function clearAbandonedLocks(repo: Repository): void {
  const abandonedAt = (lock: string): number | null => {
    const at = lstatOrNull(lock)?.mtimeMs;
    return at !== undefined && Date.now() - at > ABANDONED_AFTER ? at : null;
  };
  const ours = filesIn(join(repo.commonDir, REF_PREFIX))
    .flatMap(filesIn)
    .filter((file) => file.endsWith(".lock"))
    .flatMap((lock) => {
      const at = abandonedAt(lock);
      return at === null ? [] : [{ lock, at }];
    });
  // A deletion locks its refs and then packed-refs, so that lock is ours only if one of ours dates from the same moment.
  const packed = join(repo.commonDir, "packed-refs");
  const packedAt = abandonedAt(`${packed}.lock`);
  if (packedAt !== null && ours.some(({ at }) => Math.abs(packedAt - at) < ABANDONED_AFTER)) {
    rmSync(`${packed}.new`, { force: true });
    rmSync(`${packed}.lock`, { force: true });
  }
  for (const { lock } of ours) rmSync(lock, { force: true });
}
