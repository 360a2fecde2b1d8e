import { join, posix } from "node:path";
import { CheckpointError, type Problem, writeFailure } from "../../base/errors";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { replaceFile } from "../../base/files/write";
import { count, oneLine, shellWord } from "../../base/text/words";
import { IGNORE_EVERYTHING, makeNotesFolder } from "../../checkpoints/folders";
import type { Checkpoint } from "../../checkpoints/model";
import { isMine, listWithOwners } from "../../checkpoints/owner";
import {
  choiceFor,
  ignoresItself,
  isOnlyForNotes,
  recordChoice,
  recordChoiceForNote,
  ruleForNote,
} from "../../checkpoints/privacy";
import { matchIgnoreRules } from "../../git/ignored";
import { readIndex } from "../../git/index-entries";
import type { Repository } from "../../git/repository";
import { folderFor, PRIVATE_FOLDER } from "../../notes/locations";
import { type Project, requireRepository } from "../../project/project";

// It ignores itself, so that one person's choice is never committed for everybody.
const IGNORE_LEFTOVERS =
  "# Checkpoints are shared. To keep new ones out of git, run: checkpoint unshare\n.checkpoint-*\n/.gitignore\n";

export type Sharing = {
  readonly folder: string;
  readonly shared: boolean;
  /** The one note that this is about. Null for all of the folder's. */
  readonly path: string | null;
  readonly message: string;
  readonly notices: readonly Problem[];
};

/** Whether git ignores this person's new notes, or will. Starts no process. */
export function isPrivate({ root, repo, settings }: Project): boolean {
  const folder = folderFor(settings, settings.format);
  if (!lstatOrNull(join(root, folder)) || ignoresItself(root, folder)) return true;
  return repo !== null && choiceFor(repo, folder) === "private";
}

/** For this person's notes in this clone. Never touches the index, and the user's own ignore rules stay. */
export async function setSharing(project: Project, shared: boolean): Promise<Sharing> {
  const repo = requireRepository(project);
  const { format } = project.settings;
  if (shared && format === "private") throw alwaysPrivate("Choose another format in .agents/checkpoints.json.");
  const folder = folderFor(project.settings, format);
  await makeNotesFolder(project.root, folder);
  const tracked = new Set((await readIndex(repo, [folder])).entries.keys());
  const isCommitted = tracked.has(`${folder}/.gitignore`);
  // Rules that were committed are everybody's. They change only where nothing else could carry out the choice.
  if (!isCommitted || (shared ? ignoresItself(project.root, folder) : !isOnlyForNotes(project, folder))) {
    const ours = new Set([...IGNORE_EVERYTHING.split("\n"), ...IGNORE_LEFTOVERS.split("\n")]);
    await rewriteRules(project, folder, (lines) => [
      ...(shared ? IGNORE_LEFTOVERS : IGNORE_EVERYTHING).trimEnd().split("\n"),
      ...lines.filter((line) => !ours.has(line.trim()) && !/^!?\/[^/]+\.md$/i.test(line)),
    ]);
  }
  await recordChoice(repo, folder, shared ? "shared" : "private");

  const sharing = { folder, shared, path: null };
  if (shared) {
    const message = `Your checkpoints in ${folder} can now be committed. Snapshots stay on this machine.`;
    return { ...sharing, message, notices: await stillIgnored(repo, `${folder}/note.md`) };
  }
  const own = (await listWithOwners(project)).filter((each) => tracked.has(each.path) && isMine(each));
  const message = `Git now ignores your new checkpoints in ${folder}.`;
  return { ...sharing, message, notices: stillTracked(own.map(({ path }) => path)) };
}

/** The same for one checkpoint, whatever is chosen for the others. */
export async function setSharingOf(project: Project, checkpoint: Checkpoint, shared: boolean): Promise<Sharing> {
  const repo = requireRepository(project);
  const { path, title, automatic } = checkpoint;
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (shared && (automatic || folder === PRIVATE_FOLDER)) {
    const hint = "Save a checkpoint in another format, and share that.";
    if (!automatic) throw alwaysPrivate(hint);
    throw new CheckpointError("always-private", "Automatic checkpoints are never shared.", "Save one, and share that.");
  }
  const choice = shared ? "shared" : "private";
  const { entries } = await readIndex(repo, [path, posix.join(folder, ".gitignore")]);
  await recordChoiceForNote(repo, path, choice);
  // The folder's own rules outrank the exclude file's.
  if (ignoresItself(project.root, folder)) {
    const rule = ruleForNote(name, "shared");
    await rewriteRules(project, folder, (lines) => [
      ...lines.filter((line) => line !== rule),
      ...(shared ? [rule] : []),
    ]);
  }
  const named = `"${oneLine(title)}"`;
  const message = shared
    ? `${named} can now be committed: git add ${shellWord(path)}. Its snapshot stays on this machine.`
    : `Git now ignores ${named}.`;
  const notices = shared ? await stillIgnored(repo, path) : stillTracked(entries.has(path) ? [path] : []);
  return { folder, shared, path, message, notices };
}

async function rewriteRules({ root }: Project, folder: string, change: (lines: string[]) => string[]): Promise<void> {
  const path = `${folder}/.gitignore`;
  const absolute = join(root, path);
  if (lstatOrNull(absolute)?.isSymbolicLink()) {
    throw new CheckpointError("write-failed", `Cannot write ${path}: it is a link.`, "Replace it with a file.");
  }
  const lines = change((readTextOrNull(absolute) ?? "").split("\n").filter((line) => line.trim() !== ""));
  await replaceFile(absolute, lines.map((line) => `${line}\n`).join("")).catch((error: unknown) => {
    throw writeFailure(error, path);
  });
}

async function stillIgnored(repo: Repository, path: string): Promise<Problem[]> {
  const message = `Another ignore rule still covers it. To find the rule, run: git check-ignore -v ${shellWord(path)}`;
  return (await matchIgnoreRules(repo.git, [path])).size > 0 ? [{ code: "still-ignored", message }] : [];
}

function stillTracked(paths: readonly string[]): Problem[] {
  const named = paths.length <= 3 ? paths.map(shellWord).join(" ") : "followed by their paths";
  const message = `Git still tracks ${count(paths.length, "note")} of yours. To stop that, run: git rm -r --cached ${named}`;
  return paths.length > 0 ? [{ code: "still-tracked", message }] : [];
}

function alwaysPrivate(hint: string): CheckpointError {
  return new CheckpointError("always-private", "Notes in the private format are never shared.", hint);
}
