import type { Command } from "commander";
import { approve, checksToRun, describeForApproval, unapprovedAmong } from "../../core/actions/checks";
import { checkpointJson } from "../../core/actions/list";
import { CheckpointError } from "../../core/base/errors";
import { count, listLines } from "../../core/base/text/words";
import type { CheckCommand } from "../../core/notes/model";
import { addRunOptions, describeChecks, type RunFlags, runAndShow, typedChecks } from "../check-report";
import { addCommand, type ConfirmOptions, confirm, EXIT, select } from "../command";
import { say } from "../output";

export function addVerifyCommand(program: Command): void {
  addCommand<RunFlags & ConfirmOptions>(program, {
    usage: "verify [id]",
    summary: "Run a checkpoint's checks again, and record the results",
    details: "Exits with 1 if one fails. A command that you have not yet approved in this clone is shown first.",
    examples: ["checkpoint verify", 'checkpoint verify --run "npm run lint"    # add a check'],
    confirms: true,
    addOptions: addRunOptions,
    run: async (call) => {
      const { project, args, options } = call;
      const { checkpoint } = await select(call, "rewrite-note", args[0]);
      const typed = typedChecks(call, options.run);
      const checks = checksToRun(project, checkpoint, typed);
      if (checks.length === 0) {
        const hint = 'Add one, as in: checkpoint verify --run "npm test"';
        throw new CheckpointError("no-checks", `${checkpoint.id} has no checks to run.`, hint);
      }
      if (options.dryRun) {
        const waiting = unapprovedAmong(project, checks);
        return {
          json: () => checks.map((check) => ({ command: check.command, approved: !waiting.includes(check) })),
          text: () => [`This runs ${count(checks.length, "command")}:`, ...listed(checks)].join("\n"),
        };
      }
      await approve(project, typed);
      const unapproved = unapprovedAmong(project, checks);
      if (unapproved.length > 0) await askToRun(options, unapproved);
      await approve(project, unapproved);
      const { checkpoint: after, failed, notices } = await runAndShow(call, checkpoint, checks);
      return {
        json: () => ({ ...checkpointJson(after), notices }),
        text: () => describeChecks(after.checks),
        notices,
        exitCode: failed.length === 0 ? EXIT.done : EXIT.no,
      };
    },
  });
}

async function askToRun(options: ConfirmOptions, checks: readonly CheckCommand[]): Promise<void> {
  const opening = `This checkpoint has ${count(checks.length, "command")} that you have not approved in this clone:`;
  const plan = [opening, ...listed(checks)].join("\n");
  if (options.yes) say(plan);
  await confirm(options, plan, "Approve and run?").catch((error: unknown) => {
    if (!(error instanceof CheckpointError && error.code === "needs-yes")) throw error;
    const hint = "Run checkpoint verify in a terminal, or add --yes if you have read the commands and trust them.";
    throw new CheckpointError("not-approved", "Nothing was run.", hint);
  });
}

function listed(checks: readonly CheckCommand[]): string[] {
  return listLines(checks.map(describeForApproval), Infinity);
}
