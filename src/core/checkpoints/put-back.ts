import { readFile, utimes } from "node:fs/promises";
import { dirname, posix } from "node:path";
import { writeFailure } from "../base/errors";
import { foldersAbove, requireInside } from "../base/files/paths";
import { lstatOrNull } from "../base/files/read";
import { createFile, makeFolder } from "../base/files/write";
import { TEXT_ENDING } from "../notes/habits";
import { automaticFolderOf, folderFor, isNotePath, mayBeNote, PRIVATE_FOLDER } from "../notes/locations";
import { type Project, requireRepository } from "../project/project";
import { NOTE_FORMATS } from "../project/settings";
import { damagedSnapshot } from "../snapshots/manifest";
import { filterFails } from "../snapshots/note-copy";
import { readNoteCopies } from "../snapshots/open";
import { dropRefs, findSnapshotRef, refName, worktreeNameOf } from "../snapshots/refs";
import { relabel } from "../snapshots/relabel";
import { keepIgnored, makeNotesFolder } from "./folders";
import type { Recoverable } from "./recoverable";
import { hasItsNote } from "./trash";

/** Writes the note again, byte for byte, and takes its snapshot out of the trash. Gives the note's path. */
export async function putBack(project: Project, { ref, checkpoint }: Recoverable): Promise<string> {
  const repo = requireRepository(project);
  const [bytes] = await readNoteCopies(repo, [ref], Infinity);
  if (!bytes && ref.noteFilter) throw filterFails(ref.notePath, "The note cannot be put back yet");
  if (!bytes) throw damagedSnapshot("it has no copy of the note");
  // The file's time is what dates a note that gives no time of its own.
  const isExact = checkpoint.hasOwnDate && checkpoint.note.createdAt?.precision !== "day";
  const time = ref.noteTime ?? (isExact ? null : ref.at);
  // An earlier release did not record who could read the note.
  const path = await writeUnderFreeName(project, checkpoint.path, bytes, { time, mode: ref.noteMode ?? 0o600 });
  const saved = await findSnapshotRef(repo, ref.id);
  const name = refName("saved", ref.id);
  const servesAnotherNote = saved?.kind === "saved" && saved.notePath !== path && hasItsNote(repo, saved);
  if (ref.edits !== null && !servesAnotherNote) {
    const label = { worktree: worktreeNameOf(repo), at: checkpoint.instant, notePath: path, cause: null };
    await relabel(repo, [{ from: ref, ref: name, label, note: null }]);
  }
  if (ref.name !== name) await dropRefs(repo, [ref]);
  return path;
}

/** A file that has these very bytes is that note, so putting it back twice gives one. */
async function writeUnderFreeName(
  project: Project,
  wanted: string,
  bytes: Buffer,
  { time, mode }: { readonly time: number | null; readonly mode: number },
): Promise<string> {
  const { settings } = project;
  const stem = posix.basename(wanted).replace(TEXT_ENDING, "");
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? posix.basename(wanted) : `${stem}-${attempt}.md`;
    const beside = posix.join(posix.dirname(wanted), name);
    // A ref can name any path, and only a note may be written. Beside HANDOFF.md, a second name would be no note.
    const isNote = (attempt === 1 ? mayBeNote : isNotePath)(settings, beside) && TEXT_ENDING.test(name);
    const path = isNote ? beside : `${settings.folder}/${stem}-${attempt}.md`;
    try {
      const absolute = await makeRoomForNote(project, path);
      const isNew = await createFile(absolute, bytes, mode);
      if (isNew && time !== null) await utimes(absolute, new Date(), time / 1000);
      if (isNew || (lstatOrNull(absolute)?.isFile() && bytes.equals(await readFile(absolute)))) return path;
    } catch (error) {
      throw writeFailure(error, path);
    }
  }
}

/** Makes the folders of a note that existed before, as private as a save would make them. Gives its absolute path. */
export async function makeRoomForNote(project: Project, path: string): Promise<string> {
  const { root, settings } = project;
  const absolute = requireInside(root, path);
  const ours = [...NOTE_FORMATS.map((format) => folderFor(settings, format)), automaticFolderOf(settings)];
  for (const folder of foldersAbove(path)) if (ours.includes(folder)) await makeNotesFolder(root, folder);
  await makeFolder(dirname(absolute));
  if (path.startsWith(`${PRIVATE_FOLDER}/`)) await keepIgnored(requireRepository(project).git, path);
  return absolute;
}
