import { CheckpointError } from "../base/errors";
import { foldersAbove, isRepoPath } from "../base/files/paths";
import { isRecord, parseObject } from "../base/text/json";
import type { UnsavedText } from "../editors/model";
import type { HeadPlace } from "../git/branches";
import { isObjectId } from "../git/objects";
import type { Upstream } from "../git/remotes";
import type { TreeEntry } from "../git/status";
import { LEFT_OUT_REASONS, type LeftOut } from "./leave-out";

export const MANIFEST_VERSION = 1;

/** What the index holds for a path. Null is nothing; `intended` is `git add -N`; a list is a conflict's stages 1 to 3. */
export type Staged = TreeEntry | null | "intended" | readonly (TreeEntry | null)[];

/** A file as it was on disk. It has `permissions`, such as 0o600, only if not everybody could read it. */
export type WorkEntry = TreeEntry & { readonly permissions?: number };

/** A path that differed from the base. A part that is absent was not recorded, as in a safety snapshot. */
export type SavedFile = {
  readonly path: string;
  /** The bytes on disk, with no conversion; null where there was no file. */
  readonly work?: WorkEntry | null;
  readonly staged?: Staged;
  /** In a safety snapshot, the blob that the operation put on disk; null where it left no file. */
  readonly left?: string | null;
  /** In a safety snapshot: the path was outside the sparse checkout. */
  readonly sparse?: true;
};

/** The checkpoint, by its snapshot's id, that an operation marks as paused or as no longer so. */
export type PauseChange = { readonly snapshot: string; readonly paused: boolean };

/** A switch that belongs to an operation. `tip` is the branch that it made, moved or removed; null where there was none. */
export type HeadSwitch = {
  readonly from: HeadPlace;
  readonly to: HeadPlace;
  readonly tip: { readonly branch: string; readonly from: string | null; readonly to: string | null } | null;
  /** What that branch tracks when it is made. */
  readonly upstream?: Upstream;
  /** Whether it comes before the files are written. An undo takes the two in the other order. */
  readonly isFirst: boolean;
};

export type SavedText = Omit<UnsavedText, "text"> & { readonly id: string };

/** What a snapshot holds. Every path that it does not name was as in the base commit. */
export type Manifest = {
  readonly version: typeof MANIFEST_VERSION;
  /** Null before the first commit. */
  readonly base: string | null;
  readonly branch: string | null;
  readonly files: readonly SavedFile[];
  readonly unsaved: readonly SavedText[];
  readonly leftOut: readonly LeftOut[];
  /** The text of `.git/info/exclude`, which is part of the ignore rules of that time. */
  readonly exclude: string;
  /** Absent in older snapshots, which left out every file with a note's name, such as `docs/checkpoint.md`. */
  readonly holdsPages?: true;
  /** In a safety snapshot, so that an undo takes the mark back with the files. */
  readonly pause?: PauseChange;
  /** In a safety snapshot, so that an undo takes HEAD back too. */
  readonly move?: HeadSwitch;
  /** In a safety snapshot, the unsaved text that the operation put into editors. Only its ids are kept. */
  readonly written?: readonly SavedText[];
};

export function isConflict(staged: Staged | undefined): staged is readonly (TreeEntry | null)[] {
  return Array.isArray(staged);
}

export function stagedEntries(staged: Staged | undefined): TreeEntry[] {
  return (isConflict(staged) ? staged : [staged]).flatMap((entry) => (entry && entry !== "intended" ? [entry] : []));
}

/** The blobs that a snapshot must keep alive. */
export function blobsOf({ files, unsaved }: Manifest): string[] {
  const entries = files.flatMap(({ work, staged }) => [...(work ? [work] : []), ...stagedEntries(staged)]);
  return [...new Set([...entries, ...unsaved].map(({ id }) => id))];
}

export function damagedSnapshot(why: string): CheckpointError {
  return new CheckpointError(
    "snapshot-damaged",
    `The snapshot is damaged: ${why}.`,
    "No file was changed. The note itself can still be read and resumed.",
  );
}

/** Anyone can write a ref, so nothing in a manifest is believed until it has been checked here. */
export function parseManifest(text: string): Manifest {
  const given = parseObject(text);
  if (!given) throw damagedSnapshot("its manifest is not a JSON object");
  if (typeof given.version === "number" && given.version > MANIFEST_VERSION) {
    throw new CheckpointError(
      "snapshot-too-new",
      `The snapshot has format ${given.version}, and this version reads format ${MANIFEST_VERSION}.`,
      "Update Checkpoint.",
    );
  }
  const checks: Record<keyof Manifest, (value: unknown) => boolean> = {
    version: (value) => value === MANIFEST_VERSION,
    base: (value) => value === null || isId(value),
    branch: (value) => value === null || isText(value),
    files: listOf(isSavedFile),
    unsaved: listOf(isSavedText),
    leftOut: listOf(isLeftOut),
    exclude: isText,
    holdsPages: (value) => value === undefined || value === true,
    written: (value) => value === undefined || listOf(isSavedText)(value),
    move: (value) => value === undefined || isHeadSwitch(value),
    pause: (value) =>
      value === undefined || (isRecord(value) && isText(value.snapshot) && typeof value.paused === "boolean"),
  };
  const bad = Object.entries(checks).find(([field, check]) => !check(given[field]));
  if (bad) throw damagedSnapshot(`"${bad[0]}" in its manifest is not valid`);
  const manifest = given as Manifest;
  checkPaths(manifest);
  return manifest;
}

function checkPaths({ files, unsaved, written = [] }: Manifest): void {
  const paths = files.map(({ path }) => path);
  const unsafe = [...paths, ...[...unsaved, ...written].map(({ path }) => path)].find(
    (path) => path !== null && !isRepoPath(path),
  );
  if (unsafe !== undefined) throw damagedSnapshot(`it names ${JSON.stringify(unsafe)}, outside the working tree`);
  if (new Set(paths).size < paths.length) throw damagedSnapshot("it names a file twice");
  const present = new Set(files.filter(({ work }) => work).map(({ path }) => path));
  const buried = [...present].find((path) => foldersAbove(path).some((folder) => present.has(folder)));
  if (buried) throw damagedSnapshot(`it puts ${JSON.stringify(buried)} inside a file or a link`);
}

function isSavedFile({ path, work, staged, left, sparse }: Record<string, unknown>): boolean {
  const isStages = Array.isArray(staged) && staged.length === 3 && staged.every(isEntryOrNull);
  return (
    isText(path) &&
    (left === undefined || left === null || isId(left)) &&
    (sparse === undefined || sparse === true) &&
    (work === undefined || (isEntryOrNull(work) && isPermissions(Object(work).permissions))) &&
    (staged === undefined || staged === "intended" || isStages || isEntryOrNull(staged))
  );
}

function isHeadSwitch(value: unknown): boolean {
  const { from, to, tip, upstream, isFirst } = Object(value);
  const isCommit = (id: unknown): boolean => id === null || isId(id);
  const isPlace = (place: unknown): boolean =>
    isRecord(place) &&
    isCommit(place.commit) &&
    (isText(place.branch) || (place.branch === null && place.commit !== null));
  const isTip = tip === null || (isRecord(tip) && isText(tip.branch) && isCommit(tip.from) && isCommit(tip.to));
  const isUpstream = upstream === undefined || (isRecord(upstream) && isText(upstream.remote) && isId(upstream.commit));
  return isPlace(from) && isPlace(to) && isTip && isUpstream && typeof isFirst === "boolean";
}

function isSavedText({ path, name, language, id }: Record<string, unknown>): boolean {
  return (path === null || isText(path)) && isText(name) && isText(language) && isId(id);
}

function isLeftOut({ path, reason }: Record<string, unknown>): boolean {
  return isText(path) && LEFT_OUT_REASONS.some((known) => known === reason);
}

function isEntryOrNull(value: unknown): boolean {
  if (value === null) return true;
  return isRecord(value) && isText(value.mode) && /^(?:100644|100755|120000)$/.test(value.mode) && isId(value.id);
}

function isPermissions(value: unknown): boolean {
  return value === undefined || (typeof value === "number" && value === (value & 0o777));
}

function listOf(check: (item: Record<string, unknown>) => boolean): (value: unknown) => boolean {
  return (value) => Array.isArray(value) && value.every((item) => isRecord(item) && check(item));
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isId(value: unknown): boolean {
  return isText(value) && isObjectId(value);
}
