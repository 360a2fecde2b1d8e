import { type SimpleGit, simpleGit } from "simple-git";
import { type CheckpointError, throwIfCancelled } from "../base/errors";
import { endedBy, gitFailure, startFailure } from "./failures";
import type { GitRun } from "./run";

type Setting = {
  readonly binary: string;
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly allowExit?: readonly number[];
  readonly signal?: AbortSignal;
  readonly onRun?: (run: GitRun) => void;
};

/** Runs a task on a simple-git that is set up to start git, and to fail, as the gateway does. */
export async function runSimpleGit<T>(task: (git: SimpleGit) => Promise<T>, setting: Setting): Promise<T> {
  const { binary, folder, env, allowExit = [], signal, onRun } = setting;
  let [args, started]: [string[], number] = [[], 0];
  let failure: CheckpointError | undefined;
  try {
    const git = simpleGit({
      baseDir: folder,
      binary,
      abort: signal,
      // Its guards are for untrusted input. The program and the environment are the user's own.
      allowEnvironment: Object.keys(env),
      allowConfig: ["*"],
      unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
      completion: { onClose: true, onExit: false },
      // By itself it takes a failure that printed nothing for a success.
      errors: (refusal, { stdErr, exitCode }) => {
        if (args.length === 0) return refusal;
        onRun?.({ args, exitCode, milliseconds: Date.now() - started });
        if (exitCode === 0 || allowExit.includes(exitCode)) return undefined;
        // It has no exit code for a git that was killed, and does not say by what.
        const stderr = exitCode === null ? endedBy("a signal") : Buffer.concat(stdErr).toString();
        failure ??= gitFailure(args, { stderr, exitCode });
        return failure;
      },
    });
    return await task(
      git.env(env).outputHandler((_binary, _stdout, _stderr, given) => {
        [args, started] = [given, Date.now()];
      }),
    );
  } catch (error) {
    throwIfCancelled(signal);
    throw failure ?? startFailure(folder, error);
  }
}
