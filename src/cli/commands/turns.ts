import type { Command } from "commander";
import { parseChosenPaths, showPath } from "../../core/actions/restore";
import { describeFile, type ListedTurn, listTurns, marksOf, titleOf, turnJson } from "../../core/actions/turns";
import { describeAge } from "../../core/base/text/time";
import { count, nameSome, oneLine, shorten } from "../../core/base/text/words";
import { addCommand, atLeastOne } from "../command";
import { styled } from "../output";
import { addRevertCommand } from "./revert";

const USUAL_ROWS = 20;
const NONE_YET = "No turns here. A coding agent's prompts are recorded once you have run checkpoint setup for it.";

export function addTurnCommands(program: Command): void {
  addCommand<{ limit?: number }>(program, {
    usage: "turns [paths...]",
    summary: "List what each prompt of a coding agent changed, newest first",
    details: "With paths, only the turns that changed one of them.",
    examples: ["checkpoint turns", "checkpoint turns -- src/router.ts    # which prompts changed this file"],
    addOptions: (command) =>
      command
        .usage("[options] [-- paths...]")
        .option("--limit <count>", `only the newest so many (${USUAL_ROWS} by default, all with --json)`, atLeastOne),
    run: async ({ project, folder, args, options: { limit } }) => {
      const paths = parseChosenPaths(project, folder, args);
      const turns = await listTurns(project, paths);
      const none = paths ? `No turn changed ${nameSome(paths.map(showPath))}.` : NONE_YET;
      return {
        json: () => turns.slice(0, limit).map((turn) => turnJson(project.settings, turn)),
        text: () => describeTurns(turns, limit ?? USUAL_ROWS, project.now()) || none,
      };
    },
  });
  addRevertCommand(program);
}

function describeTurns(turns: readonly ListedTurn[], limit: number, now: Date): string {
  const rows = turns.slice(0, limit).map((turn) => describeTurn(turn, now));
  const left = turns.length - rows.length;
  const more = `And ${count(left, "older turn")}. To see all: checkpoint turns --limit ${turns.length}`;
  return [...rows, ...(left > 0 ? [more] : [])].join("\n");
}

function describeTurn(turn: ListedTurn, now: Date): string {
  const { id, agent, session, startedAt, files } = turn;
  const marks = marksOf(turn).join(", ");
  const isAllTakenBack = files.every(({ isTakenBack }) => isTakenBack);
  const names = files.map((file) => (isAllTakenBack ? showPath(file.path) : describeFile(file)));
  const speaker = session === null ? agent : `${agent} ${session.slice(-8)}`;
  const facts = [nameSome(names) || "no file", describeAge(startedAt, now), speaker];
  return [
    `${styled("yellow", id)}  ${styled("bold", shorten(titleOf(turn), 72))}${marks && `  ${styled("cyan", marks)}`}`,
    `${" ".repeat(id.length)}  ${styled("dim", oneLine(facts.join(" · ")))}`,
  ].join("\n");
}
