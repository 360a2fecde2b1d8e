import { readdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { DAY } from "../../src/core/base/text/time";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { openProject } from "../../src/core/project/project";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const repo = TestRepo.create({ "cart.txt": "cart\n", "totals.txt": "totals\n" });
const yesterday = new Date(Date.now() - DAY);
const workbench = useWorkbench(async () => {
  repo.gitWith({ GIT_COMMITTER_DATE: yesterday.toISOString() }, "commit", "-q", "--amend", "--no-edit");
  const project = await openProject(repo.root, { now: () => yesterday });
  for (const title of ["Old idea", "Older idea"]) await saveCheckpoint(project, { title });
  const words = { next: ["Clamp the discount"], decisions: ["Percent comes first"], avoid: ["A second discount path"] };
  await saveCheckpoint(await openProject(repo.root, { now: () => new Date(yesterday.getTime() + 1000) }), {
    title: "Coupons",
    words,
    files: [{ path: "cart.txt", line: 1 }],
  });
  return { open: repo.root };
});
const checkpoints = async () => listCheckpoints(await openProject(repo.root));
const toasts = async () => (await workbench.toasts()).join("\n");

test("after a break, one offer names the next step and resumes", async () => {
  await expect.poll(toasts).toMatch(/"Coupons" \(.* ago\)\. Next: Clamp the discount/);
  await workbench.clickToastButton(/You left off/, "Resume");
  await expect.poll(() => workbench.activeTab()).toBe("cart.txt");
});

test("a branch's editors are offered in the status bar", async () => {
  await workbench.openFile(repo.path("cart.txt"), 2);
  const onMain = await workbench.statusTexts();
  repo.git("switch", "-qc", "topic");
  await expect.poll(() => workbench.statusTexts()).not.toEqual(onMain);
  await workbench.run("View: Close All Editors");
  await workbench.openFile(repo.path("totals.txt"));
  repo.git("switch", "-q", "main");
  const offer = workbench.statusItem().filter({ hasText: "Reopen" });
  await expect.poll(async () => (await workbench.statusTexts()).join()).toContain("Reopen 1 editor of main");
  await offer.click();
  await expect.poll(() => workbench.tabLabels()).toEqual(["cart.txt"]);
  await offer.waitFor({ state: "hidden" });
});

test("a failing automatic save says so once, and doctor names the cause", async () => {
  repo.write({ ".agents/checkpoints/auto": "a file in the way" });
  repo.commit("first", { "totals.txt": "1\n" });
  await workbench.clickToastButton(/Automatic checkpoints are failing/, "Run Doctor");
  await expect.poll(async () => (await workbench.quickInput.labels())[0]).toMatch(/a file stands/);
  await workbench.quickInput.cancel();
  repo.commit("second", { "totals.txt": "2\n" });
  await workbench.tree.show();
  await workbench.tree.row(/^2 commits/).waitFor();
  repo.write({ ".agents/checkpoints/auto": null });
  repo.commit("third", { "totals.txt": "3\n" });
  await expect.poll(async () => (await checkpoints())[0].note.commits[0]).toBe(repo.head());
  expect(await toasts()).not.toMatch(/failing/);
});

test("a closing window saves what changed", async () => {
  repo.write({ "totals.txt": "written as the window closes\n" });
  await workbench.page.reload();
  await expect.poll(async () => (await checkpoints())[0].note.state.automatic.trigger).toBe("close");
});

test("the next start makes up for a save that failed at closing", async () => {
  const [automatic, aside, locks] = [".agents/checkpoints/auto", ".git/aside", ".git/checkpoints"].map((path) =>
    repo.path(path),
  );
  await workbench.tree.show();
  await workbench.tree.row("Coupons").waitFor();
  await expect.poll(() => readdirSync(locks)).toEqual([]);
  renameSync(automatic, aside);
  repo.write({ ".agents/checkpoints/auto": "a file in the way", "cart.txt": "not saved at closing\n" });
  rmSync(locks, { recursive: true });
  const address = workbench.page.url();
  await workbench.page.goto("about:blank");
  // The attempt makes the folder for its lock, and leaves it empty.
  await expect.poll(() => readdirSync(locks)).toEqual([]);
  rmSync(automatic);
  renameSync(aside, automatic);
  const newestHolds = async () => (await checkpoints())[0].note.state.fingerprints.map(({ recorded }) => recorded);
  const work = repo.git("hash-object", "cart.txt");
  await workbench.page.goto(address);
  await expect.poll(newestHolds).toContain(work);
});

test("cleaning up shows its plan, and keeps a retired checkpoint in reach", async () => {
  const leftover = ".agents/checkpoints/.checkpoint-0123456789ab.tmp";
  repo.write({ [leftover]: "", ".agents/checkpoints.json": '{ "keepAutomatic": 1 }' });
  utimesSync(repo.path(leftover), yesterday, yesterday);
  await workbench.tree.show();
  await workbench.run("Checkpoint: Clean Up");
  expect((await workbench.modal()).detail).toMatch(/^Deletes 1 temporary file for good\.\nMoves \d old automatic/);
  await workbench.answerModal("Show All");
  await expect.poll(async () => (await workbench.quickInput.labels()).join()).toMatch(/0123456789ab\.tmp.*at-closing/);
  await workbench.quickInput.cancel();
  expect(repo.exists(leftover)).toBe(true);
  await workbench.answerModal("Clean Up");
  await workbench.tree.expand("Trash");
  await expect.poll(() => workbench.tree.labels()).toContain("Earlier versions");
  expect(await workbench.tree.description("Trash")).toBe("");
  expect(repo.exists(leftover)).toBe(false);
});

test("finishing a task keeps the ticked lesson as memory", async () => {
  await workbench.tree.show();
  await workbench.tree.row("Coupons").waitFor();
  await workbench.run("Checkpoint: Finish Task");
  await workbench.quickInput.waitFor(/Keep as Memory/);
  await workbench.quickInput.item("Percent comes first").click();
  await workbench.page.keyboard.press("Enter");
  await workbench.answerModal("Finish Task");
  await expect.poll(toasts).toMatch(/Archived 1 checkpoint.*Kept 1 memory/);
  expect(readdirSync(repo.path(".agents/checkpoints/memory"))).toEqual(["MEMORY.md", "percent-comes-first.md"]);
});

test("pruning and removing everything each ask first, and paused work takes a choice of its own", async () => {
  await workbench.run("Checkpoint: Prune Old Checkpoints");
  await workbench.quickInput.answer(/Prune/, "1");
  await workbench.answerModal("Prune");
  await expect.poll(async () => (await checkpoints()).length).toBe(1);
  await saveCheckpoint(await openProject(repo.root), { title: "On hold", paused: true });
  await workbench.run("Checkpoint: Remove Everything Stored in This Repository");
  await workbench.answerModal("Include Paused Work");
  await expect.poll(async () => (await workbench.modal()).detail).toMatch(/only copy of the paused work of "On hold"/);
  await workbench.answerModal("Remove Everything");
  await expect.poll(() => [repo.exists(".agents"), repo.git("for-each-ref", "refs/checkpoints")]).toEqual([false, ""]);
});
