import type { Readable } from "node:stream";
import * as z from "zod";
import { compare, countLines, readPatch, unsavedTextNotices } from "../core/actions/compare";
import {
  adviceOn,
  changedPaths,
  parseChosenPaths,
  planRestore,
  refusePathAsId,
  restoreCheckpoint,
  showPath,
} from "../core/actions/restore";
import { maskCredentials } from "../core/base/secrets/credentials";
import { count } from "../core/base/text/words";
import { requireRepository } from "../core/project/project";
import { ID, list, select } from "./arguments";
import { PLAN_OUTPUT, ShownPlans } from "./plans";
import type { AddTool } from "./tool";

const PATHS = list("Only these files or folders.");
const MOST_FILES = 100;
const LONGEST_PATCH = 20_000;

export function addRestoringTools(addTool: AddTool): void {
  addTool({
    name: "diff",
    title: "Compare with a checkpoint",
    description:
      "Show how the code changed from a checkpoint to now, commits and uncommitted work alike, or to another " +
      "checkpoint. Use it when one is stale or drifted, and before a restore. A long patch is cut: narrow it with paths.",
    effect: "reads",
    input: {
      id: ID,
      to: z.string().optional().describe("Another checkpoint's id. By default, the files as they are now."),
      paths: PATHS,
      stat: z.boolean().optional().describe("List the files without the patch."),
    },
    output: {
      files: z.array(z.looseObject({ path: z.string(), change: z.enum(["added", "deleted", "modified"]) })),
      total: z.number(),
      patch: z.string().nullable(),
      isCut: z.boolean(),
    },
    run: async ({ id, to: other, paths = [], stat }, call) => {
      const { project, folder, signal } = call;
      const repo = requireRepository(project);
      const { checkpoint: from, notices } = await select(call, "read", id);
      const to = other ? (await select(call, "read", other)).checkpoint : undefined;
      const whole = await compare(project, { from, to, paths: parseChosenPaths(project, folder, paths), signal });
      const shown = { ...whole, differences: whole.differences.slice(0, MOST_FILES) };
      const counts = await countLines(repo, shown);
      const files = shown.differences.map(({ path, change }) => ({ path, change, ...counts.get(path) }));
      const start = stat ? null : await readPatch(repo, shown, readStart);
      const patch =
        start && start.length > LONGEST_PATCH ? start.slice(0, start.lastIndexOf("\n", LONGEST_PATCH) + 1) : start;
      const total = whole.differences.length;
      const isCut = patch !== start || total > files.length;
      const lines = [
        `${count(total, "file")} changed from ${from.id} to ${to?.id ?? "now"}.`,
        ...files.map(
          ({ path, change, added, removed }) =>
            `${change} ${showPath(path)} (${added == null ? "binary" : `+${added} -${removed}`})`,
        ),
        ...(patch ? [patch] : []),
        ...(isCut ? ["The rest is cut. Ask again with paths."] : []),
      ];
      const data = { from: from.id, to: to?.id ?? null, files, total, patch, isCut };
      return {
        text: lines.join("\n"),
        data,
        notices: [...notices, ...whole.notices, ...unsavedTextNotices(whole, from.id)],
      };
    },
  });

  const plans = new ShownPlans();
  addTool({
    name: "restore",
    title: "Restore a checkpoint's work",
    description:
      "Bring back the uncommitted work that a checkpoint holds, as after a command discarded it. Without confirm it " +
      "only shows the plan. Confirm only when the user wants those files changed. HEAD never moves, and the shell " +
      "command `checkpoint undo` takes it back. To learn what a checkpoint says, use resume instead.",
    effect: "replaces",
    input: {
      id: ID,
      paths: PATHS,
      mode: z
        .enum(["replace", "keep-edits", "exact"])
        .optional()
        .describe(
          "replace (the default): HEAD plus the saved edits, dropping edits made since. keep-edits: merge the saved " +
            "edits into the files as they are. exact: the saved files, whatever was committed since.",
        ),
      confirm: z.boolean().optional().describe("Carry out the plan."),
    },
    output: PLAN_OUTPUT,
    run: async ({ id, paths = [], mode = "replace", confirm }, call) => {
      const { project, folder } = call;
      const selected = await select(call, "change-files", id);
      if (id && paths.length === 0) refusePathAsId(project, folder, id, selected);
      const { checkpoint } = selected;
      const request = { mode, paths: parseChosenPaths(project, folder, paths) };
      const { application, text, data, notices } = await plans.settle(call, {
        key: JSON.stringify([checkpoint.absolutePath, request]),
        confirm,
        planner: (signal) => planRestore(project, checkpoint, request, signal),
        apply: (options) => restoreCheckpoint(project, checkpoint, request, options),
        done: (plan) => `Restored ${count(changedPaths(plan).length, "file")}. To take this back, run: checkpoint undo`,
        nothing: "There is nothing to restore.",
      });
      const advice = adviceOn(application.plan, checkpoint.id, mode);
      return { text, data: { id: checkpoint.id, mode, ...data }, notices: [...notices, ...advice] };
    },
  });
}

/** Reads well past the cut, so that a credential which straddles it is still recognised. */
async function readStart(patch: Readable): Promise<string> {
  let text = "";
  for await (const chunk of patch.setEncoding("utf8")) {
    text += chunk;
    if (text.length > 2 * LONGEST_PATCH) break;
  }
  return maskCredentials(text);
}
