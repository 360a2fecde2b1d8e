import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { Scheduler } from "../../../src/vscode/shell/scheduler";

function schedulerTaking(milliseconds, fail = () => false) {
  const seen = { runs: 0, mostAtOnce: 0, failures: [], busy: false };
  let running = 0;
  const work = async () => {
    const run = ++seen.runs;
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++running);
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    running--;
    if (fail(run)) throw new Error(`run ${run}`);
    return run;
  };
  const pace = { quietMilliseconds: 100, longestMilliseconds: 1000, isBadMoment: () => seen.busy };
  return { seen, scheduler: new Scheduler(work, pace, (error) => seen.failures.push(error.message)) };
}

describe("the scheduler", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  it("runs once for a burst, and never again by itself", async () => {
    const { scheduler, seen } = schedulerTaking(10);
    for (let event = 0; event < 5000; event++) scheduler.request();
    await vi.advanceTimersByTimeAsync(3_600_000);
    expect(seen.runs).toBe(1);
  });

  it("still runs while requests never stop", async () => {
    const { scheduler, seen } = schedulerTaking(10);
    for (let event = 0; event < 70; event++) {
      scheduler.request();
      await vi.advanceTimersByTimeAsync(50);
    }
    expect(seen.runs).toBe(3);
  });

  it("waits for a bad moment to pass", async () => {
    const { scheduler, seen } = schedulerTaking(10);
    seen.busy = true;
    scheduler.request();
    await vi.advanceTimersByTimeAsync(5000);
    expect(seen.runs).toBe(0);
    seen.busy = false;
    await vi.runAllTimersAsync();
    expect(seen.runs).toBe(1);
  });

  it("answers all who ask during a run with one later run", async () => {
    const { scheduler, seen } = schedulerTaking(500);
    const first = scheduler.now();
    await vi.advanceTimersByTimeAsync(10);
    const later = [scheduler.now(), scheduler.now(), scheduler.now()];
    await vi.runAllTimersAsync();
    expect(await Promise.all([first, ...later])).toEqual([1, 2, 2, 2]);
    expect(seen.mostAtOnce).toBe(1);
  });

  it("reports a failure and goes on", async () => {
    const { scheduler, seen } = schedulerTaking(500, (run) => run === 1);
    scheduler.request();
    await vi.advanceTimersByTimeAsync(200);
    const next = scheduler.now();
    await vi.runAllTimersAsync();
    expect([await next, seen.failures]).toEqual([2, ["run 1"]]);
  });

  it("does nothing once disposed", async () => {
    const { scheduler, seen } = schedulerTaking(10);
    scheduler.request();
    scheduler.dispose();
    scheduler.request();
    await vi.runAllTimersAsync();
    expect(seen.runs).toBe(0);
  });
});
