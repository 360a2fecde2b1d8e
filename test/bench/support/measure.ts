import { spawnSync } from "node:child_process";

type Work = () => unknown;
type Contender = Work | { before: Work; run: Work };

/**
 * Each contender's median time in milliseconds, after one round of warming up. They take turns, and each round starts
 * with another, so that a change in the machine's load falls on all alike. `before` is not timed.
 */
export async function medians<Name extends string>(contenders: Record<Name, Contender>, rounds = 7) {
  const entries = Object.entries<Contender>(contenders).map(([name, contender]) => ({
    name,
    times: [] as number[],
    ...(typeof contender === "function" ? { before: () => {}, run: contender } : contender),
  }));
  for (let round = 0; round <= rounds; round++) {
    const first = round % entries.length;
    for (const { before, run, times } of [...entries.slice(first), ...entries.slice(0, first)]) {
      await before();
      const started = performance.now();
      await run();
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs a program and gives its output. One that fails would be timed as fast, so it throws. */
export function runProgram(folder: string, [program, ...args]: string[], { input = "", exitCodes = [0] } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: folder, input, maxBuffer: 2 ** 30 });
  if (status === null || !exitCodes.includes(status)) {
    throw new Error(`${program} ${args.join(" ")} failed: ${error?.message ?? stderr}`);
  }
  return stdout;
}
