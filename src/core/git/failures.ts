import { CheckpointError, diskFull, errnoOf, messageOf, noFolder, readOnly } from "../base/errors";
import { isFolder } from "../base/files/read";
import type { GitResult } from "./run";

/** A git command that ended badly. Its own words are kept for a caller that can say more than the general message. */
export class GitFailure extends CheckpointError {
  constructor(
    code: string,
    message: string,
    hint: string,
    readonly stderr: string,
    cause: Error,
  ) {
    super(code, message, hint, { cause });
  }
}

export function startFailure(folder: string, cause: unknown): CheckpointError {
  // The system gives the same code for a missing program and a missing working folder.
  if (!isFolder(folder)) return noFolder(folder);
  if (errnoOf(cause) === "ENOENT" || errnoOf(cause) === "EACCES") return noGit(cause);
  return new CheckpointError("git-failed", `Git could not be started: ${messageOf(cause)}`, "Try again.", { cause });
}

export function gitFailure(args: readonly string[], { stderr, exitCode }: Omit<GitResult, "stdout">): CheckpointError {
  const cause = new Error(`git ${args.join(" ")} exited with ${exitCode}: ${stderr}`);
  const known = (code: string, message: string, hint: string): CheckpointError =>
    new GitFailure(code, message, hint, stderr, cause);
  // simple-git reports a missing program as output. Without its developer tools, macOS has a git that only says so.
  if (/^(?:Error: spawn .* E(?:NOENT|ACCES)$|xcrun: error|xcode-select: )/m.test(stderr)) return noGit(cause);
  if (/dubious ownership/.test(stderr)) {
    return known(
      "dubious-ownership",
      "Git does not trust this repository, because another user owns it.",
      "If you trust it, add its folder with: git config --global --add safe.directory FOLDER",
    );
  }
  if (/not a git repository|must be run in a work tree/.test(stderr)) return noRepository(cause);
  if (/No space left on device|Disk quota exceeded/.test(stderr)) return diskFull("to the repository", cause);
  if (/Read-only file system|insufficient permission|unable to create.*(?:denied|not permitted)/i.test(stderr)) {
    return readOnly("to the .git folder", cause);
  }
  if (/\.lock': File exists|cannot lock references|data is locked/.test(stderr)) {
    const hint = "Let it finish and try again. If none is running, run checkpoint doctor.";
    return known("git-locked", "Another git process is using this repository.", hint);
  }
  if (/from promisor remote/.test(stderr)) {
    return known(
      "git-failed",
      "This partial clone lacks a file that is needed, and Checkpoint fetches nothing.",
      "Let git fetch it, as git diff COMMIT does for that commit's files, and try again.",
    );
  }
  const reason = /^(?:fatal|error): (.*)$/m.exec(stderr)?.[1] ?? `exit code ${exitCode}`;
  return known("git-failed", `git ${args[0]} failed: ${reason}`, "Run checkpoint doctor to check the repository.");
}

/** Stands in for the last words of a git that was killed. */
export function endedBy(signal: string): string {
  return `error: it was ended by ${signal}`;
}

export function noGit(cause?: unknown): CheckpointError {
  const hint = "Install git 2.39 or later, and put it on the PATH.";
  return new CheckpointError("no-git", "Git was not found.", hint, { cause });
}

function noRepository(cause: unknown): CheckpointError {
  return new CheckpointError(
    "no-repository",
    "This folder is not in a git repository.",
    "Run git init, or work in a folder that has one.",
    { cause },
  );
}
