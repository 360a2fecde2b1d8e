import { shellWord } from "../../base/text/words";
import { describeLostNotes } from "../../checkpoints/recoverable";
import { survey } from "../../checkpoints/survey";
import { judgeOne } from "../../freshness/check";
import type { Project } from "../../project/project";
import { defaultCheckpoint, latestOn } from "../../select/rule";
import { hasHooks, placeFor } from "../agents/setup/detect";
import { BRIEFING_LINES, writeBriefing } from "../resume/briefing/briefing";
import type { HookEvent } from "./events";

/** A briefing for each project of the workspace. Null where there is neither a repository nor a note. */
export async function brief(projects: readonly Project[], event: HookEvent): Promise<string | null> {
  if (projects.some((project) => isBriefedByOwnHook(project, event))) return null;
  const briefings = await Promise.all(
    projects.map(async (project) => {
      const briefing = await briefingOf(project, event.session);
      return briefing && projects.length > 1 ? `In ${project.root}:\n${briefing}` : briefing;
    }),
  );
  return briefings.filter((briefing) => briefing !== null).join("\n\n") || null;
}

async function briefingOf(project: Project, session: string | null): Promise<string | null> {
  const found = await survey(project);
  const branch = found.status?.branch ?? null;
  const chosen = defaultCheckpoint(found.all, branch, { purpose: "read", session });
  if (!chosen && !project.repo) return null;
  const latest = latestOn(found.all, branch);
  const briefing = chosen
    ? await writeBriefing(project, await judgeOne(project, chosen, found.status), found)
    : "This branch has no checkpoint yet.";
  const remarks = [
    found.all.length === 0 && (await describeLostNotes(project)),
    latest && latest !== chosen && `This branch has a newer checkpoint: ${shellWord(latest.id)}.`,
    // An MCP server is seldom told which conversation calls it, so the model has to pass that on.
    session && `This conversation's session, for the checkpoint tools, is ${session}`,
  ].filter(Boolean);
  if (remarks.length === 0) return briefing;
  return [briefing, remarks.join(" ")].join(briefing.split("\n").length < BRIEFING_LINES ? "\n" : " · ");
}

function isBriefedByOwnHook({ root }: Project, { agent, configuredFor }: HookEvent): boolean {
  return (
    agent !== configuredFor &&
    [placeFor("project", root), placeFor("user", root)].some((place) => hasHooks(agent, place))
  );
}
