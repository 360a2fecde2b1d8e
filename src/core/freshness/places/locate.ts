import { isFileInside } from "../../base/files/paths";
import { findLine, landmarkAt } from "../../editors/landmarks";
import type { Landmark } from "../../editors/model";
import { isObjectId } from "../../git/objects";
import type { FileRef } from "../../notes/model";
import type { Project } from "../../project/project";
import type { JudgedCheckpoint } from "../model";
import { compareFiles } from "../regions/compare-files";
import { linesInPlay } from "../regions/named-lines";
import { findRenames, type Sought } from "./renames";
import { readSourceLines, readStoredLines } from "./source";

/** A file as the note names it, and where that file and that line of code are now. `now` is null when it is gone. */
type LocatedFile = FileRef & { readonly now: FileRef | null };

/** Follows `files`, by default those in play, through renames and moved code. Starts no process if none changed. */
export async function locateFiles(
  project: Project,
  checkpoint: JudgedCheckpoint,
  files: readonly FileRef[] = checkpoint.basis.files,
): Promise<LocatedFile[]> {
  const ends = new Map(files.flatMap((file) => (file.lastLine ? [[file, { ...file, line: file.lastLine }]] : [])));
  const [landmarks, movedTo] = await Promise.all([
    findLandmarks(project, checkpoint, [...files, ...ends.values()]),
    findMovedLines(project, checkpoint, files),
  ]);
  const sought = files.filter((file) => !movedTo(file)).map((file) => ({ ...file, landmark: landmarks.get(file) }));
  const renames = await findRenamesSince(project, checkpoint, sought);
  const follow = (path: string, near: number, file: FileRef): number => {
    const landmark = landmarks.get(file);
    const lines = landmark === undefined ? null : readSourceLines(project.root, path);
    return lines ? findLine(lines, near - 1, landmark) + 1 : near;
  };
  return files.map((file) => {
    const { path, line: near } = movedTo(file) ?? { path: renames.get(file.path) ?? file.path, line: file.line };
    if (!isFileInside(project.root, path)) return { ...file, now: null };
    if (near === null || file.line === null) return { ...file, now: { path, line: null } };
    const [line, end] = [follow(path, near, file), ends.get(file)];
    const lastLine = end && Math.max(line, follow(path, line + end.line - file.line, end));
    return { ...file, now: { path, line, ...(lastLine && { lastLine }) } };
  });
}

/** The files in play, once for each line or range that was named in them. */
export function namedPlaces(checkpoint: JudgedCheckpoint): FileRef[] {
  const fingerprints = new Map(checkpoint.basis.fingerprints.map((each) => [each.path, each]));
  return checkpoint.basis.files.flatMap((file) => {
    const fingerprint = fingerprints.get(file.path);
    const named = (fingerprint && linesInPlay(checkpoint, fingerprint)?.named) ?? [];
    const places = named.map(([line, lastLine]) => ({ path: file.path, line, ...(lastLine > line && { lastLine }) }));
    return places.length > 0 ? places : [file];
  });
}

/** About where a line is, if its region has moved to another file. */
async function findMovedLines(
  project: Project,
  checkpoint: JudgedCheckpoint,
  files: readonly FileRef[],
): Promise<(file: FileRef) => FileRef | undefined> {
  const compared = await compareFiles(
    project,
    checkpoint,
    checkpoint.freshness.files.filter(
      ({ path, regions }) => regions.some(({ movedTo }) => movedTo) && files.some((file) => file.path === path),
    ),
  );
  return ({ path, line }) => {
    const regions = compared.find(({ file }) => file.path === path)?.regions ?? [];
    for (const {
      subject: { saved },
      movedTo,
      place,
    } of regions) {
      if (saved && movedTo && place && line !== null && saved.start < line && line <= saved.end)
        return { path: movedTo, line: Math.min(place.region.start + line - saved.start, place.region.end) };
    }
    return undefined;
  };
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
  const changes = new Map(checkpoint.freshness.files.map(({ path, change }) => [path, change]));
  const rest = sought
    .filter(({ path }) => !judged.has(path) && !absent.has(path) && changes.get(path) !== "unchanged")
    .map((file) => ({ ...file, isChanged: changes.has(file.path) && changes.get(file.path) !== "unknown" }));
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
    const { line, landmark, unsaved, recorded } = fingerprints.get(file.path) ?? {};
    const index = file.line - 1;
    if (landmark !== undefined && line === file.line) landmarks.set(file, landmark);
    if (unsaved) toRead.push({ file, index, blob: unsaved });
    else if (landmarks.has(file)) continue;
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
