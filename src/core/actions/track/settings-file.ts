import { dirname, join } from "node:path";
import { applyEdits, type JSONPath, modify, type ParseError, parse } from "jsonc-parser";
import { CheckpointError, writeFailure } from "../../base/errors";
import { resolveInside } from "../../base/files/paths";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { makeFolder, replaceFile } from "../../base/files/write";
import { isRecord } from "../../base/text/json";
import { mainRootOf, type Project } from "../../project/project";
import { SETTINGS_FILE } from "../../project/settings";

/** A place in the file and its new value. An index of -1 appends, and an undefined value removes. */
export type SettingsEdit = readonly [place: JSONPath, value: unknown];

/** Edits the settings file that is in force, and keeps its comments. `edits` is given what the file says now. */
export async function editSettings(
  project: Project,
  edits: (given: Readonly<Record<string, unknown>>) => readonly SettingsEdit[],
): Promise<void> {
  const root = [project.root, mainRootOf(project)].find((each) => lstatOrNull(join(each, SETTINGS_FILE)));
  const file = resolveInside(root ?? project.root, SETTINGS_FILE);
  const saved = root && file ? readTextOrNull(file) : "";
  let text = saved?.replace(/^\ufeff/, "") || "{}\n";
  const errors: ParseError[] = [];
  const given: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (file === null || saved === null || errors.length > 0 || !isRecord(given)) {
    const message = `Cannot change ${SETTINGS_FILE}: it is not a valid JSON object inside the repository.`;
    throw new CheckpointError("bad-setting", message, "Mend it and try again.");
  }
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const [place, value] of edits(given)) text = applyEdits(text, modify(text, place, value, { formattingOptions }));
  try {
    await makeFolder(dirname(file));
    await replaceFile(file, text);
  } catch (error) {
    throw writeFailure(error, SETTINGS_FILE);
  }
}
