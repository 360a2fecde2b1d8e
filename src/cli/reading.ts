import { addReadCommands } from "./commands/read";
import { runProgram } from "./program";

export function runReading(args: readonly string[]): Promise<void> {
  return runProgram(args, addReadCommands);
}
