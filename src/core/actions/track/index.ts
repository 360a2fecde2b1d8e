import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { CheckpointError } from "../../base/errors";
import { findFileInside } from "../../base/files/paths";
import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { decodeNote } from "../../notes/encoding";
import { isHidden } from "../../notes/locations";
import { NOTE_SIZE_LIMIT } from "../../notes/model";
import { tooLarge } from "../../notes/read/read";
import type { Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { editSettings, type SettingsEdit } from "./settings-file";

type List = "extraLocations" | "hiddenNotes";
type Given = Readonly<Record<string, unknown>>;

/** Takes a file out of every listing, and leaves the file alone. */
export async function hideNote(project: Project, checkpoint: Checkpoint): Promise<void> {
  if (isOurs(checkpoint)) {
    const message = `${checkpoint.path} was saved by Checkpoint.`;
    throw new CheckpointError("own-note", message, "Delete it instead, and it stays in Trash.");
  }
  await editSettings(project, (given) => adding(given, "hiddenNotes", checkpoint.path));
}

export async function unhideNote(project: Project, path: string): Promise<void> {
  await editSettings(project, (given) => removing(given, "hiddenNotes", path));
}

/** Lists a text file whatever its name and its words, also one that was hidden. */
export async function trackNote(project: Project, path: string): Promise<void> {
  const refusal = (why: string, hint: string): CheckpointError =>
    new CheckpointError("cannot-track", `Cannot track ${path}. ${why}`, hint);
  const file = findFileInside(project.root, path);
  if (!file) throw refusal("It is not a file of this project.", "Save it inside the project first.");
  if (file.size > NOTE_SIZE_LIMIT) throw refusal(tooLarge(file.size).message, "Move its older entries elsewhere.");
  if (decodeNote(readFileSync(file.absolute)).problems[0]?.code === "binary")
    throw refusal("It is not text.", "Choose a text file.");
  const hiddenNotes = project.settings.hiddenNotes.filter((hidden) => hidden !== path);
  if (isHidden({ ...project.settings, hiddenNotes }, path))
    throw refusal("Its folder is hidden.", `Take the folder out of "hiddenNotes" in ${SETTINGS_FILE}.`);
  await editSettings(project, (given) => [
    ...removing(given, "hiddenNotes", path),
    ...adding(given, "extraLocations", path),
  ]);
}

function adding(given: Given, list: List, path: string): SettingsEdit[] {
  return pathsIn(given, list).includes(path) ? [] : [[[list, -1], path]];
}

function removing(given: Given, list: List, path: string): SettingsEdit[] {
  const paths = pathsIn(given, list);
  if (paths.every((each) => each === path)) return paths.length > 0 ? [[[list], undefined]] : [];
  return paths.flatMap((each, index): SettingsEdit[] => (each === path ? [[[list, index], undefined]] : [])).reverse();
}

function pathsIn(given: Given, list: List): string[] {
  const paths = given[list] ?? [];
  if (Array.isArray(paths) && paths.every((path) => typeof path === "string"))
    return paths.map((path) => posix.normalize(path.replaceAll("\\", "/")));
  throw new CheckpointError(
    "bad-setting",
    `${SETTINGS_FILE}: "${list}" must be a list of paths.`,
    "Mend it and try again.",
  );
}
