import { simpleGit } from "simple-git";
import { CheckpointError, cancelled, diskFull, readOnly } from "../errors";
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

// These say where the user's configuration is. Every other GIT_ variable could point git at another repository.
const INHERITED_GIT_VARIABLE = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$/i;
const REFUSED_BY_SIMPLE_GIT = /^(?:GIT_.*|EDITOR|VISUAL|PAGER|PREFIX|SSH_ASKPASS)$/i;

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

  async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    // simple-git leaves standard input open when there is nothing to write, and git would wait for ever.
    if (options.input?.length === 0) throw new Error(`git ${args[0]} was given empty input`);
    const started = performance.now();
    const result = await this.spawn(args, options);
    this.onRun?.({ args, exitCode: result.exitCode, milliseconds: performance.now() - started });
    if (options.signal?.aborted) throw cancelled();
    if (result.exitCode === 0 || options.allowExit?.includes(result.exitCode)) return result;
    throw gitFailure(args, result);
  }

  private spawn(args: readonly string[], options: RunOptions): Promise<GitResult> {
    program ??= findGit();
    if (program === null) throw noGit();
    const binary = program;
    const env = { ...inheritedEnvironment(), ...PINNED_ENVIRONMENT, ...options.env };
    return new Promise((resolve, reject) => {
      simpleGit({
        baseDir: this.folder,
        binary,
        // It would refuse the space in "Program Files".
        unsafe: { allowUnsafeCustomBinary: true },
        abort: options.signal,
        allowEnvironment: Object.keys(env).filter((name) => REFUSED_BY_SIMPLE_GIT.test(name)),
        completion: { onClose: true, onExit: false },
        input: () => options.input,
        // The only hook that sees the exit code and the raw bytes. Emptying the list spares simple-git a text copy.
        errors: (_error, { stdOut, stdErr, exitCode }) => {
          resolve({ stdout: Buffer.concat(stdOut.splice(0)), stderr: Buffer.concat(stdErr).toString(), exitCode });
          return undefined;
        },
      })
        .env(env)
        // simple-git waits 50 ms after a command that printed nothing. An empty chunk counts as printing.
        .outputHandler((_command, _stdout, stderr) => stderr?.once("end", () => stderr.emit("data", Buffer.alloc(0))))
        .raw([...args])
        .catch(reject);
    });
  }
}

function inheritedEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => INHERITED_GIT_VARIABLE.test(name) || !REFUSED_BY_SIMPLE_GIT.test(name),
    ),
  );
}

function gitFailure(args: readonly string[], { stderr, exitCode }: GitResult): CheckpointError {
  const cause = new Error(`git ${args.join(" ")} exited with ${exitCode}: ${stderr}`);
  const known = (code: string, message: string, hint: string): CheckpointError =>
    new CheckpointError(code, message, hint, { cause });
  // Without its developer tools, macOS has a git that only says so.
  if (/spawn (?:git|.*git\.exe) E(?:NOENT|ACCES)|^(?:xcrun: error|xcode-select: )/m.test(stderr)) return noGit(cause);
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
