import type { Command } from "commander";
import { checkpointJson } from "../../core/actions/list";
import { validateCheckpoint } from "../../core/actions/validate";
import { count, oneLine } from "../../core/base/text/words";
import { addCommand, EXIT, select } from "../command";

export function addValidateCommand(program: Command): void {
  addCommand<{ strict?: boolean }>(program, {
    usage: "validate [id]",
    summary: "Report a note's problems, with their lines",
    details: "Exits with 1 if there are any.",
    examples: ["checkpoint validate", "checkpoint validate HANDOFF.md --strict"],
    addOptions: (command) =>
      command.option("--strict", "also refuse a note that is unfinished, such as one with a TODO"),
    run: async (call) => {
      const { project, args, options } = call;
      const { checkpoint, notices } = await select(call, "read", args[0]);
      const problems = await validateCheckpoint(project, checkpoint, { strict: options.strict === true });
      const { path } = checkpoint;
      const lines = problems.map(({ line, message, code }) => oneLine(`${path}:${line ?? 1}: ${message} (${code})`));
      return {
        json: () => checkpointJson(checkpoint, problems),
        text: () =>
          [...lines, lines.length > 0 ? `${count(lines.length, "problem")}.` : `${path} has no problems.`].join("\n"),
        notices,
        exitCode: problems.length > 0 ? EXIT.no : EXIT.done,
      };
    },
  });
}
