import { CheckpointError, type Problem } from "../../base/errors";
import { resolveInside } from "../../base/files/paths";
import { isFolder } from "../../base/files/read";
import { maskCredentials, REDACTED } from "../../base/secrets/credentials";
import { MINUTE } from "../../base/text/time";
import { count } from "../../base/text/words";
import { describeRun } from "../../checkpoints/checks";
import { digestOfCode } from "../../checkpoints/code-digest";
import type { Checkpoint } from "../../checkpoints/model";
import { judgeOne } from "../../freshness/check";
import type { JudgedCheckpoint } from "../../freshness/model";
import { waitForWorkingTree } from "../../git/lock";
import { readStatus } from "../../git/status";
import { checksIn, mergeChecks, shownCommand } from "../../notes/check-lines";
import type { CheckCommand, CheckRun, RecordedCheck } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { reviseCheckpoint } from "../save/update";
import { validChecks } from "../save/user-input";
import { unapprovedAmong } from "./approvals";
import { runInShell, type ShellOptions } from "./shell";

export type RunOptions = Pick<ShellOptions, "signal" | "onOutput"> & {
  /** For each check, in place of the setting. */
  readonly timeLimitSeconds?: number;
  readonly onStart?: (check: CheckCommand) => void;
  /** "passed", "failed" or "timed out". */
  readonly onEnd?: (result: string) => void;
};

export type Verified = {
  readonly checkpoint: JudgedCheckpoint;
  /** The commands of this run that did not exit with 0. */
  readonly failed: readonly CheckCommand[];
  readonly notices: readonly Problem[];
};

/** The checkpoint's checks and those to add. Refuses where a run would say nothing about its work. */
export function checksToRun(
  project: Project,
  checkpoint: JudgedCheckpoint,
  added: readonly CheckCommand[] = [],
): RecordedCheck[] {
  requireRepository(project);
  const { id, automatic, branch, freshness, note } = checkpoint;
  const refuse = (why: string, hint: string): never => {
    throw new CheckpointError("cannot-verify", `${id} ${why}.`, hint);
  };
  if (automatic) refuse("is an automatic checkpoint, which has no checks", "Save a checkpoint with --run COMMAND.");
  if (freshness.verdict === "elsewhere") refuse(`belongs to ${branch}`, "Switch to that branch first.");
  if (freshness.putAway.length > 0) refuse("is paused, so its work is not in the tree", "Restore its snapshot first.");
  const checks = mergeChecks(checksIn(note), validChecks(project, added));
  const redacted = checks.find(({ command }) => command.includes(REDACTED));
  if (redacted) {
    refuse(
      `has a check whose credential was not kept: ${shownCommand(redacted)}`,
      "Take the credential from the environment, and run: checkpoint update --replace checks --run COMMAND",
    );
  }
  return checks;
}

/**
 * Runs approved commands one after another, whatever their results, and records each as it ends. The note keeps its
 * date and its verdict. This is the only place that runs a command from a note.
 */
export async function runChecks(
  project: Project,
  start: Checkpoint,
  checks: readonly CheckCommand[],
  options: RunOptions = {},
): Promise<Verified> {
  const repo = requireRepository(project);
  const [unapproved] = unapprovedAmong(project, checks);
  if (unapproved) {
    const message = `Nothing was run, because ${shownCommand(unapproved)} is not approved in this clone.`;
    throw new CheckpointError("not-approved", message, "Run checkpoint verify in a terminal, which asks.");
  }
  const codeNow = async (): Promise<string> => {
    await waitForWorkingTree(repo, options.signal);
    return digestOfCode(project, await readStatus(repo, options.signal), start.path);
  };
  let [checkpoint, code] = [start, await codeNow()];
  const failed: CheckCommand[] = [];
  const notices: Problem[] = [];
  for (const { command, folder } of checks) {
    options.onStart?.({ command: maskCredentials(command), folder });
    const at = project.now().getTime();
    const run: CheckRun = { at, code, ...(await runCheck(project, { command, folder }, options)) };
    const recorded = { command: maskCredentials(command), folder, run };
    ({ checkpoint } = await reviseCheckpoint(project, checkpoint, ({ note }) => ({
      checks: mergeChecks(checksIn(note), [recorded]),
    })));
    if (run.exitCode !== 0) failed.push(recorded);
    options.onEnd?.(describeRun(run));
    code = await codeNow();
    if (code !== run.code) notices.push(changedMeanwhile(recorded));
    if (recorded.command !== command) notices.push(cannotRunAgain(recorded));
  }
  return { checkpoint: await judgeOne(project, checkpoint), failed, notices };
}

async function runCheck(
  { root, settings }: Project,
  { command, folder }: CheckCommand,
  { signal, onOutput, timeLimitSeconds }: RunOptions,
): Promise<Omit<CheckRun, "at" | "code">> {
  const cwd = folder === undefined ? root : resolveInside(root, folder);
  if (cwd === null || !isFolder(cwd))
    return { exitCode: 1, output: `Its folder, ${folder}, is not in the repository.` };
  const timeLimit = timeLimitSeconds === undefined ? settings.checkMinutes * MINUTE : timeLimitSeconds * 1000;
  return runInShell(command, { cwd, timeLimit, signal, onOutput });
}

/** For commands that a program gave, which are only listed. */
export function notRunNotices({ length }: readonly CheckCommand[]): Problem[] {
  const message = `Listed ${count(length, "check")} without running anything. The user can run: checkpoint verify`;
  return length > 0 ? [{ code: "check-not-run", message }] : [];
}

function changedMeanwhile(check: CheckCommand): Problem {
  const message = `Files that git does not ignore changed while ${shownCommand(check)} ran, so its result is outdated. If it writes them itself, add them to .gitignore.`;
  return { code: "changed-during-check", message };
}

function cannotRunAgain(check: CheckCommand): Problem {
  const message = `${shownCommand(check)} cannot be run again, as its credential was not kept. Take that from the environment instead.`;
  return { code: "check-redacted", message };
}
