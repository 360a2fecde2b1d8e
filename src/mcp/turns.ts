import * as z from "zod";
import { changedPaths, parseChosenPaths } from "../core/actions/restore";
import {
  describeFile,
  type ListedTurn,
  listTurns,
  marksOf,
  prepareTakeBack,
  takeBackJson,
  turnJson,
} from "../core/actions/turns";
import { describeAge } from "../core/base/text/time";
import { count, nameSome } from "../core/base/text/words";
import { list } from "./arguments";
import { PLAN_OUTPUT, ShownPlans } from "./plans";
import type { AddTool } from "./tool";

const USUAL_ROWS = 20;
const MOST_ROWS = 100;
const MOST_FILES = 20;

const TURN = {
  id: z.string(),
  prompt: z.string().nullable(),
  agent: z.string(),
  session: z.string().nullable(),
  files: z.array(z.looseObject({ path: z.string() })),
  totalFiles: z.number(),
};

export function addTurnTools(addTool: AddTool): void {
  addTool({
    name: "turns",
    title: "List agents' turns",
    description:
      "List what each prompt of a coding agent changed here, newest first, by edit tools and shell commands alike. " +
      "Use it to find which prompt changed a file, or the turn that the user wants taken back. diff shows one.",
    effect: "reads",
    input: {
      paths: list("Only turns that changed these files or folders."),
      limit: z.number().int().min(1).max(MOST_ROWS).optional().describe(`${USUAL_ROWS} by default.`),
    },
    output: { turns: z.array(z.looseObject(TURN)), total: z.number() },
    run: async ({ paths = [], limit = USUAL_ROWS }, { project, folder, session }) => {
      const all = await listTurns(project, parseChosenPaths(project, folder, paths));
      const shown = all.slice(0, limit);
      const lines = shown.map((turn) => lineOf(turn, session, project.now()));
      if (all.length > shown.length) lines.push(`And ${count(all.length - shown.length, "older turn")}.`);
      const turns = shown.map((turn) => {
        const json = turnJson(project.settings, turn);
        return { ...json, files: json.files.slice(0, MOST_FILES), totalFiles: json.files.length };
      });
      return { text: lines.join("\n") || "No turns.", data: { turns, total: all.length } };
    },
  });

  const plans = new ShownPlans();
  addTool({
    name: "revert",
    title: "Take back a turn",
    description:
      "Take back what one prompt changed. Other turns and the user's edits stay. Without confirm it only shows the " +
      "plan. Confirm only when the user wants that turn gone. HEAD never moves, and undo brings it back.",
    effect: "replaces",
    input: {
      id: z.string().describe("A turn's id, from turns."),
      paths: list("Only these files or folders. A file that someone else also changed is left out unless named."),
      onward: z.boolean().optional().describe("Also its session's later turns."),
      confirm: z.boolean().optional().describe("Carry out the plan."),
    },
    output: PLAN_OUTPUT,
    run: async ({ id, paths = [], onward = false, confirm }, call) => {
      const { project, folder, session } = call;
      const chosen = parseChosenPaths(project, folder, paths);
      const takeBack = await prepareTakeBack(project, { turn: id, onward, paths: chosen, session });
      const { text, data, notices } = await plans.settle(call, {
        key: JSON.stringify([takeBack.id, onward, chosen]),
        confirm,
        planner: takeBack.planner,
        apply: takeBack.apply,
        done: (plan) =>
          `Took back ${takeBack.name} in ${count(changedPaths(plan).length, "file")}. Read them again before editing.`,
        nothing: takeBack.nothing,
      });
      return { text, data: { ...takeBackJson(takeBack), ...data }, notices };
    },
  });
}

function lineOf(turn: ListedTurn, session: string | null, now: Date): string {
  const { id, prompt, agent, startedAt, files } = turn;
  const speaker = session !== null && turn.session === session ? "this session" : agent;
  const facts = [prompt && JSON.stringify(prompt), describeAge(startedAt, now), `by ${speaker}`, ...marksOf(turn)];
  return `${id}: ${facts.filter(Boolean).join(", ")}. Changed ${nameSome(files.map(describeFile), MOST_FILES) || "no file"}.`;
}
