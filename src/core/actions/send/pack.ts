import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { showPath } from "../../base/text/words";
import { isReadable } from "../../checkpoints/catalog";
import { snapshotRefOf } from "../../checkpoints/snapshot-of";
import type { JudgedCheckpoint } from "../../freshness/model";
import { findEncrypted } from "../../git/encrypted";
import type { Person } from "../../notes/model";
import type { Project } from "../../project/project";
import { sameEntry } from "../../snapshots/content";
import { isSecretLikePath, type LeftOut } from "../../snapshots/leave-out";
import { MANIFEST_VERSION, type Manifest, type SavedFile } from "../../snapshots/manifest";
import { readSnapshot } from "../../snapshots/open";
import { readEntries } from "../../snapshots/saved-tree";
import { SnapshotWriter } from "../../snapshots/store";
import { isPlain } from "../restore/present";
import type { Holding } from "./holding";
import { findCrlfFiles } from "./line-ends";
import { type Envelope, folderOf, keyOf, PARCEL_VERSION } from "./parcel";
import { noteToSend } from "./travelling-note";

export type Packed = {
  readonly ref: string;
  readonly manifest: Manifest;
  readonly note: Buffer;
  readonly hasSnapshot: boolean;
};

/** Builds the parcel in the holding area, under its ref there. */
export async function pack(
  project: Project,
  holding: Holding,
  checkpoint: JudgedCheckpoint,
  sender: Person,
): Promise<Packed> {
  if (!isReadable(checkpoint)) {
    throw new CheckpointError("unreadable", `${checkpoint.path} cannot be read as a note.`, "Open it as text.");
  }
  if ((await findEncrypted(holding.repo, [checkpoint.path])).size > 0) {
    throw new CheckpointError(
      "not-encrypted",
      `Nothing was sent. Git encrypts ${showPath(checkpoint.path)}, and a sent note travels in plain text.`,
      "To hand it over encrypted, share the note, commit it with the work, and push.",
    );
  }
  const stored = await snapshotRefOf(project, checkpoint);
  const manifest = await whatMayLeave(
    holding,
    stored ? (await readSnapshot(holding.repo, stored)).manifest : noteAlone(checkpoint),
  );
  const note = noteToSend(holding.repo, await readFile(checkpoint.absolutePath));
  const parcel: Envelope = {
    version: PARCEL_VERSION,
    sender,
    key: keyOf(checkpoint),
    name: posix.basename(checkpoint.path),
    origin: stored?.id ?? null,
    crlf: await findCrlfFiles(holding, manifest),
  };
  const ref = folderOf(sender) + parcel.key;
  const label = { worktree: null, at: project.now().getTime(), notePath: null, edits: null, cause: null, parcel };
  await new SnapshotWriter(holding.apart).commit([{ ref, label, note, holds: manifest }]);
  return { ref, manifest, note, hasSnapshot: stored !== null };
}

function noteAlone({ basis, branch }: JudgedCheckpoint): Manifest {
  const base = basis.baseKnown ? basis.baseCommit : null;
  return { version: MANIFEST_VERSION, base, branch, files: [], unsaved: [], leftOut: [], exclude: "" };
}

/** An older snapshot may hold what today's would leave out, so the question is asked again. */
async function whatMayLeave({ repo }: Holding, saved: Manifest): Promise<Manifest> {
  const { version, base, branch, holdsPages } = saved;
  const held = [...saved.files.filter(({ work, staged }) => work || staged), ...saved.unsaved];
  const paths = [...new Set(held.flatMap(({ path }) => path ?? []))];
  const [encrypted, committed] = await Promise.all([findEncrypted(repo, paths), readEntries(repo, base, paths)]);
  const kept = paths.flatMap((path): LeftOut[] =>
    encrypted.has(path) ? [{ path, reason: "encrypted" }] : isSecretLikePath(path) ? [{ path, reason: "secret" }] : [],
  );
  const stays = new Set<string | null>(kept.map(({ path }) => path));
  // A staged version that is the commit's own need not travel.
  const slim = ({ path, work, staged }: SavedFile): SavedFile =>
    staged && isPlain(staged) && sameEntry(staged, committed.get(path)) ? { path, work } : { path, work, staged };
  return {
    version,
    base,
    branch,
    files: saved.files.filter(({ path }) => !stays.has(path)).map(slim),
    unsaved: saved.unsaved.filter(({ path }) => !stays.has(path)),
    leftOut: [...saved.leftOut, ...kept],
    exclude: "",
    holdsPages,
  };
}
