import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isAtOrBelow } from "../../../base/files/paths";
import { lstatOrNull } from "../../../base/files/read";
import { nameSome } from "../../../base/text/words";
import { discoverNotes } from "../../../notes/discover";
import { automaticFolderOf, isNotePath, MEMORY_ARCHIVE, notePlaces } from "../../../notes/locations";
import { NOTE_SIZE_LIMIT } from "../../../notes/model";
import { type Project, requireRepository } from "../../../project/project";
import { modeOfNote } from "../../../snapshots/note-copy";
import { readNoteCopies } from "../../../snapshots/open";
import { listSnapshotRefs, refName, worktreeNameOf } from "../../../snapshots/refs";
import { type Relabelling, relabel } from "../../../snapshots/relabel";
import { newSnapshotId } from "../../../snapshots/take";
import { type Answer, joinAnswers, SILENCE, toBoth } from "../../agents/reply";
import { type Danger, reaches, takesIgnored } from "./reach";

/** Our notes are in no snapshot as files, and private ones are ignored, yet a `git clean -x` takes them all. */
export async function keepNotes(danger: Danger): Promise<Answer> {
  const { project, where } = danger;
  const paths = await notesAtRisk(danger);
  if (paths.length === 0) return SILENCE;
  const { kept, unkept } = await copyNotes(project, paths);
  const context =
    kept.length > 0 ? `To bring back an uncommitted note (${nameSome(kept)}): checkpoint recover${where}` : null;
  const unsaved = `Not saved before this command, as git's filter cannot encrypt it here: ${nameSome(unkept)}.`;
  return joinAnswers([{ context }, unkept.length > 0 ? toBoth(unsaved) : SILENCE]);
}

async function notesAtRisk({ project, threats, status, signal }: Danger): Promise<string[]> {
  const { settings } = project;
  const isNote = (path: string): boolean =>
    isNotePath(settings, path) && !isAtOrBelow(path, new Set([automaticFolderOf(settings)]));
  const changed = status.entries
    .map(({ path }) => path)
    .filter((path) => isNote(path) && threats.some((each) => reaches(each, path)));
  const sweeping = threats.filter(({ removesIgnored, isRemoval }) => removesIgnored || isRemoval);
  if (sweeping.length === 0) return changed;
  const folders = new Set([
    ...notePlaces(settings).flatMap(({ folder, names }) => (names || folder === "" ? [] : folder)),
    MEMORY_ARCHIVE,
  ]);
  const loose = discoverNotes(project).flatMap(({ path, inMainCheckout }) =>
    inMainCheckout || isAtOrBelow(path, folders) ? [] : path,
  );
  const untracked = await requireRepository(project).git.text(
    ["ls-files", "-z", "--others", "--", ...folders, ...loose],
    { signal },
  );
  const ignored = untracked
    .split("\0")
    .filter((path) => isNote(path) && sweeping.some((each) => takesIgnored(each, path)));
  return [...new Set([...changed, ...ignored])];
}

/** The present text goes to the note's own snapshot, or else to the trash. Gives the paths that can be recovered. */
async function copyNotes(project: Project, paths: readonly string[]): Promise<{ kept: string[]; unkept: string[] }> {
  const notes = paths.flatMap((path) => {
    const file = join(project.root, path);
    const stats = /\.md$/i.test(path) ? lstatOrNull(file) : null;
    return stats?.isFile() && stats.size <= NOTE_SIZE_LIMIT ? [{ path, bytes: readFileSync(file) }] : [];
  });
  if (notes.length === 0) return { kept: [], unkept: [] };
  const repo = requireRepository(project);
  const worktree = worktreeNameOf(repo);
  const wanted = new Set(paths);
  const refs = (await listSnapshotRefs(repo)).filter(
    (ref) => ref.worktree === worktree && wanted.has(ref.notePath ?? ""),
  );
  const copies = await readNoteCopies(repo, refs);
  const uncopied = notes.filter(
    ({ path, bytes }) =>
      !refs.some(
        (ref, index) => ref.notePath === path && copies[index]?.equals(bytes) && ref.noteMode === modeOfNote(repo, ref),
      ),
  );
  const changes = uncopied.map(({ path, bytes }): Relabelling => {
    const own = refs.find(({ kind, notePath, id }) => kind === "saved" && notePath === path && bytes.includes(id));
    if (own) return { from: own, ref: own.name, label: own, note: bytes };
    const label = { worktree, at: project.now().getTime(), notePath: path, cause: "replaced" };
    return { from: null, ref: refName("trash", newSnapshotId()), label, note: bytes };
  });
  const unkept = (await relabel(repo, changes)).flatMap(({ label }) => label.notePath ?? []);
  return { kept: notes.map(({ path }) => path).filter((path) => !unkept.includes(path)), unkept };
}
