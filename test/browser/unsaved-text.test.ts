import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeEach, expect, test } from "vitest";
import { throwawayHome } from "../support/agents";
import { CLI } from "../support/cli";
import { TestRepo } from "../support/repo";
import { useWorkbench } from "./support/suite";

const text = (first = "one", last = "nine") => `${first}\ntwo\nthree\nfour\nfive\n${last}\n`;
const repo = TestRepo.create({ "router.txt": text(), "logo.bin": Buffer.from([0, 1, 2, 0, 0]) });
const { env } = throwawayHome();
const workbench = useWorkbench(() => ({ open: repo.root, env }));

const inTerminal = (...args: string[]) =>
  promisify(execFile)(process.execPath, [CLI, ...args], { cwd: repo.root, env: { ...process.env, ...env } });
const shown = async () =>
  (await workbench.page.locator(".editor-group-container.active").innerText()).replaceAll("\u00a0", " ");
const dirtyTabs = async () => (await workbench.tabs()).flat().flatMap(({ dirty, label }) => (dirty ? [label] : []));

async function typeAtTop(typed: string) {
  await workbench.openFile(repo.path("router.txt"), 1);
  await workbench.page.keyboard.type(typed);
  await expect.poll(dirtyTabs).toEqual(["router.txt"]);
}

async function runOn(title: string, command: string) {
  await expect.poll(() => workbench.tree.labels()).toContain(title);
  await workbench.run(`Checkpoint: ${command}`);
  await workbench.quickInput.pick(new RegExp(title));
}

async function undo() {
  await workbench.run("Checkpoint: Undo Restore");
  await workbench.modal();
  await workbench.answerModal("Undo");
}

beforeEach(async () => {
  await workbench.tree.show();
  await workbench.run("Notifications: Clear All Notifications");
});

test("text paused before a hotfix comes back with both changes, and saves without a question", async () => {
  await typeAtTop("typed ");
  await workbench.run("Checkpoint: Pause Work");
  await workbench.modal();
  await workbench.answerModal("Pause");
  await workbench.quickInput.answer(/title/i, "Routing");
  await workbench.quickInput.answer(/next step/i, "Finish the route");
  await expect.poll(() => workbench.tabLabels()).toEqual([]);
  repo.commit("Hotfix", { "router.txt": text("one", "hotfix") });
  await workbench.run("Checkpoint: Resume");
  expect((await workbench.modal()).detail).toContain("Changes unsaved text in router.txt.");
  await workbench.answerModal("Restore");
  await expect.poll(shown).toMatch(/typed one[\s\S]*hotfix/);
  await expect.poll(dirtyTabs).toEqual(["router.txt"]);
  expect(repo.read("router.txt")).toBe(text("one", "hotfix"));
});

test("Undo takes restored text away, and a second one brings it back", async () => {
  await undo();
  await expect.poll(dirtyTabs).toEqual([]);
  await expect.poll(shown).not.toContain("typed");
  await undo();
  await expect.poll(dirtyTabs).toEqual(["router.txt"]);
  await workbench.openFile(repo.path("router.txt"));
  await workbench.run("File: Save");
  await expect.poll(() => repo.read("router.txt")).toBe(text("typed one", "hotfix"));
});

test("a restore from the terminal shows in an editor with unsaved edits, and its undo gives them back", async () => {
  await inTerminal("save", "On disk");
  repo.git("checkout", "router.txt");
  await expect.poll(shown).not.toContain("typed");
  await typeAtTop("later ");
  expect((await inTerminal("restore", "on-disk", "--yes")).stdout).toContain("router.txt: unsaved text is removed");
  await expect.poll(shown).toContain("typed one");
  expect(await dirtyTabs()).toEqual([]);
  await inTerminal("undo", "--yes");
  await expect.poll(shown).toContain("later one");
  expect([await dirtyTabs(), repo.read("router.txt")]).toEqual([["router.txt"], text("one", "hotfix")]);
});

test("Compare with Now lists a binary file, and shows unsaved text as an edit", async () => {
  await inTerminal("save", "Still typing");
  await typeAtTop("much ");
  repo.write({ "logo.bin": Buffer.from([0, 1, 2, 0, 0, 3, 0]) });
  await runOn("Still typing", "Compare with Now");
  await expect.poll(shown).toMatch(/logo\.bin[\s\S]*Binary file, 7 /);
  await expect.poll(shown).toMatch(/router\.txt[\s\S]*later one[\s\S]*much later one/);
  const marks = await workbench.page.locator(".multiDiffEntry:visible .header .status").allTextContents();
  expect(marks).toEqual(["", ""]);
  await workbench.screenshotInEachTheme("compare with now");
});

test("a save names the unsaved edits of a notebook, which it cannot hold", async () => {
  repo.write({ "study.ipynb": JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }) });
  await workbench.openFile(repo.path("study.ipynb"));
  await workbench.page.getByText("Markdown").filter({ visible: true }).first().click();
  await expect.poll(dirtyTabs).toContain("study.ipynb");
  expect((await inTerminal("save", "Study")).stderr).toContain("unsaved edits to study.ipynb");
});
