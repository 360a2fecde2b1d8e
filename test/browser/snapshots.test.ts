import { rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { QuickInput } from "./support/quick-input";
import { useWorkbench } from "./support/suite";

const repo = TestRepo.create({ "src/router.ts": "export const route = 0;\n", "src/api.ts": "export const api = 0;\n" });
repo.write({ "src/router.ts": "export const route = 1;\n", "src/queue.ts": "export const queue = [];\n" });
checkpoint(repo.root, ["save", "Chat routing", "--next", "Reproduce on staging"]);
const workbench = useWorkbench(() => ({ open: repo.root }));
afterAll(() => rmSync(`${repo.root}.worktrees`, { recursive: true, force: true }));

const status = () => repo.gitWith({ GIT_OPTIONAL_LOCKS: "0" }, "status", "--short");
const editorText = async () =>
  (await workbench.page.locator(".editor-group-container.active").innerText()).replaceAll("\u00a0", " ");

/** By the palette, since a context menu forgets its row when the tree refreshes under it. */
async function runOn(title: string, command: string) {
  await workbench.run(`Checkpoint: ${command}`);
  await workbench.quickInput.pick(new RegExp(title));
}

test("Compare with Now shows the saved and the present text", async () => {
  repo.commit("Version the API", {
    "src/api.ts": "export const api = 2;\n",
    "src/router.ts": "export const route = 0;\n",
    "src/queue.ts": null,
  });
  repo.write({ "src/router.ts": "export const route = 3;\n", "later.ts": "export {};\n" });
  await workbench.tree.show();
  await expect.poll(() => workbench.tree.labels()).toContain("Chat routing");
  await runOn("Chat routing", "Compare with Now");
  await expect.poll(() => workbench.activeTab()).toMatch(/Chat routing ↔ Now/);
  await expect.poll(editorText).toMatch(/route = 1[\s\S]*route = 3/);
  await workbench.run("View: Close All Editors");
});

test("Restore offers the ways that differ, plans again after a change, and can be undone", async () => {
  await runOn("Chat routing", "Restore Snapshot");
  const { message, buttons, detail } = await workbench.modal();
  expect(message).toBe('Restore "Chat routing"?');
  expect(buttons).toEqual(expect.arrayContaining(["Replace My Edits", "Keep My Edits", "Exactly as Saved"]));
  expect(detail).toContain("Replace My Edits changes 1 file, creates 1 and deletes 1.");
  expect(detail.split("\n").length).toBeLessThanOrEqual(5);
  await workbench.screenshot("dialog restore");
  repo.write({ "later.ts": "export const typed = true;\n" });
  await workbench.answerModal("Replace My Edits");
  await expect.poll(async () => (await workbench.modal()).detail).toContain("this is a new plan");
  await workbench.answerModal("Replace My Edits");
  await expect.poll(status).toBe(" M src/router.ts\n?? src/queue.ts");
  await expect.poll(() => workbench.toasts()).toContain('Restored 3 files from "Chat routing".');
  await workbench.clickToastButton('Restored 3 files from "Chat routing".', "Undo");
  expect(await workbench.modal()).toMatchObject({
    message: expect.stringMatching(/^Undo the restore of "Chat routing", made /),
    detail: "Changes src/router.ts.\nCreates later.ts.\nDeletes src/queue.ts.",
  });
  await workbench.screenshot("dialog undo");
  await workbench.answerModal("Undo");
  await expect.poll(() => repo.exists("later.ts") && repo.read("later.ts")).toBe("export const typed = true;\n");
});

test("Restore Chosen Files restores no other", async () => {
  await workbench.run("Notifications: Clear All Notifications");
  await runOn("Chat routing", "Restore Chosen Files");
  await workbench.quickInput.item("src/queue.ts").click();
  await workbench.page.keyboard.press("Enter");
  await workbench.modal();
  await workbench.answerModal("Show Changes");
  await expect.poll(editorText).toMatch(/queue = \[\]/);
  await workbench.screenshot("plan in the diff editor");
  expect(repo.exists("src/queue.ts")).toBe(false);
  await workbench.quickInput.pick("Restore");
  await expect.poll(status).toBe(" M src/router.ts\n?? later.ts\n?? src/queue.ts");
});

test("Pause clears the tree and the editors, and resuming brings unsaved text back as unsaved", async () => {
  await workbench.run("Notifications: Clear All Notifications");
  const before = status();
  await workbench.openFile(repo.path("src/router.ts"), 2);
  await workbench.page.keyboard.type("// unsaved");
  await workbench.run("Checkpoint: Pause Work");
  expect(await workbench.modal()).toMatchObject({
    message: "Pause your work on 3 files?",
    detail: expect.stringMatching(/^Saves, then puts aside later.ts, src\/queue.ts and src\/router.ts.\n[^\n]*$/),
  });
  await workbench.screenshot("dialog pause");
  await workbench.answerModal("Pause");
  await workbench.quickInput.answer(/title/i, "Side quest");
  await workbench.quickInput.answer(/next step/i, "Finish the route");
  await expect.poll(status).toBe("");
  await expect.poll(() => workbench.tabLabels()).toEqual([]);

  await workbench.clickToastButton(/^Paused "Side quest"/, "Resume");
  await workbench.modal();
  await workbench.answerModal("Restore");
  await expect.poll(status).toBe(before);
  await expect.poll(async () => (await workbench.tabs()).flat()).toMatchObject([{ label: "router.ts", dirty: true }]);
  expect(repo.read("src/router.ts")).toBe("export const route = 3;\n");
  await workbench.run("File: Save");
  await expect.poll(() => repo.read("src/router.ts")).toBe("export const route = 3;\n// unsaved");
});

test("Compare with Another Checkpoint puts the older one on the left", async () => {
  await runOn("Side quest", "Compare with Another Checkpoint");
  await workbench.quickInput.waitFor(/Compare "Side quest" with/);
  await workbench.quickInput.pick(/Chat routing/);
  await expect.poll(() => workbench.activeTab()).toMatch(/Chat routing ↔ Side quest/);
  await expect.poll(editorText).toMatch(/typed = true/);
  await workbench.run("View: Close All Editors");
});

test("a note lost to git clean is put back from its row", async () => {
  const { path } = checkpoint(repo.root, ["show", "chat-routing", "--json"]).json;
  repo.write({ [path]: null });
  await workbench.tree.expand("Trash");
  await workbench.tree.clickInlineAction("Chat routing", "Put Back");
  await expect.poll(() => repo.exists(path)).toBe(true);
});

test("Fork asks, and opens on the checkpoint's tabs; it is removed only once its window holds no work", async () => {
  const fork = new TestRepo(`${repo.root}.worktrees/side-quest-fork-1`);
  await runOn("Side quest", "Fork into a New Worktree");
  expect((await workbench.modal()).message).toBe('Fork "Side quest" into a new worktree?');
  await workbench.screenshot("dialog fork");
  expect(fork.exists(".")).toBe(false);
  const opened = workbench.page.context().waitForEvent("page", { timeout: 90_000 });
  await workbench.answerModal("Fork");
  const window = await opened;
  await expect.poll(() => decodeURIComponent(window.url())).toContain(fork.root);
  await window.locator(".tab.active.dirty", { hasText: "router.ts" }).waitFor({ timeout: 120_000 });
  expect(fork.read("later.ts")).toBe("export const typed = true;\n");

  await workbench.run("Notifications: Clear All Notifications");
  await workbench.run("Checkpoint: Remove Fork");
  await workbench.quickInput.pick("side-quest-fork-1");
  await expect
    .poll(async () => (await workbench.toasts()).join())
    .toContain("unsaved edits in its window (src/router.ts)");

  await window.keyboard.press("F1");
  await new QuickInput(window).fill(">File: Revert File");
  await new QuickInput(window).pick("File: Revert File");
  await window.locator(".tab.dirty").waitFor({ state: "detached" });
  await window.close();
  const reopened = workbench.page.context().waitForEvent("page", { timeout: 90_000 });
  await workbench.run("Checkpoint: Open Worktree");
  await workbench.quickInput.pick("side-quest-fork-1");
  const again = await reopened;
  await expect.poll(() => decodeURIComponent(again.url())).toContain(fork.root);
  await again.close();
  await workbench.run("Checkpoint: Remove Fork");
  await workbench.quickInput.pick("side-quest-fork-1");
  await workbench.modal();
  await workbench.answerModal("Remove");
  await expect.poll(() => fork.exists(".")).toBe(false);
});
