import { describeFailure } from "../../base/errors";
import { listFlagged } from "../../git/index-entries";
import type { Status } from "../../git/status";
import { type Project, requireRepository } from "../../project/project";
import type { AgentEvent } from "../agents/payload";
import { followTurn, hasRunningTurn } from "../turns/hook";

/** The user waits for the end of every turn. */
const SECONDS_FOR_FLOOD = 2;

/** Records the turn and keeps the session's rolling checkpoint. Gives what was not saved, if anything. */
export async function keepWork(
  project: Project,
  event: AgentEvent,
  reading: Promise<Status>,
  signal: AbortSignal,
): Promise<string | null> {
  const results = await Promise.allSettled([
    endsWork(project, event) ? keepRolling(project, event, reading, signal) : null,
    reading.then((status) => followTurn(project, event, status)),
  ]);
  const [rolling] = results;
  const failed = results.find((result) => result.status === "rejected");
  if (!failed) return rolling.status === "fulfilled" ? rolling.value : null;
  const cause = signal.aborted ? "The hook ran out of time." : describeFailure(failed.reason);
  return `This session's work is not being saved. ${cause}`;
}

/** Some agents send nothing on Esc, so that turn's end is known only from the next prompt or the session's end. */
function endsWork(project: Project, event: AgentEvent): boolean {
  if (event.kind === "compact" || event.isCompacted) return true;
  if (event.isSubagent) return false;
  return event.kind === "stop" || ((event.kind === "prompt" || event.kind === "end") && hasRunningTurn(project, event));
}

async function keepRolling(
  project: Project,
  { session, agent }: AgentEvent,
  reading: Promise<Status>,
  signal: AbortSignal,
): Promise<string | null> {
  const [{ saveAutomatic }, editors, status] = await Promise.all([
    import("../automatic/save"),
    import("../../editors/window-client").then(({ askOpenWindow }) => askOpenWindow(project)),
    reading,
    // The snapshot's one other load of the index, which here runs beside the status and not after it.
    listFlagged(requireRepository(project)),
  ]);
  const request = { session, author: agent, editors, status, signal, secondsForFlood: SECONDS_FOR_FLOOD };
  const result = await saveAutomatic(project, { ...request, trigger: "session" });
  const isPartial = result.kind === "saved" && result.notices.some(({ code }) => code === "left-out-no-time");
  return isPartial
    ? "There are too many untracked files to save at every turn. Tracked edits are saved. Add the rest to .gitignore."
    : null;
}
