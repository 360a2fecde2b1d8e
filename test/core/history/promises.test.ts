import { chmodSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { finishTask, planFinish } from "../../../src/core/actions/finish";
import { saveCheckpoint, updateCheckpoint } from "../../../src/core/actions/save";
import { applyPrune, describePruned, moveToTrash, planPrune } from "../../../src/core/actions/trash";
import { DAY } from "../../../src/core/base/text/time";
import { putBack } from "../../../src/core/checkpoints/put-back";
import { isLoss, listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { survey } from "../../../src/core/checkpoints/survey";
import { judgeOne } from "../../../src/core/freshness/check";
import { openProject } from "../../../src/core/project/project";
import { sweepStore } from "../../../src/core/retention/sweep";
import { TestRepo } from "../../support/repo";

const SETTINGS = ".agents/checkpoints.json";
const after = (repo: TestRepo, days: number) =>
  openProject(repo.root, { now: () => new Date(Date.now() + days * DAY) });
const trashOf = async (project) => listRecoverable(project, (await survey(project)).all);

test("the Trash keeps what it promised, and settings that cannot be read remove nothing", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n" }).write({ [SETTINGS]: '{ "recoverableDays": 365 }' });
  const project = await after(repo, 0);
  await moveToTrash(project, (await saveCheckpoint(project, { title: "Idea" })).checkpoint);
  const leftAfter = async (days: number, settings: string | null) => {
    await sweepStore(await after(repo.write({ [SETTINGS]: settings }), days));
    return (await trashOf(project)).length;
  };
  expect(await leftAfter(30, null)).toBe(1);
  expect(await leftAfter(364, '{ "recoverableDays": 1 }')).toBe(1);
  expect(await leftAfter(400, '{ "recoverableDays": 500,, }')).toBe(1);
  expect(await leftAfter(400, '{ "recoverabelDays": 500 }')).toBe(1);
  expect(await leftAfter(400, '{ "recoverableDays": 500 }')).toBe(1);
  expect(await leftAfter(499, "{}")).toBe(1);
  expect(await leftAfter(501, "{}")).toBe(0);
});

test.each([".agents/checkpoints/idea.md", "docs/HANDOVER.txt"])(
  "%s comes back once, in its place, as old and as private as it was",
  async (path) => {
    const repo = TestRepo.create({ "a.txt": "a\n" });
    repo.write({ [path]: "# Handover\n\n## Current state\nHalf of a.txt is done.\n\n## Next steps\n- Finish a.txt\n" });
    const written = new Date("2020-03-04T05:06:07Z");
    utimesSync(repo.path(path), written, written);
    chmodSync(repo.path(path), 0o600);
    const { mode } = statSync(repo.path(path));
    const project = await after(repo, 0);
    await moveToTrash(project, (await survey(project)).all[0]);
    const [entry] = await trashOf(project);
    expect(await Promise.all([putBack(project, entry), putBack(project, entry)])).toEqual([path, path]);
    expect(statSync(repo.path(path))).toMatchObject({ mtime: written, mode });
    expect([(await survey(project)).all.length, await trashOf(project)]).toEqual([1, []]);
  },
);

test("an update, a replacing save and a finish each give their reason, and none is a loss", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n" });
  repo.git("switch", "-qc", "topic");
  repo.commit("work", { "a.txt": "b\n" });
  const project = await after(repo, 0);
  await saveCheckpoint(project, { current: true });
  await updateCheckpoint(project, (await saveCheckpoint(project, { current: true })).checkpoint);
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--squash", "topic");
  repo.commit("squashed");
  const found = await survey(project);
  const { summary } = await finishTask(project, planFinish(project, found, await judgeOne(project, found.all[0])));
  expect(repo.read(summary.path)).toContain("Landed in: main");
  const trash = await trashOf(project);
  expect([trash.map(({ reason }) => reason), trash.some(isLoss)]).toEqual([["finished", "updated", "replaced"], false]);
});

test("a prune names the only copy of a decision, of any open task", async () => {
  const project = await after(TestRepo.create({ "a.txt": "a\n" }), 0);
  await saveCheckpoint(project, { title: "Refunds", words: { decisions: ["Cents only"], next: ["Old step"] } });
  await saveCheckpoint(project, { words: { next: ["New step"] } });
  await saveCheckpoint(project, { title: "Search" });
  const plan = await planPrune(project, { keep: 2 });
  const said = describePruned(project, plan, await applyPrune(project, plan));
  expect(said).toContain('the decision "Cents only"');
  expect(said).not.toContain("step");
});
