import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { CheckpointError, errnoOf } from "../core/base/errors";
import { addCommonOptions, describeExamples, EXIT } from "./command";
import { reportError } from "./output";

const EXAMPLES = [
  'checkpoint save "Chat routing" --next "Reproduce on staging"',
  "checkpoint list      # every checkpoint, judged against HEAD",
  "checkpoint resume    # where you were, and what moved since",
];

/** With the command of this name, and perhaps no other. */
export async function buildProgram(name?: string): Promise<Command> {
  const program = new Command("checkpoint")
    .description("Save your working state, see whether it still matches HEAD, and get back to it.")
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText("before", describeExamples(EXAMPLES))
    .addHelpText("after", "\nExit codes: 0 done, 1 the answer is no, 2 it could not be done.");
  const addCommands = await commandsFor(name);
  addCommands(addCommonOptions(program));
  return program;
}

/** Loading all commands takes a third of a short run, so the commonest load only their own. */
async function commandsFor(name: string | undefined): Promise<(program: Command) => void> {
  switch (name) {
    case "save":
    case "update":
      return (await import("./commands/write")).addWriteCommands;
    case "list":
    case "show":
    case "resume":
    case "check":
      return (await import("./commands/read")).addReadCommands;
    default:
      return (await import("./commands/all")).addAllCommands;
  }
}

export async function runProgram(args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error) => process.exit(errnoOf(error) === "EPIPE" ? process.exitCode : EXIT.failed));
  const program = await buildProgram(args[0]);
  try {
    await program.parseAsync(args.length === 0 ? ["--help"] : args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    process.exitCode = EXIT.failed;
    if (error.code === "commander.help") return;
    const name = args.find((arg) => program.commands.some((command) => command.name() === arg));
    reportError(usageError(error, name), args.includes("--json"));
  }
}

function usageError(error: CommanderError, commandName: string | undefined): CheckpointError {
  const [problem = "", suggestion] = error.message.replace(/^error: /, "").split(/\n(?=\(Did you mean)/);
  const help = `Run checkpoint ${commandName ? `${commandName} ` : ""}--help.`;
  const message = `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.?$/, ".")}`;
  return new CheckpointError("usage", message, suggestion?.slice(1, -1) ?? help);
}
