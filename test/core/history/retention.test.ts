import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY } from "../../../src/core/base/text/time";
import { automaticPastLimits } from "../../../src/core/retention/limits";

const now = new Date("2026-06-01T12:00:00Z");
const facts = { now, settings: { keepAutomatic: 3, keepAutomaticDays: 7 }, branches: new Set(["main", "topic"]) };

type Made = { days: number; branch?: string | null; trigger?: string | null; session?: string; pinned?: boolean };

function checkpointsOf(made: Made[]) {
  return made.map(({ days, branch = "main", trigger = "timer", session, pinned = false }, id) => ({
    id,
    automatic: true,
    branch,
    pinned,
    instant: now.getTime() - days * DAY,
    note: { author: null, state: trigger ? { session, automatic: { trigger } } : null },
  }));
}

const past = (made: Made[]) =>
  automaticPastLimits(checkpointsOf(made), facts)
    .map(({ id }) => id)
    .sort();
const aged = (days: number[], rest: Omit<Made, "days"> = {}) => days.map((each) => ({ days: each, ...rest }));

test.each<[string, Made[], number[]]>([
  ["the count", aged([0, 1, 2, 3, 4]), [3, 4]],
  ["each branch has its own count", [...aged([0, 1, 2]), ...aged([3, 4, 5, 6], { branch: "topic" })], [6]],
  ["the age, from both sides", aged([0, 7, 7.001]), [2]],
  ["the newest of a branch stays at any age", [...aged([0]), ...aged([300, 301], { branch: "topic" })], [2]],
  ["a deleted branch goes by age", [...aged([0]), ...aged([1, 8], { branch: "gone" })], [2]],
  ["so does a detached HEAD", [...aged([0]), ...aged([8], { branch: null })], [1]],
  ["the newest of all stays even there", aged([30, 31], { branch: "gone" }), [1]],
  [
    "those before a destructive command last 14 days, outside the count",
    [...aged([0, 1, 2]), ...aged([3, 4, 5, 14, 14.001], { trigger: "destructive" })],
    [7],
  ],
  [
    "a pinned one stays, and takes no place",
    [...aged([0], { pinned: true }), ...aged([1, 2, 3]), { days: 99, pinned: true }],
    [],
  ],
  ["a note that someone put in the folder stays", [...aged([0]), ...aged([50, 60], { trigger: null })], []],
  [
    "a session keeps one",
    [
      ...aged([0, 1], { trigger: "session", session: "a" }),
      ...aged([2, 3], { trigger: "session", session: "b" }),
      { days: 4 },
    ],
    [1, 3],
  ],
])("%s", (_name, made, expected) => {
  expect(past(made)).toEqual(expected);
});

test("what stays is within the count, and a second pass finds nothing", () => {
  const made = fc.record({
    days: fc.integer({ min: 0, max: 20 }),
    branch: fc.constantFrom("main", "topic", "gone", null),
    trigger: fc.constantFrom("timer", "session", "destructive"),
    session: fc.constantFrom("a", "b"),
  });
  fc.assert(
    fc.property(fc.array(made, { minLength: 1, maxLength: 40, size: "max" }), (list) => {
      const all = checkpointsOf(list.sort((a, b) => a.days - b.days));
      const gone = automaticPastLimits(all, facts);
      const kept = all.filter((each) => !gone.includes(each));
      expect(kept[0]).toBe(all[0]);
      const counted = kept.filter(
        ({ branch, note }) => branch === "main" && note.state.automatic.trigger !== "destructive",
      );
      expect(counted.length).toBeLessThanOrEqual(3);
      expect(automaticPastLimits(kept, facts)).toEqual([]);
    }),
    { seed: 5 },
  );
});
