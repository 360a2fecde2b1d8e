import { spawn } from "node:child_process";
import { CheckpointError, diskFull, errnoOf, messageOf, noFolder, readOnly, throwIfCancelled } from "../base/errors";
import { isFolder } from "../base/files/read";
import { findGit } from "./program";

export type GitRun = { readonly args: readonly string[]; readonly exitCode: number; readonly milliseconds: number };
export type GitResult = { readonly stdout: Buffer; readonly stderr: string; readonly exitCode: number };

export type RunOptions = {
  readonly input?: string | Buffer;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  readonly allowExit?: readonly number[];
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
};

const PINNED_ENVIRONMENT = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_TERMINAL_PROMPT: "0",
};

// Those that are let through say where the user's configuration is. Any other could point git at another repository.
// Git would ask for a password through SSH_ASKPASS, whatever GIT_TERMINAL_PROMPT says.
const DROPPED_VARIABLE = /^SSH_ASKPASS$|^GIT_(?!(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$)/i;

let program: string | null = null;

/** The one place that starts git. */
export class Git {
  constructor(
    readonly folder: string,
    private readonly onRun?: (run: GitRun) => void,
  ) {}

  /** The same gateway for another folder, such as another worktree. */
  at(folder: string): Git {
    return new Git(folder, this.onRun);
  }

  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString("utf8");
  }

  /** A cancelled run ends only once git has, so that whoever cleans up does not race it. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    throwIfCancelled(options.signal);
    program ??= findGit();
    if (program === null) throw noGit();
    const started = Date.now();
    const result = await runToEnd(program, args, this.folder, options).catch((error) => {
      throw startFailure(this.folder, error);
    });
    this.onRun?.({ args, exitCode: result.exitCode, milliseconds: Date.now() - started });
    throwIfCancelled(options.signal);
    if (result.exitCode === 0 || options.allowExit?.includes(result.exitCode)) return result;
    throw gitFailure(args, result);
  }
}

function runToEnd(
  binary: string,
  args: readonly string[],
  cwd: string,
  { input, env, signal }: RunOptions,
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(binary, args, {
      cwd,
      env: Object.assign(inheritedEnvironment(), PINNED_ENVIRONMENT, env),
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      windowsHide: true,
    });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const interrupt = (): boolean => child.kill("SIGINT");
    signal?.addEventListener("abort", interrupt);
    child.on("error", reject).on("close", (exitCode, endedBy) => {
      signal?.removeEventListener("abort", interrupt);
      const complaint = endedBy ? `error: it was ended by ${endedBy}` : Buffer.concat(stderr).toString();
      resolve({ stdout: Buffer.concat(stdout), stderr: complaint, exitCode: exitCode ?? -1 });
    });
    child.stdout?.on("data", (chunk) => stdout.push(chunk));
    child.stderr?.on("data", (chunk) => stderr.push(chunk));
    // Git may end before it has read everything. Its exit code says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function inheritedEnvironment(): NodeJS.ProcessEnv {
  const inherited: NodeJS.ProcessEnv = {};
  for (const name of Object.keys(process.env)) if (!DROPPED_VARIABLE.test(name)) inherited[name] = process.env[name];
  return inherited;
}

function startFailure(folder: string, cause: unknown): CheckpointError {
  // The system gives the same code for a missing program and a missing working folder.
  if (!isFolder(folder)) return noFolder(folder);
  if (errnoOf(cause) === "ENOENT" || errnoOf(cause) === "EACCES") return noGit(cause);
  return new CheckpointError("git-failed", `Git could not be started: ${messageOf(cause)}`, "Try again.", { cause });
}

function gitFailure(args: readonly string[], { stderr, exitCode }: GitResult): CheckpointError {
  const cause = new Error(`git ${args.join(" ")} exited with ${exitCode}: ${stderr}`);
  const known = (code: string, message: string, hint: string): CheckpointError =>
    new CheckpointError(code, message, hint, { cause });
  // Without its developer tools, macOS has a git that only says so.
  if (/^(?:xcrun: error|xcode-select: )/m.test(stderr)) return noGit(cause);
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
  if (/\.lock': File exists/.test(stderr)) {
    return known("git-locked", "Another git process is using this repository.", "Let it finish and try again.");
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

function noGit(cause?: unknown): CheckpointError {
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
