import { describe, expect, test } from "vitest";
import { read } from "./reading";

describe("the date", () => {
  test.each([
    ["2026-05-13 11:42:33 +0800", "2026-05-13T11:42:33+08:00"],
    ["2026-01-27T13:08:44.512Z", "2026-01-27T13:08:44+00:00"],
    ["2026-02-09T11:42:07-0500", "2026-02-09T11:42:07-05:00"],
    ["2026-02-09 11:42:07 -03", "2026-02-09T11:42:07-03:00"],
    ["2026-02-09 11:42 (UTC+5:30)", "2026-02-09T11:42:00+05:30"],
    ["2026-02-09 ~21:15 JST", "2026-02-09T21:15:00+09:00"],
    ["2026-02-09 (Mon) 9:05 pm", "2026-02-09T21:05:00"],
    ["2026-02-09 10:00-11:30", "2026-02-09T10:00:00"],
    ["2026-02-09 14:30 CST", "2026-02-09T14:30:00"],
    ["2026-02-09 (1200 lines moved)", "2026-02-09"],
    ["2026/2/9", "2026-02-09"],
    ["2026.02.09.", "2026-02-09"],
    ["20260209", "2026-02-09"],
    ["20260209T114207Z", "2026-02-09T11:42:07+00:00"],
    ["January 30, 2026", "2026-01-30"],
    ["Jan. 30th 2026, 12:05 AM EST", "2026-01-30T00:05:00-05:00"],
    ["Friday, 30 January 2026 at 4pm", "2026-01-30T16:00:00"],
    ["30-Jan-26", "2026-01-30"],
    ["Fri, 30 Jan 2026 16:20:11 GMT", "2026-01-30T16:20:11+00:00"],
    ["Fri Jan 30 16:20:11 2026 +0100", "2026-01-30T16:20:11+01:00"],
    ["Fri Jan 30 16:20:11 CET 2026", "2026-01-30T16:20:11+01:00"],
    ["1/30/2026, 4:20:11 PM", "2026-01-30T16:20:11"],
    ["30/01/2026 16h20", "2026-01-30T16:20:00"],
    ["04/04/2026", "2026-04-04"],
    ["3.4.2026", "2026-04-03"],
    ["03.04.26", "2026-04-03"],
    ["3. März 2026, 14:10 Uhr", "2026-03-03T14:10:00"],
    ["1er août 2026", "2026-08-01"],
    ["3 de março de 2026 às 14:10", "2026-03-03T14:10:00"],
    ["3 марта 2026 г., 14:10 МСК", "2026-03-03T14:10:00+03:00"],
    ["2026年3月3日 下午2:10", "2026-03-03T14:10:00"],
    ["２０２６年３月３日（火）14時10分", "2026-03-03T14:10:00"],
    ["2026년 3월 3일 오후 2시 10분", "2026-03-03T14:10:00"],
    ["1772547000", "2026-03-03T14:10:00+00:00"],
  ])("%s", (written, iso) => {
    const note = read(`Date: ${written}\nNext: go on`);
    expect(note.createdAt?.iso).toBe(iso);
    expect(note.createdAt?.instant).toBe(new Date(iso.length === 10 ? `${iso}T00:00` : iso).getTime());
    expect(note.problems).toEqual([]);
  });

  test.each([
    ["the save beats the start", "Created: 2026-01-02\nLast updated: 2026-01-09", "2026-01-09"],
    ["a label beats the title", "# Launch on 2026-06-01\nUpdated: 2026-01-09", "2026-01-09"],
    ["a padded label", "Current as of: 2026-01-09. Keep this short.", "2026-01-09"],
    ["a time given apart", "Date: 2026-01-09\nTime: 14:30 UTC", "2026-01-09T14:30:00+00:00"],
    ["a sentence at the top", "# Cart\n\n> Rewritten on 2026-01-09 after the merge.", "2026-01-09"],
    ["a footer", "## Next steps\n1. Ship\n\n---\n*Last updated: 2026-01-09*", "2026-01-09"],
    ["a table of one row", "| Date | Branch |\n|--|--|\n| 2026-01-09 | main |", "2026-01-09"],
    ["a heading on the state", "# Cart\n## Current status (2026-01-09)\nFine.", "2026-01-09"],
    ["the newest dated line", "# Log\n2026-01-02 began\n2026-01-09 finished\n2026-01-05 noted late", "2026-01-09"],
    ["a deadline", "# Cart\nThe sale starts on 2026-06-01.\nDeadline: 2026-05-20", null],
    ["a decision's date", "## Decisions\n### Use cents\nDate: 2025-03-01", null],
    ["a step's date", "## Next steps\n- 2026-06-01: open the sale", null],
  ])("%s", (_, text, iso) => expect(read(text).createdAt?.iso ?? null).toBe(iso));

  test.each([
    ["20260513-114233-routing.md", "2026-05-13T11:42:33"],
    ["2026-08-01T14-30-00.md", "2026-08-01T14:30:00"],
    ["cp-2024-01-15-143052.md", "2024-01-15T14:30:52"],
    ["checkpoint-2024-01-15-001.md", "2024-01-15"],
    ["2026-02-09_11-42-07_gift-cards.md", "2026-02-09T11:42:07"],
    ["ticket-4821907.md", null],
  ])("in the name %s", (name, iso) => expect(read("Next: go on", `notes/${name}`).createdAt?.iso ?? null).toBe(iso));

  test("03/04/2026 is a problem that names both readings, and no other date stands in", () => {
    const note = read("# Cart\nStarted: 2026-01-01\nSaved: 03/04/2026\n");
    expect(note.createdAt).toBeNull();
    expect(note.problems).toEqual([
      { code: "ambiguous-date", line: 3, message: expect.stringMatching(/03\/04\/2026.*2026-04-03 or 2026-03-04/) },
    ]);
  });

  test.each([
    ["its other dates", "Date: 03/04/2026\nThe freeze began on 03/28/2026.", "HANDOFF.md", "2026-03-04"],
    ["its name", "Date: 03/04/2026", "notes/2026-04-03-cart.md", "2026-04-03"],
    ["its language", "Fecha: 03/04/2026\n## Próximos pasos\n1. Probar", "HANDOFF.md", "2026-04-03"],
  ])("03/04/2026 is settled by %s", (_, text, path, iso) => {
    expect(read(text, path)).toMatchObject({ createdAt: { iso }, problems: [] });
  });

  test.each([
    ["2028-02-29 23:59:59 +0530", "2028-02-29T23:59:59+05:30"],
    ["2026-12-31T00:00:00-08:00", "2026-12-31T00:00:00-08:00"],
    ["2026-01-01 00:00:00 -0000", "2026-01-01T00:00:00+00:00"],
  ])("%s, as our own formats write it, keeps its offset", (written, iso) => {
    expect(read(`Date: ${written}\nNext: go on`).createdAt).toEqual({
      iso,
      instant: Date.parse(iso),
      precision: "second",
    });
  });

  test.each(["2026-02-30", "2026-02-29 10:00:00 +0000", "2026-13-01 10:00:00 +0000", "January 2026", "13/13/2026"])(
    "%s is a problem",
    (written) => {
      expect(read(`Date: ${written}\nNext: go on`)).toMatchObject({
        createdAt: null,
        problems: [{ code: "unreadable-date", line: 1 }],
      });
    },
  );
});

describe("the branch and the commit", () => {
  test.each([
    ["Branch: `fix/a` (pushed, 3 ahead of `main`)", "fix/a", []],
    ["**Branch**: main @ 1a2b3c4", "main", ["1a2b3c4"]],
    ["Branch: fix/a, cut from main at 1a2b3c4", "fix/a", []],
    ["Branch: main (HEAD `1a2b3c4`)", "main", ["1a2b3c4"]],
    ["Branch: main / clean (`1a2b3c4` is HEAD)", "main", ["1a2b3c4"]],
    ["**Date:** 2026-01-09 | **Branch:** fix/a | **Commit:** 1A2B3C4", "fix/a", ["1a2b3c4"]],
    ["> Status: paused · Branch: fix/a", "fix/a", []],
    ["Branch for this slice: `fix/a`\nLatest known commit at handoff: `1a2b3c4 Add sync`", "fix/a", ["1a2b3c4"]],
    ["gitBranch: fix/a\nHEAD_SHA: 1234567", "fix/a", ["1234567"]],
    ["分支:功能/支付，已推送", "功能/支付", []],
    ["## Branch: fix/a\nText.", "fix/a", []],
    ["Base commit: 9f8e7d6\nLast commit: 1a2b3c4", null, ["1a2b3c4", "9f8e7d6"]],
    ["Commit: 9f8e7d6..1a2b3c4", null, ["1a2b3c4"]],
    ["Last commit: 1a2b3c4 Revert 9f8e7d6", null, ["1a2b3c4"]],
    ["Commit: [1a2b3c4](https://example.com/r/commit/1a2b3c4)", null, ["1a2b3c4"]],
    ["## Recent commits\n```\n1a2b3c4 newest\n9f8e7d6 older\n```", null, ["1a2b3c4"]],
    ["## Git status\n```\nBranch: fix/a\nHEAD: 1a2b3c4\n```", "fix/a", ["1a2b3c4"]],
    ["## Git status\n```\n## fix/a...origin/fix/a\n M a.ts\n```", "fix/a", []],
    ["## Current state\nOn `main`, with a clean tree. HEAD is `1a2b3c4`.", "main", ["1a2b3c4"]],
    ["## Current state\n- **`main` at `1a2b3c4`, pushed.**", "main", ["1a2b3c4"]],
    ["# Cart\nRepositorio al día. Rama master, sin cambios.", "master", []],
    ["## Current state\nThe old code is kept on branch `archive/v1`.\nIt runs on `node-20`.", null, []],
    ["## Rules\n- All work is on branch `fix/a`.", "fix/a", []],
    ["## Current state\nThe cache is in (commit 9f8e7d6).", null, []],
    ["Branch at publication: fix/a. Parent: 9f8e7d6", "fix/a", []],
    ["Recent commits for the tax work include:\n- 9f8e7d6 the first\n- 1a2b3c4 the last", null, []],
    ["# Handoff: feat/saved-cart\nText.", "feat/saved-cart", []],
    ["# Handoff — main @ 1a2b3c4\nText.", "main", ["1a2b3c4"]],
    ["# Handoff (branch `tax`, HEAD 1a2b3c4)\nText.", "tax", ["1a2b3c4"]],
    ["# Handoff: CI/CD and src/tax\nText.", null, []],
    ["Branch = fix/a\nLast commit - 1a2b3c4", "fix/a", ["1a2b3c4"]],
    ["Git: fix/a @ 1a2b3c4", "fix/a", ["1a2b3c4"]],
    ["git:\n  branch: fix/a\n  head: '1a2b3c4'", "fix/a", ["1a2b3c4"]],
    ["Default branch: main\nTarget branch: release/1\nCommit message: fix 1a2b3c4", null, []],
    ["Branch: not created yet\nCommit: none", null, []],
    ["Branch: (detached)\nCommit: see PR #1048576", null, []],
    ["Branch: <name>\nCommit: 3fa9c1d2-7b40-4e6a-9c15-d20b8e47a6f3\nNext: go on", null, []],
    ["| Branch | Purpose |\n|--|--|\n| main | releases |\n| dev | work |", null, []],
    ["## Next steps\n1. Branch: fix/later", null, []],
    ["## Completed\n### Rounding\n- Commit: 9f8e7d6", null, []],
    ["<!--\nBranch: old\n-->\nNext: go on", null, []],
  ])("%j", (text, branch, commits) => expect(read(text)).toMatchObject({ branch, commits }));
});

describe("agent-handoff/v1's front matter", () => {
  const withFields = (...fields: string[]) =>
    read(
      [
        "---",
        ...fields,
        "created_at: 2026-05-13 11:42:33 +0800",
        "checkpoint_schema: agent-handoff/v1",
        "---",
        "## Current State",
        "- Branch: other",
      ].join("\n"),
    );

  test.each([
    ["title: fix: login #12 [wip]", { title: "fix: login #12 [wip]" }],
    ['title: "say \\"no\\": twice"', { title: 'say "no": twice' }],
    ["title: 'it''s done'", { title: "it's done" }],
    ['title: "a" or "b"', { title: '"a" or "b"' }],
    ["branch: [unknown]", { branch: null }],
    ["branch: (detached)", { branch: null }],
    ["base_commit: [git error: bad object 1a2b3c4]", { commits: [] }],
    ["expires_at: never", { expiresAt: "never" }],
    ["expires_at: soon", { expiresAt: null, problems: [{ code: "unreadable-date", line: 2 }] }],
    ["created_by: [unknown]", { author: null }],
  ])("%s", (field, expected) => expect(withFields(field)).toMatchObject({ format: "agent-handoff", ...expected }));
});

test.each([
  ["# cart — checkpoint\nUpdated: 2026-01-09 14:30 by Kim Lee\n## Next\n1. Go", { title: "cart", author: "Kim Lee" }],
  ["# Checkpoint: search facets\nAuthor: **codex**", { title: "search facets", author: "codex" }],
  ["Cart handoff\n============\nAuthor: n/a\nNext: go on", { title: "Cart handoff", author: null }],
  ["## Current state\nFine.", { title: null }],
  ["## Expiry\nDelete when: merged, or on 2026-03-15", { expiresAt: { iso: "2026-03-15" }, createdAt: null }],
  ["## Context\n- Expires: 2026-03-15 (the test certificate)", { expiresAt: null }],
])("the title, author and expiry of %j", (text, expected) => expect(read(text)).toMatchObject(expected));

describe("in a log, the newest entry counts", () => {
  const entry = (heading: string, name: string) => `## ${heading}\n- Branch: ${name}/x\n- Next: ${name}\n`;
  test.each([
    ["at the top", entry("2026-01-09", "new") + entry("2026-01-02", "old")],
    ["in the middle", entry("2026-01-02", "old") + entry("2026-01-09", "new") + entry("2026-01-05", "old")],
    ["last, when all share a date", entry("2026-01-09 a", "old") + entry("2026-01-09 b", "new")],
    ["by time within a day", entry("2026-01-09 18:00", "new") + entry("2026-01-09 09:00", "old")],
    ["by number within a day", entry("Session 12 (2026-01-09)", "new") + entry("Session 9 (2026-01-09)", "old")],
    ["by number with no dates", entry("Session 3", "new") + entry("Session 2", "old")],
    [
      "by the way the log runs",
      entry("2026-01-09 b", "new") + entry("2026-01-09 a", "old") + entry("2026-01-02", "old"),
    ],
    ["by the log's own word", `Newest entries first.\n${entry("2026-01-09 b", "new")}${entry("2026-01-09 a", "old")}`],
    [
      "over a stale header",
      `Updated: 2026-01-02\nBranch: old/x\n${entry("2026-01-02", "old")}${entry("2026-01-09", "new")}`,
    ],
    [
      "dated by labels",
      "## Cart\nDate: 2026-01-02\nBranch: old/x\nNext: old\n## Tax\nDate: 2026-01-09\nBranch: new/x\nNext: new",
    ],
    [
      "without headings",
      "Date: 2026-01-02\nBranch: old/x\nNext: old\n\n---\n\nDate: 2026-01-09\nBranch: new/x\nNext: new",
    ],
    ["with flat sections", "## 2026-01-09\nBranch: new/x\n## Next\nnew\n## 2026-01-02\nBranch: old/x\n## Next\nold"],
  ])("%s", (_, log) => expect(read(`# Log\n${log}`)).toMatchObject({ branch: "new/x", words: { next: ["new"] } }));

  test("under titles of its own", () => {
    const note = read("# Handoff 2026-01-02\n## Next\nold\n# Handoff 2026-01-09\n## Next\nnew");
    expect(note).toMatchObject({ createdAt: { iso: "2026-01-09" }, words: { next: ["new"] } });
  });

  test("an older entry's step is not offered when the newest has none", () => {
    expect(read("# Log\n## 2026-01-02\n- Next: old\n## 2026-01-09\n- Done: all of it").words.next).toEqual([]);
  });

  test("dated sections on different subjects are no log", () => {
    const note = read("# Cart\n## Checkout (2026-01-02)\nBranch: fix/a\n## Benchmarks (2026-01-09)\nFine.");
    expect(note).toMatchObject({ branch: "fix/a", createdAt: { iso: "2026-01-09" } });
  });

  test("a section after the entries belongs to the whole note", () => {
    const note = read("# Log\n## 2026-01-09\nMerged.\n## 2026-01-02\nBegan.\n## Next steps\n1. Release");
    expect(note.words.next).toEqual(["Release"]);
  });
});

test("blank lines above a note do not take its title away", () => {
  const note = "## Cart totals\n\nNext step: round once\n";
  expect([read(note).title, read("\n".repeat(12) + note).title]).toEqual(["Cart totals", "Cart totals"]);
});
