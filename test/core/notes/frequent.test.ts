import { expect, test } from "vitest";
import { habitOf } from "../../../src/core/notes/habits";
import { isLookalike } from "../../../src/core/notes/lookalikes";
import { analyseNote } from "../../../src/core/notes/read/analyse";
import { read } from "./reading";

const FIRST_SESSION = "# Session 2026-03-04\n## Done\n- Added coupons\n## Next steps\n- Old step\n";

test.each([
  ["a second session", `${FIRST_SESSION}## Session 2: tax\n### Next steps\n- Round once`],
  ["a session in the evening", `${FIRST_SESSION}## Evening session\nTried it.\n## Next steps\n- Round once`],
  ["a later session's open work", `${FIRST_SESSION}## Session continued\n## Open - next session\n- Round once`],
  ["an earlier session, when the later names none", "# Day\n## Next\n- Round once\n## Evening session\nTried it."],
  [
    "the top of a log that runs upwards",
    "# Log\n## Next\n- Round once\n## Session 2026-03-05 evening\nTax.\n## Session 2026-03-04\nCoupons.",
  ],
  ["a recommendation", "# Cart\n## Our current recommendation\n- Round once"],
  ["the middle of a sentence", "# Cart\nIf the tests hold, the best next move is to Round once"],
  ["Italian", "# Carrello\n## Prossimi passi\n1. Round once"],
  ["Polish", "# Koszyk\n## Następne kroki\n1. Round once"],
  ["below a step whose parts are ticked", "# Cart\n## Next\n1. Set up\n   - ✅ Repo\n   - [x] CI\n2. Round once"],
  ["below a step that says to read the note", "# Cart\n## Next\n1. Read this file for context\n2. Round once"],
])("the next step comes from %s", (_, text) => {
  expect(read(text).words.next[0]).toBe("Round once");
});

test("a title may name the step", () => {
  expect(read("# Next session: round the totals\nThe cart is off by a cent.").words.next).toEqual(["round the totals"]);
  expect(read("# Next session: start here\nThe cart is off by a cent.").words.next).toEqual([]);
});

test("a step with one part left is still a step", () => {
  expect(read("# Cart\n## Next\n1. Set up\n   - [x] Repo\n   - [ ] CI").words.next[0]).toMatch(/^Set up/);
});

test.each(["**Next update:** after launch", "Next review: Monday", "**다음 업데이트**: 배포 후"])(
  "%s is no step",
  (line) => {
    expect(read(`# Cart\n## Done\n- Added coupons\n\n---\n${line}`).words.next).toEqual([]);
  },
);

test.each([
  "- **Last build**: 2026-03-04",
  "## Current state\nAs of 2026-03-04, coupons work.",
  "Ultimo aggiornamento: 2026-03-04",
])("the date is read from %j", (text) => {
  expect(read(`# Cart\n${text}\n\n## Next\n- Round once`).createdAt?.iso).toBe("2026-03-04");
});

test("two words with a slash are no branch", () => {
  expect(read("# Cart\nCurrently these are the tests to fix/rewrite:\n- tax\n## Next\n- Round once").branch).toBeNull();
});

test("where each piece of work names its commit, none is the note's", () => {
  const work = ["1a2b3c4", "2b3c4d5", "3c4d5e6"].map((id, order) => `## Part ${order}\n**Commit:** ${id}\n`);
  expect(read(`# Cart\n${work.join("")}## Next\n- Round once`).commits).toEqual([]);
});

test("a numbered file to continue from is named like a note", () => {
  expect(habitOf("slices/T02-CONTINUE.md")).toBe("report");
});

test("a short log of a dated session is a note", () => {
  const path = "sessions/2026-03-04.md";
  const file = { path, absolutePath: path, realPath: path, inMainCheckout: false, automatic: false };
  const analysis = analyseNote("# Session 2026-03-04\n## Completed\n- Coupons in the cart\n- Tax by region\n", path);
  expect(isLookalike(analysis, { ...file, size: 0, modifiedAt: 0, foundBy: "habit" })).toBe(false);
});
