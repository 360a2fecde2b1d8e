import { MEGABYTE } from "../base/files/sizes";
import type { UnsavedText } from "../editors/model";
import { decrypt } from "../git/encrypted";
import type { Repository } from "../git/repository";
import { NOTE_SIZE_LIMIT } from "../notes/model";
import { readBlobsWithin, requireBlobs } from "./blobs";
import { damagedSnapshot, type Manifest, parseManifest, type SavedText } from "./manifest";
import type { SnapshotRef } from "./refs";
import { MANIFEST_FILE, NOTE_FILE } from "./store";

export type Snapshot = { readonly ref: SnapshotRef; readonly manifest: Manifest };

const MANIFEST_SIZE_LIMIT = 256 * MEGABYTE;

export async function readSnapshot(repo: Repository, ref: SnapshotRef): Promise<Snapshot> {
  if (ref.kind === "damaged") throw damagedSnapshot(`${ref.name} does not point at a snapshot`);
  const [bytes] = await readBlobsWithin(repo, [`${ref.contents}:${MANIFEST_FILE}`], MANIFEST_SIZE_LIMIT);
  if (!bytes) throw damagedSnapshot("it has no manifest");
  const manifest = parseManifest(bytes.toString());
  if (manifest.base !== ref.base) throw damagedSnapshot("its manifest names another base commit");
  return { ref, manifest };
}

/** Each ref's copy of its note; null where it has none, one above `limit`, or one that cannot be decrypted now. */
export async function readNoteCopies(
  repo: Repository,
  refs: readonly SnapshotRef[],
  limit = NOTE_SIZE_LIMIT,
): Promise<(Buffer | null)[]> {
  const names = refs.map(({ commit, contents }) => `${contents || commit}:${NOTE_FILE}`);
  const copies = await readBlobsWithin(repo, names, limit);
  for (const [index, ref] of refs.entries()) {
    const stored = copies[index];
    if (stored && ref.noteFilter !== undefined)
      copies[index] = await decrypt(repo, ref.noteFilter, ref.notePath ?? "", stored);
  }
  return copies;
}

export async function readUnsaved(repo: Repository, texts: readonly SavedText[]): Promise<UnsavedText[]> {
  const blobs = await requireBlobs(
    repo,
    texts.map(({ id }) => id),
  );
  return texts.map(({ path, name, language }, index) => ({ path, name, language, text: String(blobs[index]) }));
}
