import { expect, test } from "vitest";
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
