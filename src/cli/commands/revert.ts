import type { Command } from "commander";
import { detectSession } from "../../core/actions/agents";
import { changedPaths, parseChosenPaths } from "../../core/actions/restore";
import { prepareTakeBack, type TakeBack, takeBackJson } from "../../core/actions/turns";
import { CheckpointError, type Problem } from "../../core/base/errors";
import { count, shellWord } from "../../core/base/text/words";
import { addCommand, type ConfirmOptions } from "../command";
import { planOutcome, settlePlan } from "../plans";

export function addRevertCommand(program: Command): void {
  addCommand<ConfirmOptions & { onward?: boolean }>(program, {
    usage: "revert <turn> [paths...]",
    summary: "Take back what one prompt changed, and keep everything else",
    details:
      "Other turns and your own edits stay. A file that you or another session also changed during the turn is left out unless you name it. HEAD never moves, and undo takes it back. Exits with 1 if there are conflicts.",
    examples: [
      "checkpoint revert t3f9a1c",
      "checkpoint revert t3f9a1c -- src/router.ts",
      "checkpoint revert t3f9a1c --onward    # and the later turns of its session",
    ],
    confirms: true,
    addOptions: (command) =>
      command.usage("[options] <turn> [-- paths...]").option("--onward", "also take back the session's later turns"),
    run: async ({ project, folder, args, afterDashes, options }) => {
      const [turn, ...extra] = args.slice(0, args.length - afterDashes.length);
      if (turn === undefined || extra.length > 0) {
        throw new CheckpointError("usage", "Name one turn.", "Run checkpoint turns to see them. Put paths after --.");
      }
      const takeBack = await prepareTakeBack(project, {
        turn,
        onward: options.onward,
        paths: parseChosenPaths(project, folder, afterDashes),
        session: detectSession(process.env),
      });
      const application = await settlePlan(project, options, takeBack.planner, takeBack.apply);
      const files = count(changedPaths(application.plan).length, "file");
      const outcome = planOutcome(project, application, {
        done: `Took back ${takeBack.name} in ${files}. To undo this: checkpoint undo`,
        nothing: takeBack.nothing,
        json: takeBackJson(takeBack),
      });
      return { ...outcome, notices: [...(outcome.notices ?? []), ...adviceOn(takeBack, options.onward)] };
    },
  });
}

function adviceOn({ id, skipped }: TakeBack, onward?: boolean): Problem[] {
  const example = skipped.find(({ sharedWith }) => sharedWith !== "commits");
  if (!example) return [];
  const command = `checkpoint revert ${id}${onward ? " --onward" : ""} -- ${shellWord(example.path)}`;
  return [
    { code: "shared", message: `To take back all that changed in such a file during the turn, name it: ${command}` },
  ];
}
