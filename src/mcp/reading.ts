import * as z from "zod";
import { briefingJson, listMatching } from "../core/actions/list";
import { type BriefingContext, writeBriefing, writeFallbackBriefing } from "../core/actions/resume";
import { count, escapeControls, showPath } from "../core/base/text/words";
import type { Checkpoint } from "../core/checkpoints/model";
import { type Survey, survey } from "../core/checkpoints/survey";
import { describeChange, filesBehindVerdict } from "../core/freshness/reasons";
import type { Project } from "../core/project/project";
import { selectFrom } from "../core/select/select";
import { ID, select } from "./arguments";
import { lineOf, ROW, rowOf } from "./rows";
import type { AddTool, Answer } from "./tool";

const USUAL_ROWS = 20;
const MOST_ROWS = 100;
const MOST_FILES = 100;

export function addReadingTools(addTool: AddTool): void {
  addTool({
    name: "resume",
    title: "Resume from a checkpoint",
    description:
      "Get a briefing on where the work stands, checked against HEAD: the verdict, the next step, what is not " +
      "verified, what not to redo, and what changed since. Call it before you explore the repository: at the start " +
      "of a task, after your context was compacted, or when asked to continue. It changes nothing.",
    effect: "reads",
    input: { id: ID },
    output: { id: z.string().nullable(), briefing: z.string(), fallback: z.boolean() },
    run: async ({ id }, { project, folder, session }) => {
      const found = await survey(project);
      const selected = await selectFrom(project, found, { purpose: "read", query: id || undefined, folder, session });
      if (!selected || selected.isStandIn)
        return withoutCheckpoint(
          project,
          { ...found, session },
          selected?.isFromOtherBranch ? selected.checkpoint : undefined,
        );
      const briefing = await writeBriefing(project, selected.checkpoint, { ...selected, session });
      // The briefing holds the note's words within a limit; the whole of them could flood the model's context.
      const data = { ...rowOf(selected.checkpoint), fallback: false, briefing };
      return { text: briefing, data, notices: selected.notices };
    },
  });

  addTool({
    name: "list",
    title: "List checkpoints",
    description:
      "List checkpoints of every branch, newest first, each with its verdict and next step. Use it to find another " +
      "task, or the automatic checkpoint that was taken before a command discarded work.",
    effect: "reads",
    input: {
      branch: z.string().optional().describe("Only this branch's."),
      limit: z.number().int().min(1).max(MOST_ROWS).optional().describe(`${USUAL_ROWS} by default.`),
    },
    output: { checkpoints: z.array(z.looseObject(ROW)), total: z.number() },
    run: async ({ branch, limit = USUAL_ROWS }, { project }) => {
      const { checkpoints: shown, matching, notices } = await listMatching(project, { branch, limit });
      const lines = shown.map((each) => lineOf(each, project.now()));
      if (matching > shown.length) lines.push(`And ${count(matching - shown.length, "older checkpoint")}.`);
      const data = { checkpoints: shown.map(rowOf), total: matching };
      return {
        text: lines.join("\n") || (branch ? `No checkpoints on ${branch}.` : "No checkpoints yet."),
        data,
        notices,
      };
    },
  });

  addTool({
    name: "check",
    title: "Check a checkpoint against HEAD",
    description:
      "Say whether a checkpoint still matches the code, and why not. Use it before you rely on one after a pull, a " +
      "rebase or a long pause. Fresh: as recorded. Drifted: small moves. Stale: its files changed, so its next step " +
      "may be done or wrong. Elsewhere: another branch's. Unknown: it cannot be told.",
    effect: "reads",
    input: { id: ID },
    output: ROW,
    run: async ({ id }, call) => {
      const { project } = call;
      const { checkpoint, notices } = await select(call, "read", id);
      const changed = filesBehindVerdict(checkpoint.freshness);
      const files = changed.slice(0, MOST_FILES);
      const lines = [
        lineOf(checkpoint, project.now()),
        ...checkpoint.freshness.reasons.map(({ message }) => escapeControls(message)),
        ...files.map((file) => `${showPath(file.path)}: ${escapeControls(describeChange(file))}`),
        ...(changed.length > files.length ? [`And ${count(changed.length - files.length, "more file")}.`] : []),
      ];
      const { freshness } = await briefingJson(project, checkpoint);
      const listed = freshness.files.filter(({ path }) => files.some((file) => file.path === path));
      const data = { ...rowOf(checkpoint), freshness: { ...freshness, files: listed } };
      return { text: lines.join("\n"), data, notices: [...notices, ...checkpoint.note.problems] };
    },
  });
}

/** An agent would take up whatever task it is briefed on, so another branch's is only named. */
async function withoutCheckpoint(
  project: Project,
  found: Survey & BriefingContext,
  elsewhere?: Checkpoint,
): Promise<Answer> {
  const remark = elsewhere
    ? `\nAnother branch has one, ${elsewhere.id}. Resume it by that id only if the user asks for that task.`
    : "";
  const briefing = (await writeFallbackBriefing(project, found)) + remark;
  return { text: briefing, data: { id: null, fallback: true, briefing }, notices: found.notices };
}
