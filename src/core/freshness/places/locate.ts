import { isFileInside } from "../../base/files/paths";
import { findLine, landmarkAt } from "../../editors/landmarks";
import type { Landmark } from "../../editors/model";
import { isObjectId } from "../../git/objects";
import type { FileRef } from "../../notes/model";
import type { Project } from "../../project/project";
import type { JudgedCheckpoint } from "../model";
import { findRenames, type Sought } from "./renames";
import { readSourceLines, readStoredLines } from "./source";

/** A file as the note names it, and where that file and that line of code are now. `now` is null when it is gone. */
type LocatedFile = FileRef & { readonly now: FileRef | null };

/** Follows `files`, by default those in play, through renames and moved lines. Starts no process if none changed. */
export async function locateFiles(
  project: Project,
  checkpoint: JudgedCheckpoint,
  files: readonly FileRef[] = checkpoint.basis.files,
): Promise<LocatedFile[]> {
  const landmarks = await findLandmarks(project, checkpoint, files);
  const sought = files.map((file) => ({ path: file.path, landmark: landmarks.get(file) }));
  const renames = await findRenamesSince(project, checkpoint, sought);
  return files.map((file) => {
    const path = renames.get(file.path) ?? file.path;
    if (!isFileInside(project.root, path)) return { ...file, now: null };
    const landmark = landmarks.get(file);
    const lines = landmark === undefined ? null : readSourceLines(project.root, path);
    const line = lines && file.line !== null ? findLine(lines, file.line - 1, landmark) + 1 : file.line;
    return { ...file, now: { path, line } };
  });
}

/** The renames that the verdict found among the files in play, and those of the other sought files. */
export async function findRenamesSince(
  project: Project,
  checkpoint: JudgedCheckpoint,
  sought: readonly Sought[],
): Promise<Map<string, string>> {
  const judged = new Map<string, string>();
  for (const { path, renamedTo } of checkpoint.freshness.files) {
    if (renamedTo !== null && isFileInside(project.root, renamedTo)) judged.set(path, renamedTo);
  }
  const absent = absentPaths(checkpoint);
  const rest = sought.filter(({ path }) => !judged.has(path) && !absent.has(path));
  return new Map([...judged, ...(await findRenames(project, knownBase(checkpoint), rest))]);
}

/** The files in play that were already deleted when the note was written. */
export function absentPaths({ basis }: JudgedCheckpoint): Set<string> {
  return new Set(basis.fingerprints.filter(({ recorded }) => recorded === null).map(({ path }) => path));
}

function knownBase({ basis }: JudgedCheckpoint): string | null {
  return basis.baseKnown ? basis.baseCommit : null;
}

/** The landmark that the note stored for each line; else one taken from the text that its author saw, if git has it. */
async function findLandmarks(
  { repo }: Project,
  checkpoint: JudgedCheckpoint,
  files: readonly FileRef[],
): Promise<Map<FileRef, Landmark>> {
  const landmarks = new Map<FileRef, Landmark>();
  const fingerprints = new Map(checkpoint.basis.fingerprints.map((each) => [each.path, each]));
  const changes = new Map(checkpoint.freshness.files.map(({ path, change }) => [path, change]));
  const base = knownBase(checkpoint);
  const toRead: { file: FileRef; index: number; blob: string }[] = [];
  for (const file of files) {
    if (file.line === null || changes.get(file.path) === "unchanged") continue;
    const { line, landmark, recorded } = fingerprints.get(file.path) ?? {};
    const index = file.line - 1;
    if (landmark !== undefined && line === file.line) landmarks.set(file, landmark);
    else if (recorded && isObjectId(recorded)) toRead.push({ file, index, blob: recorded });
    else if (recorded === undefined && base !== null) toRead.push({ file, index, blob: `${base}:${file.path}` });
  }
  const blobs = toRead.map(({ blob }) => blob);
  const texts = repo ? await readStoredLines(repo, blobs) : [];
  toRead.forEach(({ file, index }, at) => {
    const lines = texts[at];
    if (lines && index < lines.length) landmarks.set(file, landmarkAt(lines, index));
  });
  return landmarks;
}
