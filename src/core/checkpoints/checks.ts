import { momentOf } from "../base/text/time";
import type { Status } from "../git/status";
import { checksIn } from "../notes/check-lines";
import { isNotePath } from "../notes/locations";
import type { CheckRun, RecordedCheck } from "../notes/model";
import type { Project } from "../project/project";
import { digestOfCode } from "./code-digest";
import type { Checkpoint } from "./model";

/** `outdated` is also for a command that has not run yet, whose `run` is absent. */
export type CheckStatus = "passed" | "failed" | "outdated";

/** A recorded command, judged against the code as it is now. */
export type Check = RecordedCheck & { readonly status: CheckStatus };

/** Looks at the code once for all the checkpoints, and not at all when none of them has run a check. */
export async function judgeChecks(
  project: Project,
  checkpoints: readonly Checkpoint[],
  status: Status | null,
): Promise<(checkpoint: Checkpoint) => Check[]> {
  // A note among the project's own files counts as code, except for its own checks, whose results it records.
  const ownFile = ({ path }: Checkpoint): string | undefined => (isNotePath(project.settings, path) ? undefined : path);
  const withRuns = checkpoints.filter(({ note }) => note.state?.checks?.some(({ run }) => run));
  const codes = new Map<string | undefined, string>();
  if (status && project.repo) {
    for (const file of new Set(withRuns.map(ownFile))) codes.set(file, await digestOfCode(project, status, file));
  }
  return (checkpoint) =>
    checksIn(checkpoint.note).map((check) => ({
      ...check,
      status: statusOf(check.run, codes.get(ownFile(checkpoint))),
    }));
}

function statusOf(run: CheckRun | undefined, code: string | undefined): CheckStatus {
  if (!run || run.code !== code) return "outdated";
  return run.exitCode === 0 ? "passed" : "failed";
}

/** "passed", "failed", "timed out", "not run" or "outdated, last passed". */
export function describeCheckStatus({ status, run }: Check): string {
  if (!run) return "not run";
  return status === "outdated" ? `outdated, last ${describeRun(run)}` : describeRun(run);
}

export function describeRun({ timedOut, exitCode }: CheckRun): string {
  return timedOut ? "timed out" : exitCode === 0 ? "passed" : "failed";
}

/** A check as programs read it. */
export function checkJson({ command, folder, status, run }: Check): {
  command: string;
  folder: string;
  status: CheckStatus;
  ranAt: string | null;
  exitCode: number | null;
  timedOut: boolean;
  output: string;
} {
  return {
    command,
    folder: folder ?? ".",
    status,
    ranAt: run ? momentOf(new Date(run.at)).iso : null,
    exitCode: run?.exitCode ?? null,
    timedOut: run?.timedOut ?? false,
    output: run?.output ?? "",
  };
}
