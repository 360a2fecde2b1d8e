import { blobId, lookUpObjects } from "../git/objects";
import { isPartialClone, type Repository } from "../git/repository";
import { damagedSnapshot } from "./manifest";

/** Reads blobs whole with one process, so the caller bounds their total size. Null where the name gives no blob. */
async function readBlobs(repo: Repository, names: readonly string[]): Promise<(Buffer | null)[]> {
  if (names.length === 0) return [];
  const { stdout } = await repo.git.run(["cat-file", "--batch", "--buffer"], { input: `${names.join("\n")}\n` });
  let position = 0;
  return names.map(() => {
    const end = stdout.indexOf("\n", position);
    const [, id, type, size] = /^(\S+) (\w+) (\d+)$/.exec(stdout.toString("latin1", position, end)) ?? [];
    position = end + 1;
    if (size === undefined) return null;
    const bytes = stdout.subarray(position, position + Number(size));
    position += bytes.length + 1;
    // Git does not check an object against its id when it reads one.
    return type === "blob" && blobId(repo, bytes) === id ? bytes : null;
  });
}

/** Blobs by name, such as `<commit>:<path>`. Null where there is none, or one above `limit` bytes. */
export async function readBlobsWithin(
  repo: Repository,
  names: readonly string[],
  limit: number,
): Promise<(Buffer | null)[]> {
  const found = await lookUpObjects(repo, names);
  const ids = found.flatMap((object) => (object && object.size <= limit ? [object.id] : []));
  const blobs = await readBlobs(repo, ids);
  const byId = new Map(ids.map((id, index) => [id, blobs[index]]));
  return found.map((object) => (object && byId.get(object.id)) ?? null);
}

/** Blobs that a manifest names, all of which must be there. */
export async function requireBlobs(repo: Repository, ids: readonly string[]): Promise<Buffer[]> {
  return (await readBlobs(repo, ids)).map((bytes, index) => {
    if (!bytes) throw missingBlob(ids[index] ?? "");
    return bytes;
  });
}

/** Those that git would have to fetch. Any other way of asking fails at the first of them. */
export async function findUnfetched(repo: Repository, ids: readonly string[]): Promise<Set<string>> {
  if (ids.length === 0 || !isPartialClone(repo)) return new Set();
  const output = await repo.git.text(["rev-list", "--objects", "--missing=allow-any", "--ignore-missing", "--stdin"], {
    input: `${ids.join("\n")}\n`,
  });
  const here = new Set(output.split(/\s+/));
  return new Set(ids.filter((id) => !here.has(id)));
}

/** Checks that staged versions exist, without reading them. A partial clone's index may name what is not fetched yet. */
export async function requireStaged(repo: Repository, blobs: readonly { readonly id: string }[]): Promise<void> {
  if (isPartialClone(repo)) return;
  const objects = await lookUpObjects(
    repo,
    blobs.map(({ id }) => id),
  );
  const missing = blobs.find((_, index) => objects[index]?.type !== "blob");
  if (missing) throw missingBlob(missing.id);
}

export function missingBlob(id: string): Error {
  return damagedSnapshot(`object ${id} is missing or corrupt`);
}
