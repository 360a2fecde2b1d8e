import { expect, test } from "vitest";
import { judgeGitVersion } from "../../../src/core/actions/doctor/environment";
import { restoreCheckpoint } from "../../../src/core/actions/restore/run";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { applyPrune, planPrune } from "../../../src/core/actions/trash/prune";
import { DAY } from "../../../src/core/base/text/time";
import { deleteCheckpoints } from "../../../src/core/checkpoints/trash";
import { sweepStore } from "../../../src/core/retention/sweep";
import { clockedProject } from "./support";
import { BYTES_PER_EDIT, simulateYear } from "./year";

test("over a year the store levels off, and git frees the rest when it prunes", async () => {
  const { repo, quarters, written } = await simulateYear(12);
  const [, second, , last] = quarters;
  expect(last.refs).toBeLessThanOrEqual(second.refs);
  expect(last.bytes).toBeGreaterThan(BYTES_PER_EDIT);
  expect(last.bytes).toBeLessThan(1.1 * second.bytes);
  const onDisk = () =>
    Array.from(repo.git("count-objects", "-v").matchAll(/^size(?:-pack)?: (\d+)/gm), ([, size]) => size * 1024).reduce(
      (a, b) => a + b,
    );
  expect(onDisk()).toBeGreaterThan(written);
  repo.git("gc", "-q", "--prune=now");
  expect(onDisk()).toBeLessThan(1.2 * last.bytes);
  repo.git("fsck", "--strict");
});

test("the trash holds for its stated time, and for as long as a note needs it", async () => {
  const { repo, project, pass, edit, refs } = await clockedProject({ recoverableDays: 3 });
  edit();
  const { checkpoint: gone } = await saveCheckpoint(project, { title: "Gone" });
  const { checkpoint: back } = await saveCheckpoint(project, { title: "Back" });
  const text = repo.read(back.path);
  pass(30 * DAY);
  await deleteCheckpoints(project, [gone, back]);
  repo.write({ [back.path]: text });
  const left = [];
  for (const time of [3 * DAY, 1]) {
    pass(time);
    await sweepStore(project);
    left.push((await refs()).map(({ notePath }) => notePath).sort());
  }
  expect(left).toEqual([[back.path, gone.path], [back.path]]);
});

test("safety snapshots are bounded by count and by age, and the one that undo needs stays", async () => {
  const { project, pass, edit, refs } = await clockedProject();
  const { checkpoint } = await saveCheckpoint(project);
  for (let round = 0; round < 21; round++) {
    pass();
    edit();
    await restoreCheckpoint(project, checkpoint, { mode: "replace" });
  }
  const held = await refs("safety");
  expect(held).toHaveLength(20);
  pass(400 * DAY);
  await sweepStore(project);
  expect(await refs("safety")).toEqual([held[0]]);
  expect(await refs("saved")).toHaveLength(1);
});

test("a note that is edited between the plan of a prune and the yes stays", async () => {
  const { repo, project, pass, all } = await clockedProject();
  for (const title of ["A", "B", "C"]) {
    pass();
    await saveCheckpoint(project, { title });
  }
  const plan = await planPrune(project, { keep: 1 });
  const [{ path }] = plan.remove;
  repo.write({ [path]: `${repo.read(path)}\n` });
  await applyPrune(project, plan);
  expect(all().map(({ title }) => title)).toEqual(["C", "B"]);
});

test.each([
  ["git version 2.39.5", "ok"],
  ["git version 2.39.3 (Apple Git-146)", "ok"],
  ["git version 2.100.0.windows.1", "ok"],
  ["git version 3.0.0", "ok"],
  ["git version 2.38.1", "problem"],
  ["git version 2.9.5", "problem"],
  ["something else", "problem"],
])("%s is %s", (output, level) => {
  expect(judgeGitVersion(output).level).toBe(level);
});
