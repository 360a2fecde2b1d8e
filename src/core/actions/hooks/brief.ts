import { shellWord } from "../../base/text/words";
import { describeLostNotes } from "../../checkpoints/recoverable";
import { survey } from "../../checkpoints/survey";
import { judgeOne } from "../../freshness/check";
import type { Status } from "../../git/status";
import type { Project } from "../../project/project";
import { defaultCheckpoint, latestOn } from "../../select/rule";
import { BRIEFING_LINES, writeBriefing } from "../resume/briefing/briefing";
import { describeSurroundings } from "../resume/briefing/surroundings";

/** Null where there is neither a repository nor a note. */
export async function brief(project: Project, session: string | null, status?: Status): Promise<string | null> {
  const found = await survey(project, status);
  const branch = found.status?.branch ?? null;
  const chosen = defaultCheckpoint(found.all, branch, { purpose: "read", session });
  if (!chosen && !project.repo) return null;
  const latest = latestOn(found.all, branch);
  const context = { ...found, session };
  const briefing = chosen
    ? await writeBriefing(project, await judgeOne(project, chosen, found.status), context)
    : ["This branch has no checkpoint yet.", ...(await describeSurroundings(project, context))].join("\n");
  const remarks = [
    found.all.length === 0 && (await describeLostNotes(project)),
    latest && latest !== chosen && `This branch has a newer checkpoint: ${shellWord(latest.id)}.`,
    // An MCP server is seldom told which conversation calls it, so the model has to pass that on.
    session && `This conversation's session, for the checkpoint tools, is ${session}`,
  ].filter(Boolean);
  if (remarks.length === 0) return briefing;
  return [briefing, remarks.join(" ")].join(briefing.split("\n").length < BRIEFING_LINES ? "\n" : " · ");
}
