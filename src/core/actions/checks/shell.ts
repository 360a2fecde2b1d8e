import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, throwIfCancelled } from "../../base/errors";
import type { CheckRun } from "../../notes/model";
import { Output } from "./output";

export type ShellOptions = {
  readonly cwd: string;
  readonly timeLimit: number;
  readonly signal?: AbortSignal;
  /** Whole lines, with no control character and no credential. */
  readonly onOutput?: (text: string) => void;
};

/** Between being asked to end and being killed. */
const GRACE = 2000;
/** How long a process that the command left in the background may keep its output open. */
const LAST_WORDS = 500;
const CANNOT_START = 127;

/** Runs a command in the system's shell, with no input. The time limit and a cancellation end all that it started. */
export async function runInShell(command: string, options: ShellOptions): Promise<Omit<CheckRun, "at" | "code">> {
  const { cwd, timeLimit, signal } = options;
  throwIfCancelled(signal);
  // The editor runs us with this set, and it would turn any Electron program that a test starts into Node.
  const { ELECTRON_RUN_AS_NODE: _ours, ...env } = process.env;
  const child = spawn(command, {
    cwd,
    env,
    shell: true,
    stdio: ["ignore", "pipe", "pipe"],
    // A process group of its own, which can be ended as one.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const output = new Output(options.onOutput);
  const streams = [child.stdout, child.stderr];
  const read = Promise.all(streams.map((stream) => output.follow(stream.setEncoding("utf8"))));
  const kill = (): void => endAll(child, "SIGKILL");
  let [timedOut, grace]: [boolean, NodeJS.Timeout | undefined] = [false, undefined];
  const stop = (): void => {
    endAll(child, "SIGTERM");
    grace ??= setTimeout(kill, GRACE);
  };
  const limit = setTimeout(() => {
    timedOut = true;
    stop();
  }, timeLimit);
  signal?.addEventListener("abort", stop);
  process.once("exit", kill);

  const [exitCode] = await once(child, "exit").catch((error: unknown) => {
    output.add([`The command could not be started: ${messageOf(error)}`]);
    return [CANNOT_START];
  });
  clearTimeout(limit);
  await Promise.race([read, sleep(LAST_WORDS, undefined, { ref: false })]);
  if (grace) kill();
  clearTimeout(grace);
  signal?.removeEventListener("abort", stop);
  process.off("exit", kill);
  for (const stream of streams) stream.destroy();
  await read;
  throwIfCancelled(signal);
  return timedOut ? { exitCode: null, timedOut, output: output.tail } : { exitCode, output: output.tail };
}

function endAll({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32") execFile("taskkill", ["/pid", String(pid), "/t", "/f"], () => {});
    else process.kill(-pid, signal);
  } catch {
    // They have all ended already.
  }
}
