import type { Problem } from "../../base/errors";
import { survey } from "../../checkpoints/survey";
import type { Project } from "../../project/project";
import { type SelectRequest, selectFrom } from "../../select/select";
import { type WhoseWork, whoseWork } from "../../turns/whose";
import { briefingJson } from "../list/json";
import { writeBriefing } from "./briefing/briefing";
import { writeFallbackBriefing } from "./briefing/fallback";

export type Resumed = {
  readonly briefing: string;
  /** The checkpoint with its `briefing`. With no checkpoint, `id` is null and `fallback` is true. */
  readonly json: () => Promise<Record<string, unknown>>;
  readonly notices: readonly Problem[];
};

/** The briefing for a checkpoint, by default the latest; with none at all, one built from the repository. */
export async function resume(project: Project, request: Omit<SelectRequest, "purpose"> = {}): Promise<Resumed> {
  const found = await survey(project);
  const selected = await selectFrom(project, found, { ...request, purpose: "read" });
  const { session = null } = request;
  const whose = async (): Promise<WhoseWork | null> => found.status && whoseWork(project, found.status, session);
  if (!selected) {
    const briefing = await writeFallbackBriefing(project, { ...found, session });
    return {
      briefing,
      json: async () => ({ id: null, fallback: true, whoseWork: await whose(), briefing }),
      notices: found.notices,
    };
  }
  const { checkpoint, isFromOtherBranch } = selected;
  const briefing = await writeBriefing(project, checkpoint, { ...selected, session });
  const json = async (): Promise<Record<string, unknown>> => ({
    ...(await briefingJson(project, checkpoint)),
    fallback: false,
    isFromOtherBranch,
    whoseWork: await whose(),
    briefing,
  });
  // The briefing itself says when the checkpoint is another branch's.
  return { briefing, json, notices: selected.notices.filter(({ code }) => code !== "other-branch") };
}
