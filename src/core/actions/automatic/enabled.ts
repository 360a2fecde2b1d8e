import { dirname, join } from "node:path";
import { applyEdits, modify, type ParseError, parse } from "jsonc-parser";
import { CheckpointError, writeFailure } from "../../base/errors";
import { resolveInside } from "../../base/files/paths";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { makeFolder, replaceFile } from "../../base/files/write";
import { isRecord } from "../../base/text/json";
import { isOurs } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import { readIndex } from "../../git/index-entries";
import { mainRootOf, type Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";
import { isAutomaticRef } from "../../retention/sweep";
import { listSnapshotRefs } from "../../snapshots/refs";
import { listArchive } from "../finish/archive";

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
  const roots = [project.root, mainRootOf(project)];
  const root = roots.find((each) => lstatOrNull(join(each, SETTINGS_FILE))) ?? project.root;
  const file = resolveInside(root, SETTINGS_FILE);
  const text = readTextOrNull(file ?? "")?.replace(/^\ufeff/, "") || "{}\n";
  const errors: ParseError[] = [];
  const given: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (file === null || errors.length > 0 || !isRecord(given)) {
    const message = `Cannot change ${SETTINGS_FILE}: it is not a valid JSON object inside the repository.`;
    throw new CheckpointError("bad-setting", message, "Mend it and try again.");
  }
  const edits = modify(text, ["autoSave"], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  try {
    await makeFolder(dirname(file));
    await replaceFile(file, applyEdits(text, edits));
  } catch (error) {
    throw writeFailure(error, SETTINGS_FILE);
  }
}
