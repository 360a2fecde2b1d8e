import { chmodSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { saveAutomatic } from "../../../src/core/actions/automatic/save";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { openSnapshot } from "../../../src/core/checkpoints/snapshot-of";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";

const CHANGES: Record<string, (repo: TestRepo) => unknown> = {
  "a mode": (repo) => chmodSync(repo.path("a.ts"), 0o755),
  staging: (repo) => repo.git("add", "a.ts"),
  "text that is only in the index": (repo) => {
    repo.write({ "a.ts": "staged\n" }).git("add", "a.ts");
    repo.write({ "a.ts": "edited\n" });
  },
  "an edit to a tracked page with a note's name": (repo) => repo.write({ "docs/checkpoint.md": "Edited.\n" }),
};

test.each(Object.keys(CHANGES))("after a written save, %s is a change", async (kind) => {
  const repo = TestRepo.create();
  repo.commit("start", { "a.ts": "a\n", "docs/checkpoint.md": "A page.\n" }, "2020-01-01T00:00:00Z");
  repo.write({ "a.ts": "edited\n" });
  // Or the page would be the latest note.
  utimesSync(repo.path("docs/checkpoint.md"), 0, 0);
  const project = await openProject(repo.root);
  const save = async () => (await saveAutomatic(project, { trigger: "command" })).kind;
  await saveCheckpoint(project);
  expect(await save()).toBe("skipped");
  CHANGES[kind](repo);
  expect([await save(), await save()]).toEqual(["saved", "skipped"]);
});

test.each([
  [0, 2001, ["left-out-no-time"]],
  [200, 2102, []],
])(
  "with %i seconds for a flood, tracked edits and stray files are stored first",
  async (secondsForFlood, held, codes) => {
    const flood = Object.fromEntries(Array.from({ length: 2100 }, (_, index) => [`deps/${index}.js`, "same"]));
    const repo = TestRepo.create({ "z.ts": "z\n" }).write({ ...flood, "z.ts": "edited\n", "new.ts": "new\n" });
    const project = await openProject(repo.root);
    const { checkpoint, notices } = await saveAutomatic(project, { trigger: "destructive", secondsForFlood });
    const { files, leftOut } = (await openSnapshot(project, checkpoint)).manifest;
    expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(["z.ts", "new.ts"]));
    expect([files.length, leftOut.length]).toEqual([held, 2102 - held]);
    expect(notices.map(({ code }) => code).filter((code) => code.startsWith("left-out"))).toEqual(codes);
  },
);
