import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { listWindowCards } from "../../src/core/editors/window-client";
import { pathWith } from "../support/agents";
import { extension } from "../support/inside-host";
import { TestRepo, temporaryFolder } from "../support/repo";
import { eventually, resetEditors, runCli, until, workspaceRepo } from "./support/window";

describe("agents", () => {
  const repo = workspaceRepo();
  before(() => until(() => listWindowCards().some(({ card }) => card.roots.includes(repo.root))));
  afterEach(resetEditors);

  async function editWithoutSaving(path: string, text: string) {
    repo.commit(`add ${path}`, { [path]: "on disk\n" });
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(repo.path(path)), { preview: false });
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  }

  const storedText = (text: string) => repo.git("log", "--glob=refs/checkpoints", "--format=%h", "-m", `-S${text}`);

  it("writes nothing in the repository when it opens", () => {
    assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
    assert.equal(readdirSync(repo.path(".git")).filter((name) => /checkpoint/.test(name)).length, 0);
  });

  it("puts checkpoint in a terminal that has no node", async () => {
    await until(() => existsSync(join(homedir(), ".repo-checkpoints/bin/checkpoint")));
    const scratch = new TestRepo(temporaryFolder());
    const line = `checkpoint --version > '${scratch.path("out")}' 2>&1; command -v node >> '${scratch.path("out")}'; echo end >> '${scratch.path("out")}'`;
    const terminal = vscode.window.createTerminal({ shellPath: "/bin/sh", env: { PATH: pathWith("git") } });
    terminal.sendText(line);
    await eventually(() => assert.match(scratch.read("out"), /end\n$/));
    terminal.dispose();
    assert.equal(scratch.read("out"), `${extension.packageJSON.version}\nend\n`);
  });

  it("gives its editors and unsaved text to a save from outside", async () => {
    await editWithoutSaving("one.ts", "typed in one");
    const saved = JSON.parse(await runCli(repo.root, ["save", "Outside", "--agent", "codex", "--json"]));
    assert.match(repo.read(saved.path), /"tabs":\[\{"path":"one\.ts"/);
    assert.notEqual(storedText("typed in one"), "");
  });

  it("gives them to a hook as well", async () => {
    await editWithoutSaving("two.ts", "typed in two");
    const hook = promisify(execFile)(join(homedir(), ".repo-checkpoints/bin/checkpoint"), ["hook", "codex"]);
    hook.child.stdin?.end(JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: repo.root }));
    await hook;
    assert.notEqual(storedText("typed in two"), "");
  });
});
