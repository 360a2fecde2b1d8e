import { spawn, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import type { SimpleGit } from "simple-git";
import { throwIfCancelled } from "../base/errors";
import { endedBy, gitFailure, noGit, startFailure } from "./failures";
import { findGit, isProgram } from "./program";
import type { GitResult, GitRun } from "./run";

export type RunOptions = {
  readonly input?: string | Buffer;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  readonly allowExit?: readonly number[];
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** Given each piece of the output. Once it says yes, git is stopped, and what has come so far is the answer. */
  readonly isEnough?: (piece: Buffer) => boolean;
};

const PINNED_ENVIRONMENT = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_TERMINAL_PROMPT: "0",
};

/** These could point git at another repository, change what it prints, or have it ask for a password. */
const RISKY_VARIABLE = /^(?:GIT_|SSH_ASKPASS$)/i;
/** What `git -c` and its like pass down. */
const SETTING_VARIABLE = /^GIT_CONFIG_(?:PARAMETERS|COUNT|(?:KEY|VALUE)_\d+)$/i;
/** The rest of the user's configuration: where it is, who they are, and how they reach a remote. */
const USERS_VARIABLE = new RegExp(
  `^GIT_(?:${[
    "CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|ATTR_NOSYSTEM|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM",
    "(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL)",
    "SSH|(?:SSH|SSL|PROXY|HTTP|LFS)_\\w+|ALLOW_PROTOCOL",
  ].join("|")})$`,
  "i",
);

let program: string | null = null;

/** From now on the first of these that exists is started as git. With none, it is the one on the PATH. */
export function preferGit(paths: readonly string[]): void {
  program = paths.find(isProgram) ?? null;
}

/**
 * The one place that starts git, by two doors that give the same errors. `porcelain` is simple-git. `run` is for
 * plumbing that moves bytes or is on a hot path, as simple-git waits 50 ms after a command that prints nothing.
 */
export class Git {
  constructor(
    readonly folder: string,
    private readonly onRun?: (run: GitRun) => void,
    private readonly env: RunOptions["env"] = {},
  ) {}

  /** The same gateway for another folder, such as another worktree. */
  at(folder: string): Git {
    return new Git(folder, this.onRun, this.env);
  }

  /** The same gateway, with these variables set for each command. */
  with(env: RunOptions["env"]): Git {
    return new Git(this.folder, this.onRun, { ...this.env, ...env });
  }

  withoutHooks(): Git {
    const settings = [process.env.GIT_CONFIG_PARAMETERS, `'core.hooksPath=${devNull}'`];
    return this.with({ GIT_CONFIG_PARAMETERS: settings.filter(Boolean).join(" ") });
  }

  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString("utf8");
  }

  /** A cancelled run ends only once git has, so that whoever cleans up does not race it. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    throwIfCancelled(options.signal);

    const started = Date.now();
    const env = { ...this.env, ...options.env };
    const result = await runToEnd(requireProgram(), args, this.folder, { ...options, env }).catch((error) => {
      throw startFailure(this.folder, error);
    });
    this.onRun?.({ args, exitCode: result.exitCode, milliseconds: Date.now() - started });
    throwIfCancelled(options.signal);
    if (result.exitCode === 0 || options.allowExit?.includes(result.exitCode)) return result;
    throw gitFailure(args, result);
  }

  /** For a caller that cannot wait. It blocks the process, so the answer must be small and seldom needed. */
  textNow(args: readonly string[]): string {
    const started = Date.now();
    const options = { cwd: this.folder, env: environmentWith(this.env), encoding: "utf8", windowsHide: true } as const;
    const { stdout, stderr, status, signal, error } = spawnSync(requireProgram(), args, options);
    if (error) throw startFailure(this.folder, error);
    const exitCode = status ?? -1;
    this.onRun?.({ args, exitCode, milliseconds: Date.now() - started });
    if (exitCode !== 0) throw gitFailure(args, { stderr: signal ? endedBy(signal) : stderr, exitCode });
    return stdout;
  }

  /** Branches, worktrees, remotes and the version. These run the user's hooks, so pathspecs keep their usual meaning. */
  async porcelain<T>(
    task: (git: SimpleGit) => Promise<T>,
    options: Omit<RunOptions, "input" | "isEnough"> = {},
  ): Promise<T> {
    throwIfCancelled(options.signal);
    const { runSimpleGit } = await import("./porcelain");
    const env = environmentWith({ GIT_LITERAL_PATHSPECS: "0", ...this.env, ...options.env });
    return runSimpleGit(task, { ...options, env, binary: requireProgram(), folder: this.folder, onRun: this.onRun });
  }
}

function requireProgram(): string {
  program ??= findGit();
  if (program === null) throw noGit();
  return program;
}

function runToEnd(
  binary: string,
  args: readonly string[],
  cwd: string,
  { input, env, signal, isEnough }: RunOptions,
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(binary, args, {
      cwd,
      env: environmentWith(env),
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      windowsHide: true,
    });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const interrupt = (): boolean => child.kill("SIGINT");
    let hasEnough = false;
    signal?.addEventListener("abort", interrupt);
    child.on("error", reject).on("close", (exitCode, killer) => {
      signal?.removeEventListener("abort", interrupt);
      const complaint = killer ? endedBy(killer) : Buffer.concat(stderr).toString();
      resolve({ stdout: Buffer.concat(stdout), stderr: complaint, exitCode: hasEnough ? 0 : (exitCode ?? -1) });
    });
    child.stdout?.on("data", (chunk) => {
      stdout.push(chunk);
      hasEnough ||= isEnough?.(chunk) ?? false;
      if (hasEnough) interrupt();
    });
    child.stderr?.on("data", (chunk) => stderr.push(chunk));
    // Git may end before it has read everything. Its exit code says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function environmentWith(own: RunOptions["env"]): NodeJS.ProcessEnv {
  // A caller that brings a settings file of its own wants none of the user's settings.
  const isPassedOn = (name: string): boolean =>
    SETTING_VARIABLE.test(name) ? !own?.GIT_CONFIG_GLOBAL : !RISKY_VARIABLE.test(name) || USERS_VARIABLE.test(name);
  const inherited: NodeJS.ProcessEnv = {};
  for (const name of Object.keys(process.env)) if (isPassedOn(name)) inherited[name] = process.env[name];
  return Object.assign(inherited, PINNED_ENVIRONMENT, own);
}
