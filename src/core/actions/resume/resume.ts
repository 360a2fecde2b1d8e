import type { Problem } from "../../base/errors";
import { survey } from "../../checkpoints/survey";
import type { Project } from "../../project/project";
import { type SelectRequest, selectFrom } from "../../select/select";
import { briefingJson } from "../list/json";
import { writeBriefing } from "./briefing/briefing";
import { writeFallbackBriefing } from "./briefing/fallback";

export type Resumed = {
  readonly briefing: string;
  /** The checkpoint with its `briefing`. With no checkpoint, `id` is null and `fallback` is true. */
  readonly json: () => Record<string, unknown>;
  readonly notices: readonly Problem[];
};

/** The briefing for a checkpoint, by default the latest; with none at all, one built from the repository. */
export async function resume(project: Project, request: Omit<SelectRequest, "purpose"> = {}): Promise<Resumed> {
  const found = await survey(project);
  const selected = await selectFrom(project, found, { ...request, purpose: "read" });
  if (!selected) {
    const briefing = await writeFallbackBriefing(project, found);
    return { briefing, json: () => ({ id: null, fallback: true, briefing }), notices: found.notices };
  }
  const { checkpoint, isFromOtherBranch } = selected;
  const briefing = await writeBriefing(project, checkpoint, selected);
  const json = (): Record<string, unknown> => ({
    ...briefingJson(checkpoint),
    fallback: false,
    isFromOtherBranch,
    briefing,
  });
  // The briefing itself says when the checkpoint is another branch's.
  return { briefing, json, notices: selected.notices.filter(({ code }) => code !== "other-branch") };
}
