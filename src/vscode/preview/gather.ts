import { posix } from "node:path";
import { continuedBy, taskOf } from "../../core/checkpoints/find";
import type { JudgedCheckpoint } from "../../core/checkpoints/model";
import { planOf } from "../../core/finish/plans";
import { KnownPaths, resolveMentions } from "../../core/notes/mentions";
import type { FileRef } from "../../core/notes/model";
import { validateCheckpoint } from "../../core/notes/validate";
import type { Project } from "../../core/project";
import { isFileInside } from "../../core/resume/source";
import { snapshotRefOf } from "../../core/snapshots/open";
import type { Recoverable } from "../../core/snapshots/recoverable";
import type { FileNames } from "./markdown";
import type { PageFacts } from "./page";

/** Past this many, a note's paths stay text. */
const MOST_LINKED = 1000;

/** `all` is the project's checkpoints, newest first. `copy` is set for a note that exists only in a snapshot. */
export async function gatherFacts(
  project: Project,
  checkpoint: JudgedCheckpoint,
  all: readonly JudgedCheckpoint[],
  copy?: Recoverable,
): Promise<PageFacts> {
  const [snapshot, problems] = await Promise.all([
    copy?.ref ?? snapshotRefOf(project, checkpoint),
    copy ? checkpoint.note.problems : validateCheckpoint(project, checkpoint, { strict: false }),
  ]);
  return {
    checkpoint,
    now: project.now(),
    hasGit: project.repo !== null,
    snapshotEdits: snapshot?.edits ?? null,
    gone: copy?.why ?? null,
    fileNames: findFileNames(project, checkpoint),
    problems,
    earlier: taskOf(all, checkpoint).slice(1),
    later: all.find((each) => !each.automatic && continuedBy(all, each) === checkpoint) ?? null,
    plan: copy ? null : planOf(project, checkpoint),
  };
}

/** The files in play, and whatever else the note names that is on disk. Lists no folder and starts no process. */
function findFileNames({ root }: Project, { note, basis, path: ownPath }: JudgedCheckpoint): FileNames {
  const mentions = note.mentions.slice(0, MOST_LINKED);
  const inPlay = basis.files.slice(0, MOST_LINKED).map(({ path }) => path);
  const spelled = mentions.map(({ text }) => text.replaceAll("\\", "/"));
  const guesses = spelled.flatMap((text) => [posix.normalize(text), posix.join(posix.dirname(ownPath), text)]);
  const known = new KnownPaths([...inPlay, ...[...new Set(guesses)].filter((path) => isFileInside(root, path))]);
  const names = new Map<string, FileRef>();
  for (const { mention, path, line } of resolveMentions(mentions, known, ownPath)) {
    if (!names.get(mention.text)?.line) names.set(mention.text, { path, line });
  }
  // Markdown's escapes can make a name read differently in the page.
  for (const path of [...inPlay, ...[...names.values()].map((file) => file.path)]) {
    if (!names.has(path)) names.set(path, { path, line: null });
  }
  return names;
}
