import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { saveAutomatic } from "../../../src/core/actions/automatic/save";
import { runDoctor } from "../../../src/core/actions/doctor/doctor";
import { listArchive } from "../../../src/core/actions/finish/archive";
import { finishTask, pickLessons, planFinish } from "../../../src/core/actions/finish/finish";
import { listMemory } from "../../../src/core/actions/finish/memory";
import { planOf } from "../../../src/core/actions/finish/plans";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { DAY } from "../../../src/core/base/text/time";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { openProject } from "../../../src/core/project/project";
import { selectCheckpoint } from "../../../src/core/select/select";
import { TestRepo } from "../../support/repo";
import { clockedProject } from "./support";

async function withTasks() {
  const clocked = await clockedProject();
  const save = async (title: string, request = {}) => {
    clocked.pass();
    return (await saveCheckpoint(clocked.project, { title, ...request })).checkpoint;
  };
  return { ...clocked, save, titles: () => clocked.all().map(({ title }) => title) };
}

async function plan(project, query?: string) {
  const selected = await selectCheckpoint(project, { purpose: "rewrite-note", query });
  return planFinish(project, selected, selected.checkpoint);
}

async function finish(project, query?: string, positions: number[] | "all" = [], outcome?: string) {
  const planned = await plan(project, query);
  return finishTask(project, planned, { remember: pickLessons(planned, positions), outcome });
}

describe("the archive", () => {
  test("a task becomes one short summary, with every note kept whole and every snapshot recoverable", async () => {
    const { repo, project, save, edit, pass, titles, all } = await withTasks();
    await save("Other task");
    edit();
    const first = await save("Coupons", { words: { goal: "Stack coupons", decisions: ["Percent comes first"] } });
    pass(DAY);
    await save("Coupons", {
      words: { next: ["Ship"], notVerified: ["Gift cards"], decisions: ["percent comes first"] },
    });
    await save("Coupons");
    const bytes = repo.read(first.path);
    edit();
    await saveAutomatic(project, { trigger: "timer" });
    const status = repo.git("status", "--porcelain", "-uall");

    const { summary, memories } = await finish(project, first.id, [], "Merged");
    const text = repo.read(summary.path);
    expect(text).toMatch(/^# Coupons\n.*Checkpoints: 3.*Stack coupons.*Merged.*NOT verified: Gift cards.*a\.ts/s);
    expect(text.match(/percent comes first/gi)).toHaveLength(1);
    expect(repo.read(summary.path.replace(/\.md$/, `/${first.id}.md`))).toBe(bytes);
    expect(titles()).toEqual(["Other task"]);
    expect(await listRecoverable(project, all())).toHaveLength(4);
    expect(listArchive(project)).toMatchObject([{ title: "Coupons", finishedAt: project.now().getTime() }]);
    expect([memories, listMemory(project)]).toEqual([[], []]);
    expect(repo.git("status", "--porcelain", "-uall")).toBe(status);
  });

  test("a wordy task still fits a screen, and a second task of that name gets a summary of its own", async () => {
    const { repo, project, save } = await withTasks();
    const many = Array.from({ length: 50 }, (_, index) => `point ${index}\n## not a heading ${"x".repeat(400)}`);
    await save("Same", { words: { goal: many.join("\n"), decisions: many, open: many, verified: many } });
    const first = (await finish(project)).summary.path;
    await save("Same");
    expect((await finish(project)).summary.path).toBe(first.replace(".md", "-2.md"));
    expect(repo.read(first).split("\n").length).toBeLessThan(45);
    expect(repo.read(first)).not.toMatch(/^## not/m);
  });

  test("it leaves what is pinned, another's, or continued by another task", async () => {
    const { repo, project, save, titles } = await withTasks();
    repo.write({ "HANDOFF.md": "# Theirs\n\nDate: 2020-01-01\n\n## Next step\nGo on\n" });
    const shared = await save("Shared", { continues: "HANDOFF" });
    await save("Sibling", { continues: shared.id });
    const pinned = await save("Pinned", { continues: shared.id, pinned: true });
    await save("Last", { continues: pinned.id });
    expect((await plan(project)).staying.map(({ because }) => because)).toEqual([
      "another tool or a person wrote it",
      "another task continues it",
      "it is pinned",
    ]);
    await finish(project);
    expect(titles()).toEqual(["Pinned", "Sibling", "Shared", "Theirs"]);
  });

  test("it refuses paused work, a task of automatic checkpoints, and a plan that an edit overtook", async () => {
    const { repo, project, save, edit, titles } = await withTasks();
    await saveAutomatic(project, { trigger: "timer" });
    await expect(finish(project)).rejects.toMatchObject({ code: "no-task" });
    edit();
    await save("Paused", { paused: true });
    await expect(finish(project)).rejects.toMatchObject({ code: "paused" });
    const { path } = await save("Edited");
    const planned = await plan(project);
    repo.write({ [path]: `${repo.read(path)}\nOne more thought` });
    await expect(finishTask(project, planned)).rejects.toMatchObject({ code: "plan-outdated" });
    expect(titles()).toHaveLength(3);
  });

  test.each([
    ["memory", ".memory/archive/"],
    ["private", ".private/archive/"],
    ["claude", ".agents/checkpoints/archive/"],
  ])("a task in the %s format stays out of git in %s", async (format, folder) => {
    const { repo, project, save } = await withTasks();
    await save("Task", { format, words: { next: ["Go on"] } });
    expect((await finish(project)).summary.path).toContain(folder);
    expect(listArchive(project)).toHaveLength(1);
    expect(repo.git("status", "--porcelain", "-uall")).toBe("");
  });

  test("it works where the notes' folder is reached through a link", async () => {
    const { repo, project, save, titles } = await withTasks();
    repo.write({ "tools/keep": "" });
    symlinkSync("tools", repo.path(".agents"));
    await save("Task");
    expect((await runDoctor(project)).find(({ code }) => code === "notes").message).toContain("1 ignored");
    await finish(project);
    expect([titles(), listArchive(project).length]).toEqual([[], 1]);
  });

  test("it works with no repository", async () => {
    const folder = new TestRepo();
    const project = await openProject(folder.root);
    const { checkpoint } = await saveCheckpoint(project, { title: "Plain" });
    const { summary } = await finish(project);
    expect([
      folder.exists(checkpoint.path),
      folder.exists(summary.path.replace(".md", `/${checkpoint.id}.md`)),
    ]).toEqual([false, true]);
  });
});

describe("memory", () => {
  const words = { decisions: ['Round half up: "always" [see](x)', "Passing choice"], avoid: ["缓存不是原因"] };

  test("each picked lesson gets a file and exactly one line, however often it is picked", async () => {
    const { repo, project, save } = await withTasks();
    for (const title of ["First", "Second"]) {
      await save(title, { words });
      await finish(project, undefined, [1, 3, 1]);
    }
    const memories = listMemory(project);
    expect(memories.map(({ title }) => title)).toEqual(["Round half up", "缓存不是原因"]);
    expect(repo.read(".agents/checkpoints/memory/MEMORY.md").match(/^- /gm)).toHaveLength(2);
    const lines = repo.read(memories[0].path).split("\n").filter(Boolean);
    expect(lines.slice(0, 8)).toEqual([
      "---",
      "name: round-half-up-always-see-x",
      `description: ${JSON.stringify(`Decision: ${words.decisions[0]}`)}`,
      "metadata:",
      "  node_type: memory",
      "  type: project",
      "---",
      `Decision: ${words.decisions[0]}`,
    ]);
    expect(lines.slice(8).join("\n")).toMatch(/Evidence.* on main at \w{7}, in the checkpoint "First".*How to apply/s);
  });

  test("an index that exists keeps its bytes, and its files", async () => {
    const { repo, project, save } = await withTasks();
    const index = "\ufeff# Mine\r\n- [Old](passing-choice.md) — by hand";
    repo.write({ ".memory/MEMORY.md": index, ".memory/passing-choice.md": "mine" });
    await save("Task", { words });
    expect((await finish(project, undefined, [2])).memories).toEqual([".memory/passing-choice-2.md"]);
    expect(repo.read(".memory/MEMORY.md")).toBe(
      `${index}\r\n- [Passing choice](passing-choice-2.md) — Decision: Passing choice\r\n`,
    );
    expect(repo.read(".memory/passing-choice.md")).toBe("mine");
  });

  test("a bad number, or a folder that leads out of the repository, changes nothing", async () => {
    const { repo, project, save, titles } = await withTasks();
    await save("Task", { words });
    await expect(finish(project, undefined, [4])).rejects.toMatchObject({ code: "bad-lesson" });
    const outside = new TestRepo();
    symlinkSync(outside.root, repo.path(".agents/checkpoints/memory"));
    await expect(finish(project, undefined, "all")).rejects.toMatchObject({ code: "outside-repository" });
    expect([titles(), outside.exists("MEMORY.md")]).toEqual([["Task"], false]);
  });

  test("an index lists nothing outside the repository", async () => {
    const { repo, project } = await withTasks();
    const outside = new TestRepo().write({ "x.md": "" });
    const upward = `../../${outside.root.split(/[\\/]/).at(-1)}/x.md`;
    repo.write({
      ".memory/MEMORY.md": `- [A](${upward})\n- [B](gone.md)\n* [C](<my note.md>): here`,
      ".memory/my note.md": "",
    });
    expect(listMemory(project)).toMatchObject([{ title: "C", description: "here" }]);
  });
});

test("a checkpoint's plan is the one that it names, else the one of its topic, else none", async () => {
  const { repo, project, save } = await withTasks();
  repo.write({ "docs/plans/2026-01-02-coupon-stacking.md": "# Coupons", "notes/PLAN.md": "# Named" }).commit("plans");
  expect(planOf(project, await save("Coupon stacking"))?.title).toBe("Coupons");
  expect(planOf(project, await save("Coupon stacking", { words: { context: "See `notes/PLAN.md`." } }))?.title).toBe(
    "Named",
  );
  expect(planOf(project, await save("Coupon"))).toBeNull();
  repo.git("switch", "-qc", "feat/coupon-stacking");
  expect(planOf(project, await save("Anything"))?.title).toBe("Coupons");
});
