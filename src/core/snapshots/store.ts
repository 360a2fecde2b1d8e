import { throwIfCancelled } from "../base/errors";
import { blobId, quotePath } from "../git/objects";
import type { Repository } from "../git/repository";
import { findUnfetched } from "./blobs";
import { type DiskFile, FILE_MODE, LINK_MODE, readWhole, SMALL_FILE } from "./disk";
import { blobsOf, type Manifest, stagedEntries } from "./manifest";
import { despiteRefLocks, type Label } from "./refs";

export const MANIFEST_FILE = "manifest.json";
export const NOTE_FILE = "note.md";

/** Small files travel with the commit, which saves a process, until they add up to this. */
const INLINE_BUDGET = 8 * SMALL_FILE;
const MOST_IN_FOLDER = 1000;

export type SnapshotCommit = {
  readonly ref: string;
  readonly label: Label;
  readonly note: Buffer | null;
  /** A new snapshot; or the tree and base of one that exists; or nothing but the note. */
  readonly holds: Manifest | StoredContents | null;
};

type StoredContents = { readonly tree: string; readonly base: string | null; readonly without?: readonly string[] };

/** Gathers blobs, then writes them with their commits in one `git fast-import`. */
export class SnapshotWriter {
  private readonly inline = new Map<string, Buffer>();
  private inlineBytes = 0;

  constructor(
    private readonly repo: Repository,
    private readonly signal?: AbortSignal,
  ) {}

  addBytes(bytes: Buffer): string {
    const id = blobId(this.repo, bytes);
    this.inline.set(id, bytes);
    this.inlineBytes += bytes.length;
    return id;
  }

  /** Stores files as they are, whatever line-end setting or filter applies to them. Gives each one's blob id. */
  async addFiles(files: readonly DiskFile[]): Promise<Map<DiskFile, string>> {
    const ids = new Map<DiskFile, string>();
    const byPath: DiskFile[] = [];
    for (const file of files) {
      const fits = file.size <= SMALL_FILE && this.inlineBytes + file.size <= INLINE_BUDGET;
      if (fits || file.mode === LINK_MODE) ids.set(file, this.addBytes(readWhole(file)));
      else byPath.push(file);
    }
    if (byPath.length === 0) return ids;
    const output = await this.repo.git.text(["hash-object", "-w", "--no-filters", "--stdin-paths"], {
      input: byPath.map(({ location }) => `${quotePath(location)}\n`).join(""),
      signal: this.signal,
    });
    const lines = output.split("\n");
    for (const [index, file] of byPath.entries()) ids.set(file, lines[index] ?? "");
    return ids;
  }

  /** The refs appear last, each whole. It cannot be cancelled once begun, as a killed git leaves files behind. */
  async commit(commits: readonly SnapshotCommit[]): Promise<void> {
    throwIfCancelled(this.signal);
    if (commits.length === 0) return;
    const staged = commits.flatMap(({ holds }) =>
      holds && "files" in holds ? holds.files.flatMap((file) => stagedEntries(file.staged)) : [],
    );
    const unfetched = await findUnfetched(
      this.repo,
      staged.map(({ id }) => id).filter((id) => !this.inline.has(id)),
    );
    const parts = [
      ...[...this.inline.values()].flatMap((bytes) => ["blob\n", ...data(bytes)]),
      ...commits.flatMap((commit) => commandsFor(commit, unfetched)),
      "done\n",
    ];
    const input = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
    await despiteRefLocks(this.repo, () =>
      this.repo.git.run(["fast-import", "--quiet", "--force", "--done"], { input }),
    );
  }
}

type Part = string | Buffer;

/**
 * Two commits: a root that holds the contents, and a merge of it into the base that changes nothing. The merge keeps
 * the base alive, yet shows in no file's history, and no tree of the project has to be written.
 */
function commandsFor({ ref, label, note, holds }: SnapshotCommit, unfetched: ReadonlySet<string>): Part[] {
  const committer = `committer Checkpoint <checkpoint@localhost> ${Math.floor(label.at / 1000)} +0000\n`;
  const file = (name: string, bytes: Buffer): Part[] => [`M ${FILE_MODE} inline ${name}\n`, ...data(bytes)];
  const contents = (): Part[] => {
    if (holds === null) return [];
    if ("tree" in holds) {
      return [`M 040000 ${holds.tree} ""\n`, ...(holds.without ?? []).map((path) => `D ${quotePath(path)}\n`)];
    }
    const ids = blobsOf(holds).filter((id) => !unfetched.has(id));
    const blobs = ids.map((id) => `M ${FILE_MODE} ${id} ${folderOf(id, ids.length)}${id}\n`);
    return [...file(MANIFEST_FILE, Buffer.from(`${JSON.stringify(holds, null, 1)}\n`)), blobs.join("")];
  };
  return [
    `reset ${ref}\ncommit ${ref}\nmark :1\n${committer}`,
    ...data(Buffer.from("Checkpoint contents\n")),
    ...contents(),
    ...(note ? file(NOTE_FILE, note) : []),
    `\nreset ${ref}\ncommit ${ref}\n${committer}`,
    ...data(Buffer.from(`Checkpoint snapshot\n\n${JSON.stringify(label)}\n`)),
    `${holds?.base ? `from ${holds.base}\n` : ""}merge :1\n\n`,
  ];
}

/** fast-import searches a folder from its start for each new entry, so a crowd of blobs is spread by their ids' digits. */
function folderOf(id: string, crowd: number): string {
  return crowd <= MOST_IN_FOLDER ? "" : `${id.slice(0, 2)}/${folderOf(id.slice(2), crowd / 256)}`;
}

function data(bytes: Buffer): Part[] {
  return [`data ${bytes.length}\n`, bytes, "\n"];
}
