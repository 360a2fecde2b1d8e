import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { readIndex } from "../../git/index-entries";
import type { Project } from "../../project/project";
import { isAutomaticRef } from "../../retention/sweep";
import { listSnapshotRefs } from "../../snapshots/refs";
import { listArchive } from "../finish/archive";
import { editSettings } from "../track/settings-file";

/** Whether an editor may save by itself. Notes that came with a clone are somebody else's saves, and do not count. */
export async function isAutoSaveOn(project: Project, all: readonly Checkpoint[]): Promise<boolean> {
  const { repo, settings } = project;
  if (!repo || settings.autoSave !== "afterFirstSave") return repo !== null && settings.autoSave === "on";
  const refs = await listSnapshotRefs(repo);
  if (refs.some((ref) => ref.notePath !== null && !isAutomaticRef(project, ref))) return true;
  // A save with no snapshot leaves only its note, and a finished task in the end only its summary.
  const written = all.filter((checkpoint) => !checkpoint.automatic && isOurs(checkpoint));
  const paths = [...written, ...listArchive(project).filter(({ isOurs }) => isOurs)].map(({ path }) => path);
  if (paths.length === 0) return false;
  const tracked = (await readIndex(repo, paths)).entries;
  return paths.some((path) => !tracked.has(path));
}

/** Changes that one setting in the file that is in force, keeping its comments. */
export async function setAutoSave(project: Project, value: "on" | "off"): Promise<void> {
  await editSettings(project, () => [[["autoSave"], value]]);
}
