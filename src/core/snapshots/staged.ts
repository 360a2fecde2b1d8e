import { blobId } from "../git/objects";
import type { Repository } from "../git/repository";
import type { Status, StatusEntry } from "../git/status";
import type { Staged } from "./manifest";
import { readEntries } from "./saved-tree";

/** What the index holds for each path that status lists. It seldom needs a process. */
export async function stagedByStatus(repo: Repository, { head, entries }: Status): Promise<Map<string, Staged>> {
  // Status shows an intent to add a file that is gone as if an empty committed file had been deleted.
  const empty = blobId(repo, Buffer.alloc(0));
  const doubtful = new Set(
    entries.filter(({ code, index }) => code === " D" && index?.id === empty).map(({ path }) => path),
  );
  const committed = await readEntries(repo, head, [...doubtful]);
  const isIntended = ({ code, path }: StatusEntry): boolean =>
    code[1] === "A" || (doubtful.has(path) && committed.get(path)?.id !== empty);
  return new Map(
    entries.map((entry) => [entry.path, entry.conflict ?? (isIntended(entry) ? "intended" : entry.index)]),
  );
}
