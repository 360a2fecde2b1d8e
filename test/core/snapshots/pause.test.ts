import { expect, test } from "vitest";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { openProject } from "../../../src/core/project";
import { TestRepo } from "../../support/repo";
import { filesOf, lines, pause, restore, SETTINGS, stateOf, undo, withUnsaved } from "./support";

async function pausedFlags(repo: TestRepo) {
  return listCheckpoints(await openProject(repo.root)).map(({ paused }) => paused);
}

test("clears exactly what the snapshot holds, even with snapshots turned off", async () => {
  const committed = {
    a: "0",
    b: "0",
    ".gitignore": "build/\n",
    [SETTINGS]: '{ "snapshots": false, "maxFileMegabytes": 0.001 }',
  };
  const staying = { ".env": "hush", "build/out": "x", large: "x".repeat(2000), "HANDOFF.md": "# Next\n" };
  const repo = TestRepo.create(committed).write({ a: "1", b: null, "new/file": "1", ...staying });
  repo.git("add", "a");
  const { checkpoint } = await pause(repo);
  expect([filesOf(repo), repo.exists("new"), repo.git("diff", "--cached")]).toEqual([
    { ...committed, ...staying },
    false,
    "",
  ]);
  expect(checkpoint.paused).toBe(true);
});

test("a file that changes after the save is not cleared", async () => {
  const repo = TestRepo.create({ a: "0", b: "0" }).write({ a: "1", b: "1" });
  const onProgress = (step: string) =>
    step.startsWith("Verifying") && repo.write({ a: "typed since", c: "typed since" });
  const { plan } = await pause(repo, {}, { onProgress });
  expect(filesOf(repo)).toEqual({ a: "typed since", b: "0", c: "typed since" });
  expect(plan.remarks).toEqual(["Left alone as changed after the save: a."]);
});

test("the work comes back beside later commits and edits, and the pause ends", async () => {
  const repo = TestRepo.create({ a: lines(9), b: "0" }).write({ a: lines(9, { 1: "paused" }), c: "paused" });
  const { checkpoint } = await pause(repo);
  repo.commit("hotfix", { a: lines(9, { 5: "hotfix" }) });
  repo.write({ a: lines(9, { 5: "hotfix", 9: "later" }), b: "later" });
  await restore(repo, checkpoint, "keep-edits", ["c"]);
  expect(await pausedFlags(repo)).toEqual([true]);
  await restore(repo, checkpoint, "keep-edits");
  expect(filesOf(repo)).toEqual({ a: lines(9, { 1: "paused", 5: "hotfix", 9: "later" }), b: "later", c: "paused" });
  expect(await pausedFlags(repo)).toEqual([false]);
});

test("only stored unsaved text may be closed, and undo gives it back with the files", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ a: "1" });
  const before = stateOf(repo);
  const { stored } = await pause(repo, withUnsaved({ path: "a", text: "typed" }, { path: ".env", text: "hush" }));
  expect(stored.map(({ text }) => text)).toEqual(["typed"]);
  expect((await undo(repo)).unsaved.map(({ path }) => path)).toEqual(["a"]);
  expect(stateOf(repo)).toEqual(before);
});
