import { appendFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { CheckpointError, writeFailure } from "../base/errors";
import { leadsOutside, resolveInside } from "../base/files/paths";
import { isFolder, lstatOrNull, readTextOrNull } from "../base/files/read";
import { makeFolder, temporaryPathIn, whenLetGo } from "../base/files/write";
import type { Git } from "../git/gateway";
import { matchIgnoreRules } from "../git/ignored";

export const IGNORE_EVERYTHING = "# Checkpoints are private. To commit them, run: checkpoint share\n*\n";

/**
 * Makes a folder for notes, which git ignores, and says whether this call made it. One that exists is left as it is.
 * It appears with its .gitignore already inside, so that neither a kill nor another save can meet it without.
 */
export async function makeNotesFolder(root: string, folder: string): Promise<boolean> {
  const absolute = resolveInside(root, folder);
  if (absolute === null)
    throw leadsOutside(folder, "Replace the link with a folder, or choose another folder in .agents/checkpoints.json.");
  if (lstatOrNull(absolute)) return false;
  const temporary = temporaryPathIn(dirname(absolute));
  try {
    await makeFolder(dirname(absolute));
    await mkdir(temporary);
    await writeFile(join(temporary, ".gitignore"), IGNORE_EVERYTHING);
    await whenLetGo(() => rename(temporary, absolute));
    return true;
  } catch (error) {
    await rm(temporary, { recursive: true, force: true }).catch(() => {});
    if (isFolder(absolute)) return false;
    throw writeFailure(error, folder);
  }
}

/** Makes sure that git ignores a note that must stay private, adding a rule beside it where none does. */
export async function keepIgnored(git: Git, path: string): Promise<void> {
  if ((await matchIgnoreRules(git, [path])).has(path)) return;
  const rules = join(git.folder, posix.dirname(path), ".gitignore");
  if (lstatOrNull(rules)?.isSymbolicLink()) {
    throw new CheckpointError("not-ignored", `Git would not ignore ${path}.`, "Add its folder to your .gitignore.");
  }
  const before = readTextOrNull(rules);
  const opening = before === null ? "/.gitignore\n" : before === "" || before.endsWith("\n") ? "" : "\n";
  await appendFile(rules, `${opening}/${posix.basename(path)}\n`);
}
