import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { saveCheckpoint } from "../../src/core/actions/save";
import { DAY } from "../../src/core/base/text/time";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { WORKING_TREE_LOCK, withLock } from "../../src/core/git/lock";
import { openProject } from "../../src/core/project/project";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const TASKS = {
  version: "2.0.0",
  tasks: [{ label: "Lint it", type: "shell", command: "node", args: ["check.js", "lint"] }],
};
const repo = TestRepo.create();
const daysAgo = (days: number) => new Date(Date.now() - days * DAY);
const workbench = useWorkbench(async () => {
  const files = {
    "cart.txt": "0",
    "search.txt": "search\n",
    "billing.txt": "billing\n",
    "check.js":
      'console.log("checked the cart"); process.exit(Number(require("fs").readFileSync("cart.txt", "utf8")));',
    "slow.js": 'console.log("still going"); setTimeout(() => {}, 600000);',
    ".vscode/tasks.json": JSON.stringify(TASKS),
    ".agents/checkpoints.json": '{ "autoSave": "off" }',
  };
  repo.commit("start", files, daysAgo(5).toISOString());
  repo.commit("rework", { "billing.txt": "reworked\n" }, daysAgo(1).toISOString());
  const words = { goal: "Coupons work", next: ["Clamp it", "Ship it"], open: ["Is zero allowed?"] };
  await saveCheckpoint(await openProject(repo.root), {
    title: "Coupons",
    words,
    checks: [{ command: "node check.js" }],
  });
  const undated = ".agents/checkpoints/billing.md";
  repo.write({ [undated]: "# Billing\n\n## Next steps\n- Round the total in `billing.txt`\n" });
  utimesSync(repo.path(undated), daysAgo(3), daysAgo(3));
  return { open: repo.root, settings: { "editor.quickSuggestions": { other: "off" } } };
});
const checkpoints = async () => listCheckpoints(await openProject(repo.root));
const output = async () => (await workbench.page.locator(".part.panel .view-lines").innerText()).replace(/\s+/g, " ");

test("a listed check is asked about, runs with its output, and goes out of date", async () => {
  const { tree } = workbench;
  await tree.show();
  await tree.clickInlineAction("node check.js", "Run Checks");
  expect(await workbench.modal()).toMatchObject({
    message: "Run this command?",
    detail: expect.stringContaining("node check.js"),
  });
  await workbench.answerModal("Approve and Run");
  await expect.poll(() => tree.description("node check.js")).toMatch(/^passed/);
  await expect.poll(output).toContain("checked the cart passed");
  repo.write({ "cart.txt": "1" });
  await expect.poll(() => tree.description("node check.js")).toBe("outdated");
  await workbench.run("Checkpoint: Run Checks");
  await expect.poll(() => tree.description("node check.js")).toMatch(/^failed/);
  repo.write({ "cart.txt": "0" });
});

test("a check is one of the workspace's tasks, or typed, and can be cancelled", async () => {
  const { tree, quickInput } = workbench;
  await workbench.run("Checkpoint: Add Check…");
  await quickInput.item("Lint it").waitFor();
  await quickInput.pick("Lint it");
  await expect.poll(() => tree.description("node check.js lint")).toMatch(/^passed/);
  await workbench.run("Checkpoint: Add Check…");
  await quickInput.answer("Add a Check", "node slow.js");
  await expect.poll(output).toContain("still going");
  await workbench.clickToastButton(/Running checks/, "Cancel");
  await expect.poll(output).toContain("stopped");
});

test("a ticked step gives way to the next, and the row says what the work waits for", async () => {
  const { tree } = workbench;
  await tree.row("Clamp it").getByRole("checkbox").click();
  await tree.row("Ship it").waitFor();
  expect((await checkpoints())[0].note.words.next).toEqual(["Ship it"]);
  await workbench.run("Checkpoint: Set What It Waits For…");
  await workbench.quickInput.answer(/wait for/, "Review by billing");
  await tree.row(/Review by billing/).waitFor();
});

test("an undated stale note is put back once, and is still stale", async () => {
  const { tree } = workbench;
  await expect.poll(() => tree.state("Billing")).toContain("stale");
  await tree.chooseFromContextMenu("Billing", "Delete");
  await expect.poll(() => tree.description("Trash")).toBe("1");
  await tree.expand("Trash");
  await expect.poll(() => tree.description("Billing")).toMatch(/^deleted/);
  await tree.row("Billing").hover();
  await tree.row("Billing").getByLabel("Put Back").dblclick();
  await expect.poll(() => tree.state("Billing")).toContain("stale");
  expect((await checkpoints()).map(({ title }) => title)).toEqual(["Coupons", "Billing"]);
  expect((await workbench.toasts()).join()).not.toMatch(/no longer/);
});

test("Quick Save twice at once makes one checkpoint", async () => {
  // A held lock makes the first save wait, as a large repository would.
  await withLock((await openProject(repo.root)).repo, WORKING_TREE_LOCK, async () => {
    await workbench.run("Checkpoint: Quick Save");
    await workbench.run("Checkpoint: Quick Save");
  });
  await workbench.page.locator(".statusbar-item", { hasText: 'Saved "Coupons"' }).waitFor();
  await workbench.run("Checkpoint: Update");
  await workbench.quickInput.answer(/^Update "Coupons"/);
  await workbench.page.locator(".statusbar-item", { hasText: 'Updated "Coupons"' }).waitFor();
  expect(await checkpoints()).toHaveLength(3);
  await workbench.tree.row("Trash").waitFor();
  expect(await workbench.tree.description("Trash")).toBe("");
});

test("a scaffold shows what was typed, watches the file that it names, and starts a task", async () => {
  const { tree, page } = workbench;
  await workbench.run("Checkpoint: New from Scaffold");
  await page.locator(".snippet-placeholder").first().waitFor();
  await page.keyboard.type("Results are ranked");
  for (let stop = 0; stop < 5; stop++) await page.keyboard.press("Tab");
  await page.keyboard.type("Rank by date in search.txt");
  await page.keyboard.press("Escape");
  const { path } = (await checkpoints())[0];
  await workbench.run("Go to Line/Column...");
  await workbench.quickInput.fill(`:${repo.read(path).split("\n").indexOf("# Coupons") + 1}:3`);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("Search");
  await workbench.run("File: Save");
  await tree.expand("Search");
  await tree.row("Rank by date in search.txt").waitFor();
  expect(await tree.labels()).toContain("Coupons");
  expect((await checkpoints())[0].note.words.goal).toBe("Results are ranked");
  repo.commit("theirs", { "search.txt": "rewritten\n" });
  await expect.poll(() => tree.state("Search")).toContain("stale");
});
