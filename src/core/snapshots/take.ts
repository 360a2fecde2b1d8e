import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { CheckpointError, errnoOf, type Problem } from "../base/errors";
import { readTextOrNull } from "../base/files/read";
import type { UnsavedText } from "../editors/model";
import { matchIgnoreRules } from "../git/ignored";
import { listFlagged } from "../git/index-entries";
import type { Repository } from "../git/repository";
import type { Status } from "../git/status";
import { type Project, requireRepository } from "../project/project";
import { type DiskEntry, type DiskFile, lookAtPaths } from "./disk";
import {
  type Candidate,
  ciphersOf,
  decideLeftOut,
  describeLeftOut,
  type LeftOut,
  markEncrypted,
  withCiphers,
} from "./leave-out";
import { MANIFEST_VERSION, type Manifest, type SavedFile, type WorkEntry } from "./manifest";
import { storedFormOf } from "./note-copy";
import { isOwnFile } from "./own-files";
import { findSnapshotRef, refName, worktreeNameOf } from "./refs";
import { relabel } from "./relabel";
import { stagedByStatus } from "./staged";
import { SnapshotWriter } from "./store";
import { storeUnsaved, unsavedCandidates } from "./unsaved";
import { WorkingTree } from "./working-tree";

export type NoteCopy = { readonly path: string; readonly bytes: Buffer };

export type SnapshotRequest = {
  readonly id: string;
  readonly status: Status;
  readonly unsaved: readonly UnsavedText[];
  readonly note: NoteCopy;
  readonly signal?: AbortSignal;
};

type FileCandidate = Candidate & { readonly source: DiskEntry };

const ATTEMPTS = 3;
const UNTRACKED_IN_HOME: Problem = {
  code: "left-out-home",
  message:
    "Left out of the snapshot: untracked files, since this repository is your home folder. " +
    "To hold them, run git config status.showUntrackedFiles all.",
};

export function newSnapshotId(): string {
  return randomBytes(6).toString("hex");
}

/** Stores what `status` reports. Usually three processes, of which only the one for hidden edits loads the index. */
export async function takeSnapshot(project: Project, request: SnapshotRequest): Promise<{ notices: Problem[] }> {
  for (let attempt = 1; ; attempt++) {
    try {
      const leftOut = await store(project, request);
      const notices = describeLeftOut(project.settings, leftOut, "Left out of the snapshot");
      return { notices: request.status.trackedOnly ? [...notices, UNTRACKED_IN_HOME] : notices };
    } catch (error) {
      // A build or an editor may delete a file between our look at it and the read.
      const mayPass = errnoOf(error) === "ENOENT" || (error instanceof CheckpointError && error.code === "git-failed");
      if (!mayPass || attempt === ATTEMPTS) throw error;
    }
  }
}

/** Gives what it left out. */
async function store(project: Project, request: SnapshotRequest): Promise<readonly LeftOut[]> {
  const { id, status, unsaved, note, signal } = request;
  const repo = requireRepository(project);
  const onDisk = [...(await listedCandidates(project, status)), ...hiddenCandidates(project, status)];
  const inEditors = await unsavedCandidates(project, status, unsaved);
  const ciphers = await ciphersOf(repo, [...onDisk, ...inEditors, note]);
  const files = [...withCiphers(onDisk, ciphers), ...unseenCandidates(status)];
  const texts = withCiphers(inEditors, ciphers);
  const reasons = decideLeftOut<Candidate>(project.settings, [...files, ...texts]);
  const isKept = (candidate: Candidate): boolean => !reasons.has(candidate);
  const kept = files.filter(isKept);
  const staged = await stagedByStatus(repo, status);
  const writer = new SnapshotWriter(repo, signal);
  const ids = await writer.addFiles(kept.flatMap(({ source }) => (source.kind === "file" ? [source] : [])));
  const manifest: Manifest = {
    version: MANIFEST_VERSION,
    base: status.head,
    branch: status.branch,
    files: files.flatMap((file): SavedFile[] => {
      const { path, source } = file;
      const work = source.kind === "file" ? entryOf(source, ids.get(source) ?? "") : null;
      if (isKept(file)) return [{ path, work, staged: staged.get(path) }];
      return file.ignored ? [{ path, staged: null }] : [];
    }),
    unsaved: storeUnsaved(writer, texts.filter(isKept)),
    leftOut: [
      ...[...reasons].map(([{ path }, reason]): LeftOut => ({ path, reason })),
      ...(await unheldHiddenEdits(project, status, files)).map((path): LeftOut => ({ path, reason: "hidden" })),
      ...(status.postponed ?? []).map((path): LeftOut => ({ path, reason: "no-time" })),
    ],
    // A restore spares what was ignored at the save.
    exclude: status.trackedOnly ? "*\n" : readExclude(repo),
    holdsPages: true,
  };
  const edits = manifest.files.length + manifest.unsaved.length;
  const at = project.now().getTime();
  const place = { worktree: worktreeNameOf(repo), notePath: note.path };
  const copy = await storedFormOf(repo, { ...place, bytes: note.bytes }, ciphers);
  const label = { ...place, at, edits, cause: null, ...copy?.label };
  await writer.commit([{ ref: refName("saved", id), label, note: copy?.bytes ?? null, holds: manifest }]);
  return copy ? manifest.leftOut : [...manifest.leftOut, { path: note.path, reason: "encrypted" }];
}

export function entryOf({ mode, permissions }: DiskFile, id: string): WorkEntry {
  return { mode, id, permissions };
}

/** Every changed path that is work, and every place where git could not see whether there is any. */
export async function fileCandidates(project: Project, status: Status): Promise<FileCandidate[]> {
  const listed = await markEncrypted(requireRepository(project), await listedCandidates(project, status));
  return [...listed, ...unseenCandidates(status)];
}

async function listedCandidates(project: Project, status: Status): Promise<FileCandidate[]> {
  const entries = status.entries.filter(({ path }) => !isOwnFile(project, path));
  const look = lookAtPaths(
    project.root,
    entries.map(({ path }) => path),
  );
  // After `git rm --cached` status lists a file even if it is ignored. Only its removal from the index is work.
  const removed = entries.filter(({ code, path }) => code === "D " && look(path).kind === "file");
  const ignored = await matchIgnoreRules(
    requireRepository(project).git,
    removed.map(({ path }) => path),
  );
  return entries.map(({ path, isRepository, code }) => {
    const source: DiskEntry = isRepository ? { kind: "repository" } : look(path);
    return { path, source, tracked: code !== "??", ignored: ignored.has(path) };
  });
}

function unseenCandidates({ unreadable = [] }: Status): FileCandidate[] {
  return unreadable.map((path) => ({ path, source: { kind: "unreadable" }, tracked: false }));
}

/**
 * Edits under assume-unchanged or skip-worktree that the save has already met. Their staged version is not recorded,
 * so a pause does not clear them.
 */
function hiddenCandidates(project: Project, status: Status): FileCandidate[] {
  const paths = WorkingTree.of(project, status).hiddenEdits();
  const look = lookAtPaths(project.root, paths);
  return paths.map((path) => ({ path, source: look(path), tracked: true }));
}

/** The rest of those edits are only named, since people often hide a file from git for the passwords they put in it. */
async function unheldHiddenEdits(project: Project, status: Status, met: readonly Candidate[]): Promise<string[]> {
  const flagged = await listFlagged(requireRepository(project));
  if (flagged.length === 0) return [];
  const known = new Set(met.map(({ path }) => path));
  // A tree of its own, or the save would count these as met.
  const tree = WorkingTree.of(project, { ...status });
  await tree.read(flagged.filter((path) => !known.has(path)));
  return tree.hiddenEdits();
}

function readExclude(repo: Repository): string {
  return (readTextOrNull(join(repo.commonDir, "info", "exclude")) ?? "").replace(/^#.*\n?/gm, "");
}

/** Keeps the snapshot's copy in step with a note that was renamed, pinned or moved. */
export async function replaceNoteCopy(project: Project, id: string, note: NoteCopy): Promise<void> {
  const ref = project.repo && (await findSnapshotRef(project.repo, id));
  if (!project.repo || ref?.kind !== "saved") return;
  await relabel(project.repo, [{ from: ref, ref: ref.name, label: { ...ref, notePath: note.path }, note: note.bytes }]);
}
