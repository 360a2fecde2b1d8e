import { expect, test } from "vitest";
import { habitOf } from "../../../src/core/notes/habits";
import { filesIn, read } from "./reading";

test.each([
  "Could NOT be verified: dark mode",
  "Dark mode was not checked",
  "Safari is untested",
  "Run `select count(*) from orders`; it should be 0",
  "The export still needs to be tested",
  "[ ] Dark mode",
  "TODO: run the smoke test",
  "Needs a check in production",
  "Awaiting a review on a phone",
  "Smoke test: TBD",
  "Accessibility: N/A",
  "⏳ Load test",
])("under a Verified heading, %s is not verified", (line) => {
  const { verified, notVerified } = read(`# Cart\n## Verified\n- \`npm test\`: 12 pass\n- ${line}`).words;
  expect([verified, notVerified]).toEqual([["`npm test`: 12 pass"], [line.replace("[ ] ", "")]]);
});

test("in a table of checks, a cross, an hourglass or a blank is no result", () => {
  const rows = "| Unit | ✅ |\n| Lint | ❌ |\n| Load | ⏳ |\n| Phone | — |\n| Print | |\n";
  const { verified, notVerified } = read(`# Cart\n## Verified\n| Check | Result |\n|---|---|\n${rows}`).words;
  expect([verified, notVerified]).toEqual([["Unit"], ["Lint", "Load", "Phone", "Print"]]);
});

test.each([
  ["an underlined label", "Cart\n\nNEXT STEPS:\n-----------\n1. First\n"],
  ["a lead-in to headings", "# Cart\n## Next steps\nSince it is done, these remain:\n### 1. First\n"],
  ["a numbered task's heading", "# Cart\n- [ ] Other\n## Task 5: Next development steps\n1. First\n"],
  ["a count of what remains", "# Cart\nRemaining: 193\n\n## To do\n- First"],
  ["advice for the next session", "# Cart\n## Gotchas for next session\n- Other\n## Remaining\n- First"],
  ["a sentence that holds the word", "# Cart\n- Ready for the next task. Latest archive: `a.md`\n- [ ] First"],
  ["entries between bars", "== Session 1 - 2026-03-01 ==\nNext: Other\n\n== Session 2 - 2026-03-02 ==\nNext: First\n"],
])("the next step is found with %s", (_, text) => {
  expect(read(text).words.next).toEqual(["First"]);
});

test.each([
  ["admin/HANDOFF.md", "`package.json`", ["admin/package.json"]],
  ["admin/docs/HANDOFF.md", "`package.json` and `src/a.ts`", ["admin/package.json", "admin/src/a.ts"]],
  ["admin/HANDOFF.md", "`package.json` and `admin/src/a.ts`", ["package.json", "admin/src/a.ts"]],
  ["docs/HANDOFF.md", "`package.json`", ["package.json"]],
])("in %s, %s are %j", (path, names, files) => {
  const known = ["package.json", "docs/package.json", "admin/package.json", "admin/src/a.ts"];
  expect(filesIn(`# Cart\nNext: change ${names}`, known, path)).toEqual(files);
});

test.each([
  ["a label that starts with Last", "# Cart\nLast reviewed against the repository: 2026-03-05\n"],
  ["a footer of two lines", "# Cart\n## Notes\nSome.\n\n---\nGenerated during the team call on 2026-03-05.\nBy Kim.\n"],
  [
    "a state that is newer than its label",
    "# Cart\n## Current state (2026-03-05)\nOpen.\n\n---\nUpdated: 2026-03-01\n",
  ],
])("the date is found in %s", (_, text) => {
  expect(read(text).createdAt.iso).toBe("2026-03-05");
});

test("of a list of commits, the last is the likeliest", () => {
  const text = "# Cart\n- Parser commit: `1111aaa`\n- Tax commit: `2222bbb`\n- Rounding commit: `3333ccc`\n";
  expect(read(text).commits[0]).toBe("3333ccc");
});

test("numbers of different series do not order a day's entries", () => {
  const text = "[Session 5 — 2026-03-16]\nNext: Other\n\n[API Session 4 — 2026-03-16]\nNext: First\n";
  expect(read(text).words.next).toEqual(["First"]);
});

test.each([
  ["tasks for the next agent", "# Cart\n## Urgent tasks for the next agent\n- First\n## Remaining\n- Other"],
  ["goals for the next session", "# Cart\n## Goals for next session\n- First"],
  ["something else for the next session", "# Cart\n## Logins for next session\n- Other\n## Remaining\n- First"],
  ["a joined heading", "# Cart\n## Blockers / next week's work\n- First"],
  ["its word in brackets", "# Cart\n## Tax rules (to do)\n- First"],
  ["a numbered section", "# Cart\n## Part 3 — Tax work remaining\n- First"],
  ["a file's name in a heading", "# Cart\n## 2. next-page.ts\n- Other\n## Next\n- First"],
  ["a finding that is called incomplete", "# Cart\n## Incomplete receipts\nOther.\n## Plan\n- First"],
  ["a title that names the note", "# Continue here\nThe cart works.\n## Next milestones\n- First"],
  ["criteria that are not met", "# Cart\n## Acceptance criteria\n- [ ] Other\n## Tax\n- [ ] First"],
  ["a row that is done", "# Cart\n## To do\n| Task | State |\n|---|---|\n| Other | Done |\n| First | |"],
  ["a call to read the note", "# Cart\n## Next steps\n1. Read this file first.\n2. First"],
  ["a topic whose steps are ticked", "# Cart\n## Next steps\n### Tax\n- [x] Other\n\nFirst"],
  [
    "an old entry's sections at its own level",
    "# Log\n## 2026-03-02\n### Remaining\n- First\n## 2026-03-01\n## Next steps\n- Other",
  ],
])("the next step is told apart from %s", (_, text) => {
  expect(read(text).words.next).toEqual(["First"]);
});

test.each([
  ["a heading's brackets, in words", "# Cart\n## Recent changes (March 5, 2026)\n- Tax\n"],
  ["lines that start with a compact date", "# Cart\n## History\n[20260304] Coupons\n\n[20260305] Tax\n"],
])("the date is read from %s", (_, text) => {
  expect(read(text).createdAt.iso).toBe("2026-03-05");
});

test.each([
  ["codex-progress.txt", "handoff"],
  ["TAX_SESSION_COMPLETE.md", "handoff"],
  ["CHAT_CONTEXT.md", "report"],
  ["progress_reports/2026-03-05.md", "report"],
  ["CONTEXT.md", null],
  ["progress-bar/usage.md", null],
])("the habit of %s is %s", (path, habit) => {
  expect(habitOf(path)).toBe(habit);
});
