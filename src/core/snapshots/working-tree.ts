import { accessSync, constants, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { resolveInside } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { MEGABYTE } from "../base/files/sizes";
import { type IndexListing, readIndex } from "../git/index-entries";
import { blobId, hashFiles } from "../git/objects";
import type { Repository } from "../git/repository";
import type { Status, StatusEntry } from "../git/status";
import { type Project, requireRepository } from "../project/project";
import { isTooLarge } from "./leave-out";

/** Stands for the content of a file that is there, but is too large to hash or cannot be read. */
export const UNREAD = "unread";

const trees = new WeakMap<Status, WorkingTree>();

/** What files hold at HEAD and on disk, as blob ids. Each is looked up once, and only when asked for. */
export class WorkingTree {
  /** A save and the check that follows it share one status, and so one tree. */
  static of(project: Project, status: Status): WorkingTree {
    const tree = trees.get(status) ?? new WorkingTree(project, status);
    trees.set(status, tree);
    return tree;
  }

  readonly repo: Repository;
  readonly changes: ReadonlyMap<string, StatusEntry>;
  private readonly index: IndexListing["entries"] = new Map();
  private indexed: Set<string> | "all" = new Set();
  private readonly contents = new Map<string, string | null>();
  private readonly converted = new Map<string, string | null>();

  private constructor(
    private readonly project: Project,
    readonly status: Status,
  ) {
    this.repo = requireRepository(project);
    this.changes = new Map(status.entries.map((entry) => [entry.path, entry]));
  }

  /** Takes a listing of `paths` that was made while the status ran. */
  learn(listing: IndexListing, paths: readonly string[]): void {
    for (const [path, entry] of listing.entries) this.index.set(path, entry);
    if (listing.isWhole) this.indexed = "all";
    else if (this.indexed !== "all") for (const path of paths) this.indexed.add(path);
  }

  /** Makes `head`, `isTracked` and `isIgnored` answer for these paths. */
  async lookUp(paths: readonly string[]): Promise<void> {
    const { indexed } = this;
    const wanted = indexed === "all" ? [] : paths.filter((path) => !indexed.has(path) && !this.changes.has(path));
    if (wanted.length > 0) this.learn(await readIndex(this.repo, wanted), wanted);
  }

  /** Every path that git knows of now. */
  async allPaths(): Promise<string[]> {
    if (this.indexed !== "all") this.learn(await readIndex(this.repo), []);
    return [...this.index.keys(), ...this.changes.keys()];
  }

  head(path: string): string | null {
    const change = this.changes.get(path);
    return (change ? change.head : this.index.get(path))?.id ?? null;
  }

  isTracked(path: string): boolean {
    const change = this.changes.get(path);
    return change ? change.code !== "??" : this.index.has(path);
  }

  /** It is on disk, and git does not look at it. */
  isIgnored(path: string): boolean {
    return !this.changes.has(path) && !this.index.has(path) && this.statsOf(path) !== null;
  }

  /** Null unless it is a file or a symlink, reached without leaving the repository. */
  statsOf(path: string): Stats | null {
    const stats = lstatOrNull(join(this.repo.root, path));
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return null;
    const folder = posix.dirname(path);
    return folder === "." || resolveInside(this.repo.root, folder) !== null ? stats : null;
  }

  /** Null for an absent file, and `UNREAD` for one that `read` was not asked for or had to leave. */
  working(path: string): string | null {
    const content = this.contents.get(path);
    return content === undefined ? UNREAD : content;
  }

  /** The files read so far that differ from the index although status, blinded by a flag, does not list them. */
  hiddenEdits(): string[] {
    return [...this.contents].flatMap(([path, id]) => {
      const entry = this.changes.has(path) ? undefined : this.index.get(path);
      return entry && id !== entry.id ? [path] : [];
    });
  }

  /** The id that a file with CRLF line ends would have with LF ones; null for any other file. */
  withLfEnds(path: string): string | null {
    if (!this.converted.has(path)) {
      const stats = this.statsOf(path);
      const absolute = join(this.repo.root, path);
      const fits = stats?.isFile() && stats.size <= this.project.settings.maxFileMegabytes * MEGABYTE;
      const text = fits && isReadable(absolute) ? readFileSync(absolute, "latin1") : "";
      const lf = text.includes("\r\n") ? Buffer.from(text.replaceAll("\r\n", "\n"), "latin1") : null;
      this.converted.set(path, lf && blobId(this.repo, lf));
    }
    return this.converted.get(path) ?? null;
  }

  /** Makes `working` answer for these paths, hashing only those that may differ from the index. */
  async read(paths: readonly string[]): Promise<void> {
    await this.lookUp(paths);
    // A file can vanish between the look at it and its hashing, which fails the whole batch.
    await this.readOnce(paths).catch(() => this.readOnce(paths));
  }

  private async readOnce(paths: readonly string[]): Promise<void> {
    const { settings } = this.project;
    let budget = settings.maxSnapshotMegabytes * MEGABYTE;
    const toHash: string[] = [];
    for (const path of new Set(paths)) {
      if (this.contents.has(path)) continue;
      const entry = this.changes.has(path) ? undefined : this.index.get(path);
      const isClean = entry && !entry.assumedUnchanged && !entry.skipsWorktree;
      const stats = isClean ? null : this.statsOf(path);
      const absolute = join(this.repo.root, path);
      const fits = (size: number): boolean => size <= budget && !isTooLarge(settings, size, this.isTracked(path));
      if (this.changes.get(path)?.isRepository) this.contents.set(path, UNREAD);
      // A sparse checkout leaves files out without deleting them.
      else if (!stats) this.contents.set(path, entry && (isClean || entry.skipsWorktree) ? entry.id : null);
      else if (stats.isSymbolicLink()) this.contents.set(path, blobId(this.repo, readlinkSync(absolute, "buffer")));
      else if (!fits(stats.size) || !isReadable(absolute)) this.contents.set(path, UNREAD);
      else {
        budget -= stats.size;
        toHash.push(path);
      }
    }
    for (const [path, id] of await hashFiles(this.repo, toHash)) this.contents.set(path, id);
  }
}

function isReadable(absolute: string): boolean {
  try {
    accessSync(absolute, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
