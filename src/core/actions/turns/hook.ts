import type { Status } from "../../git/status";
import type { Project } from "../../project/project";
import { runningKeys } from "../../turns/activity";
import { sessionKey } from "../../turns/folder";
import type { AgentEvent } from "../agents/payload";
import { beginSession, beginTurn, endTurn, type Stopped } from "./record";

/** Begins or ends a turn, as the event says. A subagent's work belongs to its parent's turn. */
export async function followTurn(
  project: Project,
  event: AgentEvent & Pick<Stopped, "isContinued">,
  status: Status,
): Promise<void> {
  const { kind, agent, session, prompt, turn, isContinued } = event;
  if (!project.repo || !project.settings.snapshots || event.isSubagent) return;
  if (kind === "start") await beginSession(project, event, status);
  if (kind === "prompt") await beginTurn(project, { agent, session, prompt, agentTurn: turn }, status);
  if (kind === "stop" || kind === "end")
    await endTurn(project, { agent, session, isEndReported: kind === "stop", isContinued }, status);
}

export function hasRunningTurn({ repo }: Project, event: AgentEvent): boolean {
  return repo !== null && runningKeys(repo).includes(sessionKey(event));
}
