import { expect, test } from "vitest";
import { filesIn, read } from "./reading";

test.each([
  "Could NOT be verified: dark mode",
  "Dark mode was not checked",
  "Safari is untested",
  "Run `select count(*) from orders`; it should be 0",
  "The export still needs to be tested",
  "[ ] Dark mode",
])("under a Verified heading, %s is not verified", (line) => {
  const { verified, notVerified } = read(`# Cart\n## Verified\n- \`npm test\`: 12 pass\n- ${line}`).words;
  expect([verified, notVerified]).toEqual([["`npm test`: 12 pass"], [line.replace("[ ] ", "")]]);
});

test.each([
  ["an underlined label", "Cart\n\nNEXT STEPS:\n-----------\n1. First\n"],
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
