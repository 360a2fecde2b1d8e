import { setImmediate as letOthersRun } from "node:timers/promises";

const LONGEST_STRETCH_MILLISECONDS = 10;

/** Like `map`, but lets the event loop run now and then, so that a long list does not stall the editor. */
export async function mapYielding<T, R>(items: Iterable<T>, transform: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  let started = performance.now();
  for (const item of items) {
    results.push(transform(item));
    if (performance.now() - started < LONGEST_STRETCH_MILLISECONDS) continue;
    await letOthersRun();
    started = performance.now();
  }
  return results;
}
