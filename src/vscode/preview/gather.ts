import { planOf } from "../../core/actions/finish";
import { fileReferences, validateCheckpoint } from "../../core/actions/validate";
import type { Recoverable } from "../../core/checkpoints/recoverable";
import { snapshotRefOf } from "../../core/checkpoints/snapshot-of";
import { continuedBy, taskOf } from "../../core/checkpoints/task";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { FileRef } from "../../core/notes/model";
import type { Project } from "../../core/project/project";
import type { FileNames } from "./markdown";
import type { PageFacts } from "./page";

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

function findFileNames(project: Project, checkpoint: JudgedCheckpoint): FileNames {
  const names = new Map<string, FileRef>();
  const references = fileReferences(project, checkpoint);
  for (const { mention, path, line } of references) {
    if (!names.get(mention.text)?.line) names.set(mention.text, { path, line });
  }
  // Markdown's escapes can make a name read differently in the page.
  for (const { path } of references) if (!names.has(path)) names.set(path, { path, line: null });
  return names;
}
