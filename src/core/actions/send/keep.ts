import { join } from "node:path";
import { writeFailure } from "../../base/errors";
import { lstatOrNull } from "../../base/files/read";
import { createFile } from "../../base/files/write";
import { checkpointOf, isReadable } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { readPeople, withPeople } from "../../checkpoints/owner";
import { keepOwnNotesPrivate } from "../../checkpoints/privacy";
import { makeRoomForNote } from "../../checkpoints/put-back";
import { deleteCheckpoints } from "../../checkpoints/trash";
import { NOTE_SIZE_LIMIT } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import type { Manifest } from "../../snapshots/manifest";
import { storedFormOf } from "../../snapshots/note-copy";
import { refName, type SnapshotRef, worktreeNameOf } from "../../snapshots/refs";
import { readEntries } from "../../snapshots/saved-tree";
import { SnapshotWriter } from "../../snapshots/store";
import type { Holding } from "./holding";
import { admit, badParcel, type Parcel } from "./inspect";
import { withOwnLineEnds } from "./line-ends";
import { digestOf, folderOf, keyOf } from "./parcel";
import { noteToKeep } from "./travelling-note";

/** What this clone has, as of now. */
export type AlreadyHere = { readonly all: readonly Checkpoint[]; readonly refs: readonly SnapshotRef[] };

/** The parcel's note, read without writing anything. */
export function peek(project: Project, { note, name, sentAt }: Parcel): Checkpoint {
  const path = `${project.settings.folder}/${fileNameFor(name)}`;
  const file = { path, absolutePath: join(project.root, path), inMainCheckout: false, automatic: false };
  return checkpointOf({ ...file, size: note.length, modifiedAt: sentAt }, note);
}

/** It was received before, or it was sent from here. One that was deleted since waits in the Trash. */
export function isHere(project: Project, parcel: Parcel, { all, refs }: AlreadyHere): boolean {
  if (refs.some(({ id }) => id === parcel.id || id === parcel.origin)) return true;
  const isUpdated = ({ note: { state } }: Checkpoint): boolean =>
    state?.received?.id === parcel.id && state.snapshot !== parcel.id;
  const isItsSource = (each: Checkpoint): boolean =>
    parcel.origin === null &&
    !each.note.state?.received &&
    keyOf(each) === parcel.key &&
    wordsOf(each) === wordsOf(peek(project, parcel));
  return all.some((each) => isUpdated(each) || isItsSource(each));
}

/** Adds the parcel as a checkpoint, and gives its note's path. Cut short, it is finished by the next try. */
export async function keep(project: Project, holding: Holding, parcel: Parcel, { all }: AlreadyHere): Promise<string> {
  const repo = requireRepository(project);
  const { id, key, sender, upstream } = parcel;
  const arrived = peek(project, parcel);
  if (!isReadable(arrived)) throw badParcel("its note is not text");
  const earlier = all.find(
    (each) => keyOf(each) === key && each.note.state?.snapshot !== id && isSameSender(each, parcel),
  );
  const isReplaced = earlier !== undefined && isAsReceived(earlier);
  const edits = parcel.manifest.files.length + parcel.manifest.unsaved.length;
  const note = noteToKeep(parcel.note, {
    snapshot: id,
    owner: sender,
    // Like paused work, it waits outside the tree until it is resumed.
    paused: edits > 0 || undefined,
    continues: isReplaced ? earlier.note.state?.continues : earlier?.id,
    received: { sender, key, id, words: wordsOf(arrived), upstream },
  });
  if (note.length > NOTE_SIZE_LIMIT) throw badParcel("its note is too large");

  const writer = new SnapshotWriter(repo);
  const manifest = await asOwnManifest(holding, writer, parcel);
  await admit(holding, repo, parcel);
  const unfinished = all.find((each) => each.note.state?.snapshot === id);
  if (isReplaced) await deleteCheckpoints(project, [earlier], "replaced");
  const path = unfinished?.path ?? (await writeNote(project, arrived.path, note, all));
  const place = { worktree: worktreeNameOf(repo), notePath: path };
  const copy = await storedFormOf(repo, { ...place, bytes: note });
  const label = { ...place, at: arrived.instant, edits, cause: null, ...copy?.label };
  await writer.commit([{ ref: refName("saved", id), label, note: copy?.bytes ?? null, holds: manifest }]);
  return path;
}

async function asOwnManifest(holding: Holding, writer: SnapshotWriter, { manifest, crlf }: Parcel): Promise<Manifest> {
  const { version, base, branch, leftOut, holdsPages } = manifest;
  const files = await withOwnLineEnds(holding, writer, manifest, crlf);
  const committed = await readEntries(
    holding.repo,
    base,
    files.map(({ path }) => path),
  );
  return {
    version,
    base,
    branch,
    leftOut,
    holdsPages,
    exclude: "",
    unsaved: manifest.unsaved,
    files: files.map(({ path, work, staged = committed.get(path) }) => ({ path, work, staged })),
  };
}

async function writeNote(project: Project, wanted: string, note: Buffer, all: readonly Checkpoint[]): Promise<string> {
  const people = await readPeople(project, all);
  for (let attempt = 1; ; attempt++) {
    const path = attempt === 1 ? wanted : wanted.replace(/\.md$/, `-${attempt}.md`);
    try {
      const absolute = await makeRoomForNote(project, path);
      if (lstatOrNull(absolute)) continue;
      await keepOwnNotesPrivate(project, path, { existing: withPeople(all, people), people });
      if (await createFile(absolute, note)) return path;
    } catch (error) {
      throw writeFailure(error, path);
    }
  }
}

/** Never the sender's own name: a commit may bring that file, and `current.md` means something else here. */
function fileNameFor(name: string): string {
  const stem = Array.from(name.replace(/\.\w+$/, "").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-"))
    .slice(0, 60)
    .join("");
  return `received-${stem}.md`;
}

/** A note that was saved here has no sender: it is the one from which this parcel's checkpoint once set out. */
function isSameSender({ note }: Checkpoint, { sender }: Parcel): boolean {
  const received = note.state?.received;
  return !received || folderOf(received.sender) === folderOf(sender);
}

function isAsReceived(checkpoint: Checkpoint): boolean {
  const { received, snapshot } = checkpoint.note.state ?? {};
  return received !== undefined && received.id === snapshot && received.words === wordsOf(checkpoint);
}

function wordsOf({ note }: Checkpoint): string {
  return digestOf(note.body.trimEnd());
}
