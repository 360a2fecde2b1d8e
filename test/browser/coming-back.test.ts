import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";
import { useWorkbench } from "./support/suite";
import type { Workbench } from "./support/workbench";

const code = (name: string) => Array.from({ length: 50 }, (_, index) => `${name} line ${index}\n`).join("");
const FILES = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`${name}.txt`, code(name)]));
const titlesIn = (repo: TestRepo) => checkpoint(repo.root, ["list", "--json"]).json.map(({ title }) => title);

function stepsIn(workbench: Workbench, repo: TestRepo) {
  const expectTabs = (...names: string[]) => expect.poll(() => workbench.tabLabels()).toEqual(names);
  return {
    expectTabs,
    async showOnly(...names: string[]) {
      await workbench.run("View: Close All Editors");
      for (const name of names) await workbench.openFile(repo.path(name), 10);
      await expectTabs(...names);
    },
    async save(title: string) {
      await workbench.tree.show();
      await workbench.run("Checkpoint: Save");
      await workbench.quickInput.answer(/working on/, title);
      await workbench.quickInput.answer(/Next step/, "Go on");
      await workbench.tree.row(title).waitFor();
    },
    resume: (title: string) => workbench.tree.clickInlineAction(title, /Resume/),
    back: () => workbench.run("Checkpoint: Go Back to Previous Editors"),
    /** Waits until the window has heard of the switch too. */
    async switchTo(...args: string[]) {
      repo.git("switch", "-q", ...args);
      await expect.poll(async () => (await workbench.tree.labels())[0]).toBe(args.at(-1));
    },
  };
}

describe("resuming", () => {
  const repo = TestRepo.create(FILES);
  const settings = { "workbench.editor.enablePreview": false, "checkpoints.onBranchSwitch": "restore" };
  const workbench = useWorkbench(() => ({
    open: repo.root,
    settings: { ...settings, "files.autoSave": "off", "debug.allowBreakpointsEverywhere": true },
  }));
  const { expectTabs, showOnly, save, resume, back, switchTo } = stepsIn(workbench, repo);

  test("Back after two resumes returns to the tabs from before the first", async () => {
    await showOnly("a.txt", "b.txt");
    await save("Two tabs");
    await showOnly("c.txt");
    await save("One tab");
    await showOnly("d.txt");
    await resume("Two tabs");
    await expectTabs("a.txt", "b.txt");
    await resume("One tab");
    await expectTabs("c.txt");
    await back();
    await expectTabs("d.txt");
  });

  test("a background tab's saved cursor is placed once, also when its file shows in another group", async () => {
    await resume("Two tabs");
    await expectTabs("a.txt", "b.txt");
    await workbench.run("View: Split Editor Right");
    await workbench.openFile(repo.path("a.txt"));
    await workbench.page.locator(".editor-group-container.active .view-line", { hasText: /line.14$/ }).click();
    await expect.poll(() => workbench.cursor()).toMatch(/^Ln 15,/);
    await workbench.openFile(repo.path("c.txt"));
    await workbench.openFile(repo.path("a.txt"));
    await save("Moved on");
    expect(await workbench.cursor()).toMatch(/^Ln 15,/);
    await showOnly("d.txt");
    await resume("Moved on");
    await expect
      .poll(async () => [await workbench.activeTab(), await workbench.cursor()])
      .toEqual(["a.txt", expect.stringMatching(/^Ln 15,/)]);
  });

  test("breakpoints that are set already stay one of each, also when their code has moved", async () => {
    const marks = workbench.page.locator(".monaco-editor .codicon-debug-breakpoint");
    const lineOfMark = async () => {
      const { y } = await marks.boundingBox();
      const numbers = await workbench.page.locator(".editor-group-container.active .line-numbers").all();
      for (const number of numbers) if (Math.abs((await number.boundingBox()).y - y) < 5) return number.innerText();
    };
    await showOnly("d.txt");
    await workbench.page.keyboard.press("F9");
    await marks.waitFor();
    await save("Breakpoint");
    await workbench.run("View: Close All Editors");
    await resume("Breakpoint");
    await expectTabs("d.txt");
    await expect.poll(lineOfMark).toBe("10");

    await workbench.run("View: Close All Editors");
    repo.commit("Push the code down", { "d.txt": `new\nlines\n${code("d")}` });
    await resume("Breakpoint");
    await expect.poll(() => workbench.cursor()).toMatch(/^Ln 12,/);
    await expect.poll(() => marks.count()).toBe(1);
    await expect.poll(lineOfMark).toBe("12");
    await workbench.run("Notifications: Clear All Notifications");
  });

  test("another branch's note has no Update lens", async () => {
    const lenses = () =>
      workbench.page.locator(".editor-group-container.active .codelens-decoration a").allInnerTexts();
    await switchTo("-c", "topic");
    repo.commit("Topic work", { "topic.txt": "1\n" });
    await showOnly("b.txt", "c.txt");
    await save("Topic");
    await workbench.openFile(repo.path(checkpoint(repo.root, ["show", "--json"]).json.path), 1);
    await expect.poll(lenses).toContain("Update");
    const note = await workbench.activeTab();
    await switchTo("main");
    await workbench.openFile(repo.path(`.agents/checkpoints/${note}`), 1);
    await expect.poll(async () => (await lenses()).slice(1)).toEqual(["Resume"]);
  });

  test("Back after Switch Branch returns to the earlier tabs, though the switch reopened the branch's own", async () => {
    await showOnly("a.txt", "d.txt");
    await workbench.tree.expand("Other branches");
    await workbench.tree.expand("topic");
    await resume("Topic");
    await workbench.answerModal("Switch Branch");
    await expectTabs("b.txt", "c.txt");
    await expect.poll(() => workbench.statusTexts()).toEqual(["Next: Go on"]);
    await back();
    await expectTabs("a.txt", "d.txt");
  });

  test("Switch Branch names the unsaved editors first", async () => {
    await switchTo("main");
    await showOnly("a.txt");
    await workbench.page.keyboard.type("x");
    await workbench.tree.expand("Other branches");
    await workbench.tree.expand("topic");
    await resume("Topic");
    expect((await workbench.modal()).detail).toContain("a.txt has unsaved edits");
    await workbench.answerModal("Cancel");
    expect(repo.git("branch", "--show-current")).toBe("main");
  });
});

describe("two repositories", () => {
  const [first, second] = [TestRepo.create(FILES), TestRepo.create({ "other.txt": code("other") })];
  const workbench = useWorkbench(() => {
    checkpoint(first.root, ["save", "Of the first"]);
    const open = join(temporaryFolder(), "two.code-workspace");
    writeFileSync(open, JSON.stringify({ folders: [{ path: first.root }, { path: second.root }] }));
    return { open, settings: { "workbench.editor.enablePreview": false, "files.autoSave": "off" } };
  });
  const { expectTabs, showOnly } = stepsIn(workbench, first);
  const statusBar = () => workbench.page.locator(".part.statusbar").innerText();

  async function clickRowOfFirst() {
    await workbench.tree.click("Of the first");
    await expect.poll(() => workbench.activeTab()).toBe("Of the first");
  }

  test("a save goes to the one being edited, whichever row was clicked, and says so", async () => {
    await workbench.tree.show();
    await clickRowOfFirst();
    await workbench.openFile(second.path("other.txt"), 3);
    await workbench.tree.clickButton(/^Save/);
    await workbench.quickInput.answer(/working on/, "Of the second");
    await workbench.quickInput.answer(/Next step/, "Go on");
    await expect.poll(statusBar).toContain(`"Of the second" in ${basename(second.root)}`);

    await clickRowOfFirst();
    await workbench.openFile(second.path("other.txt"), 5);
    second.write({ "new.txt": "new\n" });
    await workbench.run("Checkpoint: Quick Save");
    await expect.poll(() => titlesIn(second).length).toBe(2);
    expect(titlesIn(first)).toEqual(["Of the first"]);
  });

  test("typing while a branch's editors are on offer does not make it forget them", async () => {
    const offer = workbench.statusItem().filter({ hasText: "Reopen 2 editors" });
    const switchTo = async (...args: string[]) => {
      first.git("switch", "-q", ...args);
      await expect.poll(async () => (await workbench.tree.labels())[1]).toBe(args.at(-1));
    };
    await showOnly("a.txt", "b.txt");
    await switchTo("-c", "topic");
    await showOnly("c.txt");
    await switchTo("main");
    await offer.waitFor();
    await workbench.page.keyboard.type("x");
    await workbench.run("File: Revert File");
    await switchTo("topic");
    await switchTo("main");
    await offer.click();
    await expectTabs("a.txt", "b.txt");
  });
});
