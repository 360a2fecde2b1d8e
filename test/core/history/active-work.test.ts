import { expect, test } from "vitest";
import { ActiveWork } from "../../../src/core/actions/automatic/active-work";
import { MINUTE } from "../../../src/core/base/text/time";

/** The minute at which a save comes due, given the minutes at which there was a sign of work. */
function dueAt(signs: number[], minutes = 20) {
  let now = 0;
  const work = new ActiveWork(() => new Date(now));
  for (const sign of signs) {
    now = sign * MINUTE;
    const wait = work.record(minutes);
    if (wait !== null) return sign + wait / MINUTE;
  }
  return null;
}

const everyMinute = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

test.each([
  ["steady work", everyMinute(0, 40), 20, 20],
  ["too little work", everyMinute(0, 10), 20, null],
  ["an hour away in the middle", [...everyMinute(0, 10), ...everyMinute(70, 90)], 20, 78],
  ["a glance every hour", [0, 60, 120, 180], 20, null],
  ["a burst of keystrokes", Array(5000).fill(0), 20, null],
  ["one edit under a short setting", [3], 0.5, 3.5],
  ["a clock that is set back", [...everyMinute(100, 110), ...everyMinute(0, 20)], 20, 10],
])("%s", (_name, signs, minutes, expected) => {
  expect(dueAt(signs, minutes)).toBe(expected);
});

test("a save starts the count again", () => {
  let now = 0;
  const work = new ActiveWork(() => new Date(now));
  for (; now < 19 * MINUTE; now += MINUTE) work.record(20);
  expect(work.record(20)).toBe(MINUTE);
  work.reset();
  expect(work.record(20)).toBeNull();
});
