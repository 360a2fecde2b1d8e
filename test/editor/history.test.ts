import assert from "node:assert/strict";
import * as vscode from "vscode";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { openSnapshot } from "../../src/core/checkpoints/snapshot-of";
import { readUnsaved } from "../../src/core/snapshots/open";
import { extension } from "../support/inside-host";
import { eventually, resetEditors, runCli, until, workspaceRepo } from "./support/window";

const repo = workspaceRepo();
const { host, workspace } = extension.exports;
const opened = () => until(() => host.projects().find((open) => open.state));
const show = (path: string) => vscode.window.showTextDocument(vscode.Uri.file(repo.path(path)), { preview: false });
const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.label));

async function type(path: string, text: string) {
  const editor = await show(path);
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
}

/** Resolves once the window has run git with this command. */
function ranGit(command: string) {
  return new Promise<void>((resolve) => {
    const listener = workspace.onDidRunGit(({ args }) => {
      if (!args.join(" ").includes(command)) return;
      listener.dispose();
      resolve();
    });
  });
}

describe("automatic saves", () => {
  const automatic = async () => listCheckpoints((await opened()).project).filter((each) => each.automatic);
  afterEach(resetEditors);

  it("write nothing before the first save", async () => {
    await (await opened()).refresh();
    await Promise.all([ranGit("refs/checkpoints/"), type("a.txt", "typed ")]);
    await (await opened()).refresh();
    assert.equal(repo.exists(".agents/checkpoints"), false);
    assert.equal(repo.exists(".git/checkpoints"), false);
  });

  it("then follow active work, with its unsaved text and the last next step", async () => {
    await runCli(repo.root, ["save", "Task", "--next", "Add a test"]);
    const open = await opened();
    await open.refresh();
    await type("a.txt", "unsaved ");
    const unsavedIn = async () => {
      const [newest] = await automatic();
      const { manifest } = await openSnapshot(open.project, newest);
      assert.match((await readUnsaved(open.project.repo, manifest.unsaved))[0].text, /^unsaved one/);
      return newest;
    };
    const { note } = await eventually(unsavedIn);
    assert.equal(note.state.automatic.trigger, "timer");
    assert.match(note.words.next[0], /^Add a test \(written/);
    assert.equal(repo.git("status", "--porcelain"), "");
  });

  it("and follow a commit, with no edit in the window", async () => {
    repo.write({ ".agents/checkpoints.json": "{}" });
    await (await opened()).refresh();
    await vscode.commands.executeCommand("checkpoints.turnOnAutoSave");
    // The last test may have left a timer running, which any save ends.
    const first = repo.commit("settings");
    await eventually(async () => assert.equal((await automatic())[0].note.commits[0], first));
    const head = repo.commit("work", { "b.txt": "committed\n" });
    await eventually(async () => {
      const [{ note }] = await automatic();
      assert.deepEqual([note.state.automatic.trigger, note.commits[0]], ["commit", head]);
    });
  });
});

describe("tabs that follow the branch", () => {
  const setMode = (mode: string) =>
    vscode.workspace.getConfiguration("checkpoints").update("onBranchSwitch", mode, vscode.ConfigurationTarget.Global);

  async function switchTo(...args: string[]) {
    // The window notes its editors a moment after they change, and a person is never quicker than that.
    await show(tabs().at(-1) as string);
    await vscode.commands.executeCommand("vscode.getEditorLayout");
    await (await opened()).refresh();
    repo.git("switch", "-q", ...args);
    await (await opened()).refresh();
  }

  before(async () => {
    await vscode.commands.executeCommand("checkpoints.turnOffAutoSave");
    repo.commit("settings");
    repo.git("switch", "-qc", "topic");
    repo.commit("topic", { "a.txt": "new\nnew\nnew\nnew\n", "topic.txt": "t\n" });
    repo.git("switch", "-q", "main");
    await (await opened()).refresh();
  });
  after(resetEditors);

  it("come back by themselves, as they were before the checkout, with no save", async () => {
    await setMode("restore");
    const editor = await show("a.txt");
    editor.selection = new vscode.Selection(2, 1, 2, 3);
    await show("b.txt");
    await switchTo("topic");
    await resetEditors();
    await show("topic.txt");
    await switchTo("main");
    await eventually(() => assert.deepEqual(tabs(), ["a.txt", "b.txt"]));
    const back = await show("a.txt");
    await eventually(() => assert.equal(back.document.getText(back.selection), "hr"));
    await switchTo("topic");
    await eventually(() => assert.deepEqual(tabs(), ["topic.txt"]));
  });

  it("wait to be asked by default", async () => {
    await setMode("offer");
    await switchTo("main");
    assert.deepEqual(tabs(), ["topic.txt"]);
    await vscode.commands.executeCommand("checkpoints.restoreBranchEditors");
    assert.deepEqual(tabs(), ["a.txt", "b.txt"]);
  });

  it("are not forgotten by passing through their branch", async () => {
    await (await opened()).refresh();
    for (const branch of ["topic", "main", "topic"]) {
      repo.git("switch", "-q", branch);
      await (await opened()).refresh();
    }
    await vscode.commands.executeCommand("checkpoints.restoreBranchEditors");
    assert.deepEqual(tabs(), ["topic.txt"]);
  });

  it("are neither reopened nor remembered when that is off", async () => {
    await setMode("off");
    await resetEditors();
    await show("c.txt");
    await switchTo("main");
    await switchTo("topic");
    assert.deepEqual(tabs(), ["c.txt"]);
    await vscode.commands.executeCommand("checkpoints.restoreBranchEditors");
    assert.deepEqual(tabs(), ["topic.txt"]);
  });
});

describe("a checkpoint's plan", () => {
  after(resetEditors);

  it("opens in an editor", async () => {
    repo.write({ "docs/plans/2026-01-05-coupons.md": "# Coupons\n" });
    await runCli(repo.root, ["save", "Coupons"]);
    await (await opened()).refresh();
    await vscode.commands.executeCommand("checkpoints.openPlan");
    assert.deepEqual(tabs(), ["2026-01-05-coupons.md"]);
  });
});
