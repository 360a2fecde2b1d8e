import { addAllCommands } from "./commands/all";
import { runProgram } from "./program";

export function runAnyCommand(args: readonly string[]): Promise<void> {
  return runProgram(args, addAllCommands);
}
