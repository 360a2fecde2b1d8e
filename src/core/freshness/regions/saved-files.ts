import type { Repository } from "../../git/repository";
import { readBlobsWithin } from "../../snapshots/blobs";
import { parseManifest } from "../../snapshots/manifest";
import { listSnapshotRefs } from "../../snapshots/refs";
import { MANIFEST_FILE } from "../../snapshots/store";

/** Files as snapshots hold them, with the same few processes for any number. Null for one that is not there. */
export async function readSavedFiles(
  repo: Repository,
  wanted: readonly { readonly snapshot: string; readonly path: string }[],
  limit: number,
): Promise<(Buffer | null)[]> {
  const ids = new Set(wanted.map(({ snapshot }) => snapshot));
  const refs = (await listSnapshotRefs(repo)).filter(
    ({ id, kind, edits }) => ids.has(id) && kind !== "safety" && edits,
  );
  const names = refs.map(({ contents }) => `${contents}:${MANIFEST_FILE}`);
  const manifests = await readBlobsWithin(repo, names, limit);
  const blobs = new Map(refs.map(({ id }, index) => [id, blobsByPath(manifests[index])]));
  const found = wanted.map(({ snapshot, path }) => blobs.get(snapshot)?.get(path) ?? "");
  return readBlobsWithin(repo, found, limit);
}

function blobsByPath(manifest: Buffer | null | undefined): Map<string, string | undefined> {
  try {
    return new Map(parseManifest(String(manifest)).files.map(({ path, work }) => [path, work?.id]));
  } catch {
    // Restore says what is wrong with a damaged snapshot. Here its files are merely judged whole.
    return new Map();
  }
}
