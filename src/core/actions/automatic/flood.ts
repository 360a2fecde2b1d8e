import { readFile } from "node:fs/promises";
import type { Status } from "../../git/status";
import type { Project } from "../../project/project";
import { type SnapshotRequest, takeSnapshot } from "../../snapshots/take";
import type { SaveResult } from "../save/save";

const MOST_AT_ONCE = 2000;

/** The status less the untracked files of the fullest folders, such as dependencies. Itself if it has few. */
export function withoutFlood(status: Status): Status {
  const untracked = status.entries.filter(({ code }) => code === "??").map(({ path }) => path);
  if (untracked.length <= MOST_AT_ONCE) return status;
  const sizes = new Map<string, number>();
  const placed = untracked.map((path) => ({ path, top: path.split("/", 1)[0] ?? path }));
  for (const { top } of placed) sizes.set(top, (sizes.get(top) ?? 0) + 1);
  placed.sort((a, b) => (sizes.get(a.top) ?? 0) - (sizes.get(b.top) ?? 0));
  const postponed = new Set(placed.slice(MOST_AT_ONCE).map(({ path }) => path));
  return { ...status, entries: status.entries.filter(({ path }) => !postponed.has(path)), postponed: [...postponed] };
}

/** Replaces the snapshot with one of everything. If that fails or takes too long, the first stands, with its notices. */
export async function addFlood(
  project: Project,
  saved: SaveResult,
  request: Pick<SnapshotRequest, "status" | "unsaved" | "signal">,
): Promise<SaveResult> {
  const { path, absolutePath, note } = saved.checkpoint;
  const id = note.state?.snapshot;
  if (id === undefined) return saved;
  try {
    const copy = { path, bytes: await readFile(absolutePath) };
    const { notices } = await takeSnapshot(project, { ...request, id, note: copy });
    return { ...saved, notices: [...saved.notices.filter(({ code }) => !code.startsWith("left-out-")), ...notices] };
  } catch {
    return saved;
  }
}
