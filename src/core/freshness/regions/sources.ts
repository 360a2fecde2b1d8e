import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { findFileInside } from "../../base/files/paths";
import { MEGABYTE } from "../../base/files/sizes";
import { blobId, isObjectId, lookUpObjects } from "../../git/objects";
import type { Repository } from "../../git/repository";
import { findUnfetched, requireBlobs } from "../../snapshots/blobs";
import { Source } from "../code/source";
import { readSavedFiles } from "./saved-files";

/** A larger file is judged whole. */
const LARGEST_SOURCE = 2 * MEGABYTE;
/** So are the oldest checkpoints' files, once one judging has read this much. */
const MOST_BYTES = 64 * MEGABYTE;
const MOST_BYTES_KEPT = 8 * MEGABYTE;

// An editor judges again at every file save, and a blob never changes.
const lastUsed = new WeakMap<Repository, Map<string, Source>>();

/** The texts that one judging needs, each read and split once. */
export class Sources {
  private readonly blobs = new Map<string, Buffer | null>();
  private readonly texts = new Map<string, Source | null>();
  private readonly kept: Map<string, Source>;
  private budget = MOST_BYTES;

  constructor(private readonly repo: Repository) {
    this.kept = lastUsed.get(repo) ?? new Map();
    lastUsed.set(repo, this.kept);
  }

  /** Makes `stored` answer for these, with the same few processes however many there are. It never fetches. */
  async read(wanted: Iterable<readonly [path: string, id: string | null | undefined]>): Promise<void> {
    const ids = new Set<string>();
    for (const [path, id] of wanted) {
      if (!id || !isObjectId(id) || this.blobs.has(id)) continue;
      const known = this.kept.get(keyOf(path, id));
      if (known) this.texts.set(keyOf(path, id), known);
      else ids.add(id);
    }
    for (const id of ids) this.blobs.set(id, null);
    const unfetched = await findUnfetched(this.repo, [...ids]);
    const found = await lookUpObjects(
      this.repo,
      [...ids].filter((id) => !unfetched.has(id)),
    );
    const fitting = found.flatMap((blob) => (blob?.type === "blob" && this.affords(blob.size) ? [blob.id] : []));
    // A corrupt object costs the regions, not the verdict.
    const bytes = await requireBlobs(this.repo, fitting).catch(() => []);
    for (const [index, id] of fitting.entries()) this.blobs.set(id, bytes[index] ?? null);
  }

  /** A snapshot holds a file's bytes as they were on disk, so with CRLF where git's id is that of the text with LF. */
  async readConverted(wanted: readonly { snapshot: string; path: string; id: string }[]): Promise<void> {
    if (wanted.length === 0) return;
    const bytes = await readSavedFiles(this.repo, wanted, LARGEST_SOURCE);
    wanted.forEach(({ id }, index) => {
      const lf = Buffer.from(bytes[index]?.toString("latin1").replaceAll("\r\n", "\n") ?? "", "latin1");
      if (blobId(this.repo, lf) === id) this.blobs.set(id, lf);
    });
  }

  /** Empty for a file that is absent, and null for one whose text cannot be had. */
  stored(path: string, id: string | null): Source | null {
    const key = keyOf(path, id ?? "");
    const bytes = id === null ? Buffer.alloc(0) : this.blobs.get(id);
    return bytes ? this.once(key, () => Source.of(path, bytes)) : (this.texts.get(key) ?? null);
  }

  onDisk(path: string): Source | null {
    return this.once(`/${path}`, () => {
      const file = findFileInside(this.repo.root, path);
      try {
        return file && this.affords(file.size) ? Source.of(path, readFileSync(file.absolute)) : null;
      } catch {
        return null;
      }
    });
  }

  /** Leaves the stored texts that were used to the next judging of this repository. */
  keep(): void {
    const used = [...this.texts].filter((entry): entry is [string, Source] => !entry[0].startsWith("/") && !!entry[1]);
    const kept = new Map<string, Source>();
    let bytes = 0;
    for (const [key, source] of new Map([...used, ...this.kept])) {
      bytes += source.text.length;
      if (bytes > MOST_BYTES_KEPT) break;
      kept.set(key, source);
    }
    lastUsed.set(this.repo, kept);
  }

  private affords(size: number): boolean {
    if (size > Math.min(LARGEST_SOURCE, this.budget)) return false;
    this.budget -= size;
    return true;
  }

  private once(key: string, read: () => Source | null): Source | null {
    if (!this.texts.has(key)) this.texts.set(key, read());
    return this.texts.get(key) ?? null;
  }
}

function keyOf(path: string, id: string): string {
  return id + posix.extname(path);
}
