import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lstatOrNull } from "../../base/files/read";
import { NOTE_SIZE_LIMIT } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { readNoteCopies } from "../../snapshots/open";
import { listSnapshotRefs, refName, worktreeNameOf } from "../../snapshots/refs";
import { relabel } from "../../snapshots/relabel";
import { newSnapshotId } from "../../snapshots/take";

/**
 * A snapshot holds no notes, yet an uncommitted HANDOFF.md goes in a `git clean` like any other file. So each note
 * that has no copy yet gets one in the trash. Gives the paths that can be recovered.
 */
export async function keepNotes(project: Project, paths: readonly string[]): Promise<string[]> {
  const notes = paths.flatMap((path) => {
    const file = join(project.root, path);
    const stats = /\.md$/i.test(path) ? lstatOrNull(file) : null;
    return stats?.isFile() && stats.size <= NOTE_SIZE_LIMIT ? [{ path, bytes: readFileSync(file) }] : [];
  });
  if (notes.length === 0) return [];
  const repo = requireRepository(project);
  const worktree = worktreeNameOf(repo);
  const refs = (await listSnapshotRefs(repo)).filter(
    (ref) => ref.worktree === worktree && notes.some(({ path }) => path === ref.notePath),
  );
  const copies = await readNoteCopies(repo, refs);
  const uncopied = notes.filter(
    ({ path, bytes }) => !refs.some(({ notePath }, index) => notePath === path && copies[index]?.equals(bytes)),
  );
  const changes = uncopied.map(({ path, bytes }) => ({
    from: null,
    ref: refName("trash", newSnapshotId()),
    label: { worktree, at: project.now().getTime(), notePath: path, cause: "replaced" },
    note: bytes,
  }));
  if (changes.length > 0) await relabel(repo, changes);
  return notes.map(({ path }) => path);
}
