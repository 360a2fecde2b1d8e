import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { statusBlockOf } from "../../../src/core/actions/finish/plans";
import { writeFallbackBriefing } from "../../../src/core/actions/resume/briefing/fallback";
import { survey } from "../../../src/core/checkpoints/survey";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";

async function briefing(repo: TestRepo) {
  const project = await openProject(repo.root);
  return writeFallbackBriefing(project, await survey(project));
}

test("it says that it is no checkpoint, and gives memory, private notes, git and the plan in that order", async () => {
  const repo = TestRepo.create({
    ".gitignore": ".private/\n",
    ".memory/MEMORY.md": "# Memory\n\n- [Rounding](rounding.md) — totals round half up\n",
    "docs/plans/2026-03-01-coupons.md": "# Coupons\n\n## Status\n- Stage 2 of 3 under way\n\n## Design\nLong text\n",
    "docs/plans/2026-01-01-old.md": "# Old\n\n## Status\nDone long ago\n",
  });
  repo.write({ ".private/ideas.md": "# Ideas for the cart\nunshared words", "cart.ts": "new" });
  const text = await briefing(repo);
  expect(text).toMatch(
    /^No checkpoint was found.*round half up.*Ideas for the cart.*\?\? cart\.ts.* start\n.*Stage 2/s,
  );
  expect(text).not.toMatch(/Done long ago|Long text|unshared words/);
});

test("it fits a screen, says what it cut, and passes on no credential or control character", async () => {
  const credential = ["ghp", "_", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"].join("");
  const many = Array.from({ length: 300 }, (_, index) => index);
  const repo = TestRepo.create({ "MEMORY.md": many.map((index) => `- fact ${index} \x1b[2J`).join("\n") });
  repo.commit(`use ${credential}`);
  repo.write(Object.fromEntries(many.map((index) => [`file${index}`, ""])));
  const text = await briefing(repo);
  expect(text.split("\n").length).toBeLessThanOrEqual(40);
  expect(text).toContain("… and 292 more");
  expect(text).toContain("300 uncommitted files");
  expect(text).not.toContain(credential);
  expect(text).not.toContain("\x1b");
});

test("a linked worktree sees the main checkout's private notes", async () => {
  const repo = TestRepo.create({ a: "" }).write({ ".private/ideas.md": "# Ideas" });
  expect(await briefing(repo.addWorktree("side"))).toContain(".private/ideas.md: Ideas");
});

test("it works with no commits and with no repository, and follows no link out", async () => {
  expect(await briefing(TestRepo.create())).toContain("on main with no commits yet");
  const folder = new TestRepo();
  symlinkSync(new TestRepo().write({ "other.md": "- outside" }).path("other.md"), folder.path("MEMORY.md"));
  expect(await briefing(folder)).toContain("there is no memory index");
});

test.each([
  ["# P\n## 📊 Current status\na\n### Stage\nb\n## Next\nc", ["a", "### Stage", "b"]],
  ["# P\n\n**Status:** in review\n**Owner:** me\n\nText", ["**Status:** in review", "**Owner:** me"]],
  ["---\nstatus: blocked\n---\n# P", ["status: blocked"]],
  ["# P\n## Status: done\n## Next", ["Status: done"]],
  ["# Status page redesign\ntext\n## Status\nhalf", ["half"]],
  ["# P\n```\n# Status\n```\ntext", []],
])("the status block of %j", (text, expected) => {
  expect(statusBlockOf(text)).toEqual(expected);
});
