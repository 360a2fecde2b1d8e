import { statSync } from "node:fs";
import { CheckpointError } from "../base/errors";
import { encrypt, findCiphers } from "../git/encrypted";
import type { Repository } from "../git/repository";
import { type Label, placesOfNote } from "./refs";

/** A note as it may be stored, with what its label must say for it to come back as it was. */
export type StoredNote = { readonly bytes: Buffer; readonly label: Pick<Label, "noteMode" | "noteFilter"> };

export type NoteToStore = Pick<Label, "worktree" | "notePath"> & { readonly bytes: Buffer };

/**
 * Every copy of a note is made here, so that none is easier to read than the note. One that git encrypts is stored as git
 * would commit it. Null where its filter does not work, as in a locked repository.
 */
export async function storedFormOf(
  repo: Repository,
  note: NoteToStore,
  ciphers?: ReadonlyMap<string, string>,
): Promise<StoredNote | null> {
  const path = note.notePath ?? "";
  const noteFilter = (ciphers ?? (await findCiphers(repo, [path]))).get(path);
  const bytes = noteFilter === undefined ? note.bytes : await encrypt(repo, noteFilter, path, note.bytes);
  return bytes && { bytes, label: { noteMode: modeOfNote(repo, note), noteFilter } };
}

export function modeOfNote(repo: Repository, label: Pick<Label, "worktree" | "notePath">): number | undefined {
  const [stats] = placesOfNote(repo, label).flatMap((file) => statSync(file, { throwIfNoEntry: false }) ?? []);
  return stats && stats.mode & 0o777;
}

export function filterFails(path: string | null, outcome: string): CheckpointError {
  return new CheckpointError(
    "not-encrypted",
    `${outcome}: git encrypts ${path}, and its filter does not work here.`,
    "Unlock the repository, as with git-crypt unlock, and try again.",
  );
}
