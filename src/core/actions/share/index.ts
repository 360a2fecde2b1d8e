import { join } from "node:path";
import { CheckpointError, type Problem, writeFailure } from "../../base/errors";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { replaceFile } from "../../base/files/write";
import { count } from "../../base/text/words";
import { IGNORE_EVERYTHING, makeNotesFolder } from "../../checkpoints/folders";
import { matchIgnoreRules } from "../../git/ignored";
import { readIndex } from "../../git/index-entries";
import { folderFor } from "../../notes/locations";
import { type Project, requireRepository } from "../../project/project";

// Committed with the notes, this also keeps their folder in every clone, so that nobody's first save makes it private.
const IGNORE_LEFTOVERS =
  "# Checkpoints are shared. To keep new ones out of git, run: checkpoint unshare\n.checkpoint-*\n";

export type Sharing = {
  readonly folder: string;
  readonly shared: boolean;
  readonly message: string;
  readonly notices: readonly Problem[];
};

/** Whether the notes' folder is, or will be made, one that ignores itself. Starts no process. */
export function isPrivate(project: Project): boolean {
  const folder = join(project.root, folderFor(project.settings, project.settings.format));
  return !lstatOrNull(folder) || /^\*\s*$/m.test(readTextOrNull(join(folder, ".gitignore")) ?? "");
}

/** Changes only the .gitignore in the notes' folder, where the user's own rules stay. Never touches the index. */
export async function setSharing(project: Project, shared: boolean): Promise<Sharing> {
  const repo = requireRepository(project);
  const { format } = project.settings;
  if (shared && format === "private") {
    const hint = "Choose another format in .agents/checkpoints.json.";
    throw new CheckpointError("always-private", "Notes in the private format are never shared.", hint);
  }
  const folder = folderFor(project.settings, format);
  await makeNotesFolder(project.root, folder);
  const path = `${folder}/.gitignore`;
  const absolute = join(project.root, path);
  if (lstatOrNull(absolute)?.isSymbolicLink()) {
    throw new CheckpointError("write-failed", `Cannot write ${path}: it is a link.`, "Replace it with a file.");
  }
  const ours = new Set([...IGNORE_EVERYTHING.split("\n"), ...IGNORE_LEFTOVERS.split("\n")]);
  const theirs = (readTextOrNull(absolute) ?? "").split("\n").filter((line) => !ours.has(line.trim()));
  const rules = (shared ? IGNORE_LEFTOVERS : IGNORE_EVERYTHING) + theirs.map((line) => `${line}\n`).join("");
  await replaceFile(absolute, rules).catch((error: unknown) => {
    throw writeFailure(error, path);
  });

  if (shared) {
    const isIgnored = (await matchIgnoreRules(repo.git, [`${folder}/note.md`])).size > 0;
    const message = `Another ignore rule still covers it. To find the rule, run: git check-ignore -v ${folder}/note.md`;
    const notices = isIgnored ? [{ code: "still-ignored", message }] : [];
    return {
      folder,
      shared,
      notices,
      message: `Checkpoints in ${folder} can now be committed. Snapshots stay on this machine.`,
    };
  }
  const tracked = [...(await readIndex(repo, [folder])).entries.keys()].filter((each) => each.endsWith(".md")).length;
  const message = `Git still tracks ${count(tracked, "note")} there. To stop that, run: git rm -r --cached ${folder}`;
  const notices = tracked > 0 ? [{ code: "still-tracked", message }] : [];
  return { folder, shared, notices, message: `Git now ignores the checkpoints in ${folder}.` };
}
