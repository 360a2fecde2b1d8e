import { type Command, InvalidArgumentError } from "commander";
import { runChecks, type Verified } from "../core/actions/checks";
import { checkIn } from "../core/actions/save";
import { type Check, describeCheckStatus } from "../core/checkpoints/checks";
import type { Checkpoint } from "../core/checkpoints/model";
import { shownCommand } from "../core/notes/check-lines";
import type { CheckCommand } from "../core/notes/model";
import { type Call, interruption, repeatable } from "./command";
import { say, styled } from "./output";

const LONGEST_TIMEOUT = 86_400;
const STATUS_STYLES = { passed: "green", failed: "red", outdated: "yellow" } as const;

export type RunFlags = { run?: string[]; timeout?: number };

export function addRunOptions(command: Command): void {
  command
    .option("--run <command>", "run a check, and record it so that verify can run it again (repeatable)", repeatable)
    .option("--timeout <seconds>", "end a check that takes longer, in place of the checkMinutes setting", seconds);
}

function seconds(value: string): number {
  if (/^\d+(?:\.\d+)?$/.test(value) && Number(value) > 0 && Number(value) <= LONGEST_TIMEOUT) return Number(value);
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and up to ${LONGEST_TIMEOUT}.`);
}

/** A command runs where it was typed. */
export function typedChecks({ project, folder }: Call<unknown>, commands: readonly string[] = []): CheckCommand[] {
  return commands.map((command) => checkIn(project, folder, command));
}

/** What they print goes to stderr as it comes, so that stdout stays the result. */
export function runAndShow(
  { project, options }: Call<RunFlags>,
  checkpoint: Checkpoint,
  checks: readonly CheckCommand[],
): Promise<Verified> {
  // A check has a process group of its own, which a terminal that closes would leave running.
  process.once("SIGHUP", () => process.exit(129));
  return runChecks(project, checkpoint, checks, {
    timeLimitSeconds: options.timeout,
    signal: interruption(),
    onStart: (check) => say(styled("dim", `$ ${shownCommand(check)}`)),
    onOutput: say,
  });
}

export function describeChecks(checks: readonly Check[]): string {
  const width = Math.max(...checks.map((check) => describeCheckStatus(check).length));
  return checks
    .map(
      (check) =>
        `${styled(STATUS_STYLES[check.status], describeCheckStatus(check).padEnd(width))}  ${shownCommand(check)}`,
    )
    .join("\n");
}
