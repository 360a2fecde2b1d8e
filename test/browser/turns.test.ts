import { expect, test } from "vitest";
import { lines } from "../core/snapshots/support";
import { TestRepo } from "../support/repo";
import { playTurn, sendHook } from "../support/turns";
import { useWorkbench } from "./support/suite";

const repo = TestRepo.create({ "src/router.js": lines(9), "plan.txt": "plan\n" });
const workbench = useWorkbench(() => ({ open: repo.root }));

const FIRST = "Add a 404";
const SECOND = "Log unknown carriers";
const editorText = async () =>
  (await workbench.page.locator(".editor-group-container.active").innerText()).replaceAll("\u00a0", " ");

test("the view appears with the first turn, and follows it while it runs", async () => {
  await workbench.tree.show();
  await expect.poll(() => workbench.tree.welcome()).toContain("No checkpoints yet");
  expect(await workbench.page.locator(".part.sidebar .pane-header", { hasText: "Turns" }).count()).toBe(0);
  sendHook(repo, "UserPromptSubmit", { prompt: FIRST });
  repo.write({ "src/router.js": lines(9, { 1: "return 404" }) });
  await expect.poll(() => workbench.tree.description(FIRST)).toBe("running · 1 file");
  repo.write({ "src/missing.js": "export {};\n" });
  await expect.poll(() => workbench.tree.description(FIRST)).toBe("running · 2 files");
  sendHook(repo, "Stop");
  await expect.poll(() => workbench.tree.description(FIRST)).toMatch(/^2 files · /);
  expect(await workbench.tree.description("Claude Code")).toMatch(/^1 turn · /);
});

test("a file that the user saves during a turn is marked, and one saved with no change is not", async () => {
  await workbench.openFile(repo.path("src/router.js"));
  sendHook(repo, "UserPromptSubmit", { prompt: SECOND });
  await workbench.run("File: Save");
  await workbench.openFile(repo.path("plan.txt"), 1);
  await workbench.page.keyboard.type("my ");
  await workbench.run("File: Save");
  await expect.poll(() => repo.read("plan.txt")).toBe("my plan\n");
  repo.write({ "src/router.js": lines(9, { 1: "return 404", 5: "log(carrier)" }) });
  sendHook(repo, "Stop");
  await expect.poll(() => workbench.tree.description(SECOND)).toMatch(/^2 files · /);
  await workbench.tree.expand(SECOND);
  await expect.poll(() => workbench.tree.description("plan.txt")).toBe("also yours");
  expect(await workbench.tree.description("router.js")).toBe("src");
});

test("a click opens the turn, and a file's menu names the prompts that changed it", async () => {
  await workbench.tree.click(FIRST);
  await expect.poll(() => workbench.activeTab()).toContain(FIRST);
  await expect.poll(editorText).toMatch(/missing\.js.*export \{\}.*router\.js.*return 404/s);
  expect(await editorText()).not.toContain("log(carrier)");
  await workbench.screenshotInEachTheme("turns");
  await workbench.openFile(repo.path("src/router.js"));
  await workbench.page.locator(".editor-group-container.active .view-line").first().click({ button: "right" });
  await workbench.page.locator(".monaco-menu").getByText("Show Prompts That Changed This File").hover();
  await workbench.page.locator(".monaco-menu .action-item.focused", { hasText: "Show Prompts" }).waitFor();
  await workbench.page.keyboard.press("Enter");
  await workbench.quickInput.waitFor("Prompts that changed router.js");
  await expect
    .poll(() => workbench.quickInput.labels())
    .toEqual([SECOND, "plan.txt and src/router.js", FIRST, "src/missing.js and src/router.js"]);
  await workbench.quickInput.pick(SECOND);
  await expect.poll(() => workbench.activeTab()).toBe(`router.js (${SECOND})`);
  await workbench.run("View: Close All Editors");
});

test("Take Back reverses the first turn alone, and Undo brings it back", async () => {
  await workbench.tree.clickInlineAction(FIRST, "Take Back");
  expect(await workbench.modal()).toMatchObject({
    message: `Take back "${FIRST}"?`,
    detail: "Changes src/router.js.\nDeletes src/missing.js.",
  });
  await workbench.answerModal("Take Back");
  await expect.poll(() => workbench.tree.description(FIRST)).toMatch(/^taken back/);
  expect([repo.read("src/router.js"), repo.exists("src/missing.js")]).toEqual([lines(9, { 5: "log(carrier)" }), false]);
  await workbench.clickToastButton(`Took back "${FIRST}" in 2 files.`, "Undo");
  expect((await workbench.modal()).message).toContain(`Undo the take-back of "${FIRST}", made`);
  await workbench.answerModal("Undo");
  await expect.poll(() => workbench.tree.description(FIRST)).toMatch(/^2 files/);
  expect(repo.exists("src/missing.js")).toBe(true);
});

test("the user's file stays out of a take-back until its own row is chosen", async () => {
  await workbench.tree.chooseFromContextMenu(FIRST, "Take Back with Later Turns");
  expect((await workbench.modal()).detail).toMatch(/Leaves out plan\.txt: also changed by you/);
  await workbench.screenshot("turns dialog");
  await workbench.answerModal("Take Back");
  await expect.poll(() => workbench.tree.description(SECOND)).toMatch(/^taken back/);
  expect([repo.read("src/router.js"), repo.read("plan.txt")]).toEqual([lines(9), "my plan\n"]);
  await workbench.tree.clickInlineAction("plan.txt", "Take Back");
  await workbench.answerModal("Take Back");
  await expect.poll(() => repo.read("plan.txt")).toBe("plan\n");
});

test("another session has a group of its own, above the older one", async () => {
  playTurn(repo, "Write the docs", { "docs.txt": "docs\n" }, { session_id: "s2" });
  // The helper orders the rows of both views as if they were one list.
  const labels = async () => (await workbench.tree.labels()).filter((label) => /^(?:Claude|Write|Log)/.test(label));
  await expect.poll(labels).toEqual(["Claude Code", "Write the docs", "Claude Code", SECOND]);
  await workbench.screenshot("turns sessions");
});
