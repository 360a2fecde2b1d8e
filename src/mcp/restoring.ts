import type { Readable } from "node:stream";
import * as z from "zod";
import { type Comparison, compare, countLines, readPatch, unsavedTextNotices } from "../core/actions/compare";
import {
  adviceOn,
  changedPaths,
  describeWaitingText,
  parseChosenPaths,
  planRestore,
  planUndo,
  refusePathAsId,
  restoreCheckpoint,
  showPath,
  undoChanges,
} from "../core/actions/restore";
import { compareTurn, namesTurn, openTurn } from "../core/actions/turns";
import { CheckpointError, type Problem } from "../core/base/errors";
import { maskCredentials } from "../core/base/secrets/credentials";
import { count } from "../core/base/text/words";
import { requireRepository } from "../core/project/project";
import { ID, list, select } from "./arguments";
import { PLAN_OUTPUT, ShownPlans } from "./plans";
import type { AddTool, Call } from "./tool";

const PATHS = list("Only these files or folders.");
const CONFIRM = z.boolean().optional().describe("Carry out the plan.");
const MOST_FILES = 100;
const LONGEST_PATCH = 20_000;

export function addRestoringTools(addTool: AddTool): void {
  addTool({
    name: "diff",
    title: "Compare with a checkpoint",
    description:
      "Show how the code changed from a checkpoint to now, commits and uncommitted work alike, or to another " +
      "checkpoint; or, with a turn's id, what that turn changed. Use it when one is stale or drifted, and before a restore. A long patch is cut: narrow it with paths.",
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
      const { project, folder } = call;
      const repo = requireRepository(project);
      const { whole, from, to, span, notices } = await compareNamed(
        call,
        id,
        other,
        parseChosenPaths(project, folder, paths),
      );
      const shown = { ...whole, differences: whole.differences.slice(0, MOST_FILES) };
      const counts = await countLines(repo, shown);
      const files = shown.differences.map(({ path, change }) => ({ path, change, ...counts.get(path) }));
      const start = stat ? null : await readPatch(repo, shown, readStart);
      const patch =
        start && start.length > LONGEST_PATCH ? start.slice(0, start.lastIndexOf("\n", LONGEST_PATCH) + 1) : start;
      const total = whole.differences.length;
      const isCut = patch !== start || total > files.length;
      const lines = [
        `${count(total, "file")} changed ${span}.`,
        ...files.map(
          ({ path, change, added, removed }) =>
            `${change} ${showPath(path)} (${added == null ? "binary" : `+${added} -${removed}`})`,
        ),
        ...(patch ? [patch] : []),
        ...(isCut ? ["The rest is cut. Ask again with paths."] : []),
      ];
      const data = { from, to, files, total, patch, isCut };
      return {
        text: lines.join("\n"),
        data,
        notices,
      };
    },
  });

  const plans = new ShownPlans();
  addTool({
    name: "restore",
    title: "Restore a checkpoint's work",
    description:
      "Bring back the uncommitted work that a checkpoint holds, as after a command discarded it. Without confirm it " +
      "only shows the plan. Confirm only when the user wants those files changed. HEAD never moves, and undo " +
      "takes it back. To learn what a checkpoint says, use resume instead.",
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
      confirm: CONFIRM,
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
        done: (plan) => `Restored ${count(changedPaths(plan).length, "file")}. To take this back, call undo.`,
        nothing: "There is nothing to restore.",
      });
      const advice = adviceOn(application.plan, checkpoint.id, mode);
      return { text, data: { id: checkpoint.id, mode, ...data }, notices: [...notices, ...advice] };
    },
  });

  addTool({
    name: "undo",
    title: "Undo a restore",
    description:
      "Take back the last restore, adoption, revert, pause or undo in this worktree, whoever made it. Only the files that it " +
      "changed are touched, and a second undo redoes it. Without confirm it only shows the plan, which says what it undoes.",
    effect: "replaces",
    input: { confirm: CONFIRM },
    output: PLAN_OUTPUT,
    run: async ({ confirm }, call) => {
      const { project } = call;
      const { application, text, data, notices } = await plans.settle(call, {
        key: "undo",
        confirm,
        planner: (signal) => planUndo(project, undefined, signal),
        apply: (options) => undoChanges(project, undefined, options),
        done: (plan) => `Returned ${count(changedPaths(plan).length, "file")} to the state before.`,
        nothing: "The files are already as they were before.",
      });
      return { text, data, notices: [...notices, ...describeWaitingText(application.plan)] };
    },
  });
}

type Compared = {
  readonly whole: Comparison;
  readonly from: string;
  readonly to: string | null;
  /** Completes "3 files changed …". */
  readonly span: string;
  readonly notices: readonly Problem[];
};

async function compareNamed(call: Call, id?: string, other?: string, paths?: readonly string[]): Promise<Compared> {
  const { project, signal } = call;
  if (id && namesTurn(project, id)) {
    if (other) throw new CheckpointError("usage", "A turn is shown by itself.", "Call diff again without `to`.");
    const { turn } = await openTurn(project, id);
    const whole = await compareTurn(project, turn, paths);
    return { whole, from: turn.id, to: null, span: `in the turn ${turn.id}`, notices: whole.notices };
  }
  const { checkpoint: from, notices } = await select(call, "read", id);
  const to = other ? (await select(call, "read", other)).checkpoint : undefined;
  const whole = await compare(project, { from, to, paths, signal });
  return {
    whole,
    from: from.id,
    to: to?.id ?? null,
    span: `from ${from.id} to ${to?.id ?? "now"}`,
    notices: [...notices, ...whole.notices, ...unsavedTextNotices(whole, from.id)],
  };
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
