import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { noteNames, slugOf } from "../../../src/core/notes/write/names";
import { draft } from "./drafts";
import { RANDOM } from "./secrets";

test.each([
  ["agent-handoff", "20260513-114233-chat-routing"],
  ["memory", "2026-05-13T11-42-33"],
  ["private", "chat-routing"],
  ["claude", "cp-2026-05-13-114233"],
] as const)("%s names a note %s, and counts on after a clash", (format, stem) => {
  const [first, second, third] = noteNames(format, draft());
  expect([first, second, third]).toEqual([`${stem}.md`, `${stem}-2.md`, `${stem}-3.md`]);
});

test("the current note has one name", () => {
  expect([...noteNames("agent-handoff", draft({ kind: "current" }))]).toEqual(["current.md"]);
});

test.each([
  ["fix: login #12 [wip]", "fix-login-12-wip"],
  ["../../etc\\passwd", "etc-passwd"],
  ["修复登录 ページ", "修复登录-ページ"],
  ["Cafe\u0301 हिन्दी", "café-हिन्दी"],
  ["Ann's 🚀 launch ❤️", "anns-launch"],
  ["🚀🚀", "checkpoint"],
  ["NUL", "nul-checkpoint"],
  ["com1.", "com1-checkpoint"],
  [`rotate ${["ghp", RANDOM].join("_")} today`, "rotate-today"],
  ["seven77 ".repeat(50), "seven77-".repeat(7).slice(0, -1)],
])("%s becomes %s", (title, slug) => {
  expect(slugOf(title)).toBe(slug);
});

test("any title gives a short name that every system and git accept", () => {
  const slugs = fc
    .sample(fc.string({ unit: "binary", maxLength: 300, size: "max" }), { seed: 4, numRuns: 300 })
    .map(slugOf);
  for (const slug of slugs) {
    expect(Buffer.byteLength(slug)).toBeLessThanOrEqual(60);
    expect(slug).toMatch(/^[^\p{C}\s<>:"/\\|?*.-][^\p{C}\s<>:"/\\|?*.]*$/u);
  }
  execFileSync("git", ["check-ref-format", `refs/${slugs.join("/")}`]);
});
