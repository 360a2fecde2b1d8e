import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const code = (name: string) => Array.from({ length: 50 }, (_, index) => `${name} line ${index}\n`).join("");
const repo = TestRepo.create({ "a.txt": code("a"), "b.txt": code("b"), "sub/c.txt": code("c") });
const workbench = useWorkbench(() => ({ open: repo.root }));
const branch = () => repo.git("branch", "--show-current");
const part = (name: string) => workbench.webview.locator(`#${name}`);

async function resume(title: string) {
  await workbench.tree.clickInlineAction(title, /Resume/);
}

async function closeAll() {
  await workbench.run("View: Close All Editors");
  await workbench.run("Notifications: Clear All Notifications");
  await expect.poll(() => workbench.tabLabels()).toEqual([]);
}

test("with no checkpoint, Resume shows what the repository can tell", async () => {
  await workbench.run("Checkpoint: Resume");
  await expect.poll(() => part("note").innerText()).toMatch(/No checkpoint was found.*Git: on main/s);
  await closeAll();
});

test("another branch's checkpoint can be cancelled, resumed here, or resumed after a switch", async () => {
  repo.git("switch", "-qc", "topic");
  repo.commit("topic", { "only.txt": code("only") });
  await workbench.tree.show();
  await workbench.openFile(repo.path("only.txt"));
  await workbench.run("View: Keep Editor");
  await workbench.openFile(repo.path("a.txt"), 12);
  await workbench.run("Checkpoint: Save");
  await workbench.quickInput.answer(/working on/, "Topic");
  await workbench.quickInput.answer(/Next step/, "Try [this](command:workbench.action.quit)");
  await expect.poll(() => workbench.tree.labels()).toContain("Topic");
  await closeAll();
  repo.git("switch", "-q", "main");
  await workbench.tree.expand("Other branches");
  await workbench.tree.expand("topic");
  await workbench.openFile(repo.path("b.txt"));

  await resume("Topic");
  expect((await workbench.modal()).buttons.sort()).toEqual(["Cancel", "Resume Here", "Switch Branch"]);
  await workbench.answerModal("Cancel");
  expect([await workbench.tabLabels(), branch()]).toEqual([["b.txt"], "main"]);

  await resume("Topic");
  await workbench.answerModal("Resume Here");
  await expect.poll(() => workbench.tabLabels()).toEqual(["a.txt"]);
  await expect.poll(() => workbench.toasts()).toEqual(["only.txt is not here, so it was not opened."]);
  await expect.poll(() => workbench.statusTexts()).toEqual(["Next: Try this"]);
  expect(branch()).toBe("main");
  await workbench.statusItem().hover();
  await workbench.page.locator(".monaco-hover").getByText("Go Back to Previous Editors").click();
  await expect.poll(() => workbench.tabLabels()).toEqual(["b.txt"]);

  await workbench.run("Notifications: Clear All Notifications");
  await resume("Topic");
  await workbench.answerModal("Switch Branch");
  await expect.poll(() => workbench.tabLabels()).toEqual(["only.txt", "a.txt"]);
  await expect.poll(() => workbench.cursor()).toBe("Ln 12, Col 1");
  expect([branch(), await workbench.toasts()]).toEqual(["topic", []]);
  await closeAll();
});

test("a branch that another worktree has is offered as that worktree", async () => {
  const linked = repo.addWorktree("side");
  linked.commit("side", { "side.txt": "1" });
  repo.write({ "HANDOFF.md": "# Side work\nBranch: side\nNext step: read a.txt\n" });
  await workbench.tree.expand("Other branches");
  await workbench.tree.expand("side");
  await resume("Side work");
  expect((await workbench.modal()).buttons.sort()).toEqual(["Cancel", "Open That Worktree", "Resume Here"]);
  await workbench.answerModal("Cancel");
  repo.write({ "HANDOFF.md": null });
});

test("the preview changes live, keeps its scroll and focus, and works by keyboard", async () => {
  const context = Array.from({ length: 80 }, (_, index) => `- remark ${index}`).join("\n");
  checkpoint(repo.root, [
    "save",
    "Long note",
    "--file",
    "b.txt:20",
    "--context",
    `${context}\n- last, see sub/c.txt:7`,
  ]);
  await workbench.tree.click("Long note");
  await expect.poll(() => part("verdict").innerText()).toMatch(/^Fresh/);
  const link = part("note").getByRole("link", { name: "sub/c.txt:7" });
  await link.focus();
  const top = () => link.evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const before = await top();

  repo.commit("change b", { "b.txt": `new\nlines\n${code("b")}` });
  await expect.poll(() => part("verdict").innerText()).toMatch(/^Stale/);
  const { path } = checkpoint(repo.root, ["show", "--json"]).json;
  repo.write({ [path]: repo.read(path).replace("remark 3\n", "remark three\n") });
  await expect.poll(() => part("note").innerText()).toContain("remark three");
  expect(Math.abs((await top()) - before)).toBeLessThanOrEqual(1);
  await workbench.page.keyboard.press("Enter");
  await expect
    .poll(async () => [await workbench.activeTab(), await workbench.cursor()])
    .toEqual(["c.txt", "Ln 7, Col 1"]);

  await workbench.tab("Long note").click();
  await expect.poll(async () => Math.abs((await top()) - before)).toBeLessThanOrEqual(1);
  await part("files").getByRole("button", { name: "Show Changes" }).click();
  await expect.poll(() => workbench.activeTab()).toMatch(/^b\.txt \(Long note/);
  await workbench.run("View: Close Editor");
  await part("actions").getByRole("button", { name: "Resume" }).press("Enter");
  await expect
    .poll(async () => [await workbench.activeTab(), await workbench.cursor()])
    .toEqual(["b.txt", "Ln 22, Col 1"]);
  await expect
    .poll(() => workbench.toasts())
    .toEqual([expect.stringMatching(/^"Long note" is stale: .*b\.txt changed/)]);

  await workbench.tree.click("Topic");
  await expect.poll(() => part("heading").innerText()).toMatch(/^Topic/);
  expect(await workbench.tabLabels()).not.toContain("Long note");
  expect(await part("next").getByRole("link").count()).toBe(0);
});

test("the preview's tab outlasts a reload of the window, and goes on serving", async () => {
  const reloaded = workbench.page.waitForEvent("load");
  await workbench.run("Developer: Reload Window");
  await reloaded;
  await expect.poll(() => part("heading").innerText()).toMatch(/^Topic/);
  await workbench.tree.click("Long note");
  await expect.poll(() => part("heading").innerText()).toMatch(/^Long note/);
  expect(await workbench.tabLabels()).not.toContain("Topic");
  await closeAll();
});

test("a stale checkpoint offers the edits in its snapshot, and a lost note is previewed from there", async () => {
  repo.write({ "a.txt": "saved edit\n" });
  const { path } = checkpoint(repo.root, ["save", "Discarded", "--json"]).json;
  repo.git("checkout", "--", "a.txt");
  await resume("Discarded");
  await workbench.clickToastButton(/is stale/, "Restore Snapshot");
  await workbench.answerModal(/^Restore/);
  await expect.poll(() => repo.read("a.txt")).toBe("saved edit\n");

  repo.write({ [path]: null });
  await workbench.tree.expand("Trash");
  await workbench.tree.click("Discarded");
  await expect.poll(() => part("verdict").innerText()).toContain("copy in its snapshot");
  await part("actions").getByRole("button", { name: "Put Back" }).click();
  await part("actions").getByRole("button", { name: "Resume" }).waitFor();
  expect(repo.exists(path)).toBe(true);
  await closeAll();
});

test("a paused checkpoint asks, then brings back its edits, tabs and terminals", async () => {
  await workbench.openFile(repo.path("sub/c.txt"), 5);
  await workbench.run("Terminal: Create New Terminal");
  const terminals = workbench.page.locator(".terminal-wrapper");
  await terminals.first().waitFor();
  await workbench.run("Checkpoint: Pause Work");
  await workbench.answerModal("Pause");
  await workbench.quickInput.answer(/working on/, "Paused");
  await workbench.quickInput.answer(/Next step/, "Go on");
  await expect.poll(async () => [repo.read("a.txt"), await workbench.tabLabels()]).toEqual([code("a"), []]);
  await workbench.run("Terminal: Kill All Terminals");
  await expect.poll(() => terminals.count()).toBe(0);

  await resume("Paused");
  await workbench.answerModal("Cancel");
  expect([repo.read("a.txt"), await workbench.tabLabels()]).toEqual([code("a"), []]);
  await resume("Paused");
  await workbench.answerModal("Restore");
  await expect.poll(async () => [repo.read("a.txt"), await workbench.tabLabels()]).toEqual(["saved edit\n", ["c.txt"]]);
  await expect.poll(() => terminals.count()).toBe(1);
});
