import { writeBriefing } from "../../briefing/briefing";
import { latestOn } from "../../checkpoints/find";
import { judgeOne, survey } from "../../checkpoints/select";
import type { Project } from "../../project";
import { shellWord } from "../../text/words";
import { isSetUp, placeFor } from "../setup/detect";
import { startingPoint } from "../starting-point";
import type { HookEvent } from "./events";

/** One briefing for each project that has a checkpoint for its branch. */
export async function brief(projects: readonly Project[], event: HookEvent): Promise<string | null> {
  if (projects.some((project) => isBriefedByOwnHook(project, event))) return null;
  const briefings = await Promise.all(projects.map((project) => briefingOf(project, event.session)));
  const named = projects.flatMap(({ root }, index) => {
    const briefing = briefings[index];
    return briefing ? [projects.length > 1 ? `In ${root}:\n${briefing}` : briefing] : [];
  });
  if (named.length === 0 && !projects.some(({ repo }) => repo)) return null;
  // An MCP server is not told which conversation calls it, so the model has to pass that on.
  const session = event.session ? ` (This conversation's session, for the checkpoint tools: ${event.session})` : "";
  return (named.join("\n\n") || "This branch has no checkpoint yet.") + session;
}

async function briefingOf(project: Project, session: string | null): Promise<string | null> {
  const found = await survey(project);
  const chosen = startingPoint(found, session);
  if (!chosen) return null;
  const briefing = await writeBriefing(project, await judgeOne(project, chosen, found.status), found);
  const latest = latestOn(found.all, found.status?.branch ?? null);
  return latest && latest !== chosen ? `${briefing} (A newer one on this branch: ${shellWord(latest.id)})` : briefing;
}

function isBriefedByOwnHook({ root }: Project, { agent, configuredFor }: HookEvent): boolean {
  return (
    agent !== configuredFor &&
    [placeFor("project", root), placeFor("user", root)].some((place) => isSetUp(agent, place))
  );
}
