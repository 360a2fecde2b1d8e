import type { Project } from "../../project/project";
import { requireRepository } from "../../project/project";
import type { Turn } from "../../turns/model";
import type { RunningTurn } from "../../turns/running";
import type { Identify, WorkState } from "../../turns/work-state";
import { changesBetween } from "./changes";
import { markShared } from "./sharing";

/** A running turn as it stands, given the files as they are now. Null while it has changed nothing. */
export async function turnSoFar(
  project: Project,
  running: RunningTurn,
  end: WorkState,
  identify: Identify,
): Promise<Turn | null> {
  const { id, agent, session, prompt, startedAt, isUnprompted, start } = running;
  const { files, leftOut, headMoves } = await changesBetween(project, start, end, identify);
  // A log or a build that is too large to hold may change all day.
  const hasChanges =
    files.length > 0 ||
    leftOut.some(({ reason }) => reason === "secret" || reason === "encrypted") ||
    (headMoves.length > 0 && start.head !== end.head);
  if (!hasChanges) return null;
  return {
    ...{ id, agent, session, prompt, startedAt, isUnprompted, endedAt: null, isEndReported: false },
    ...{ head: end.head, branch: end.branch, headMoves, leftOut },
    files: markShared(requireRepository(project), running, files, project.now().getTime()),
  };
}
