import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { countDuring, projectAt, settled, workspace } from "./support/sidebar";
import { eventually, resetEditors, runCli, workspaceRepo } from "./support/window";

const NOTE = "# Cart\n\n## Done\n- Added coupons.\n\n## Next steps\n1. Round once.\n";
const run = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`checkpoints.${name}`, ...args);

/** VS Code's file watcher starts some time after the window does. */
async function watcherIsUp() {
  const watcher = vscode.workspace.createFileSystemWatcher("**/guide.md");
  let hasHeard = false;
  watcher.onDidChange(() => {
    hasHeard = true;
  });
  await eventually(async () => {
    workspaceRepo().write({ "apps/shop/guide.md": "Guide\n" });
    await delay(300);
    assert.ok(hasHeard);
  });
  watcher.dispose();
}

describe("finding notes in a window", () => {
  const repo = workspaceRepo();
  const shows = (...paths: string[]) =>
    eventually(async () => {
      const { checkpoints } = (await projectAt(repo.root)).state;
      assert.deepEqual(checkpoints.map(({ path }) => path).sort(), paths);
    });
  const onCommandLine = async () => JSON.parse(await runCli(repo.root, ["list", "--json"])).length;

  before(async () => {
    await shows();
    await watcherIsUp();
    await settled();
  });
  afterEach(resetEditors);

  it("lists a note that appears in a package's folder", async () => {
    repo.write({ "apps/shop/HANDOVER.md": NOTE });
    await shows("apps/shop/HANDOVER.md");
  });

  it("starts no process when another page changes", async () => {
    await settled();
    assert.equal(await countDuring(workspace.onDidRunGit, () => repo.write({ "apps/shop/guide.md": "More\n" })), 0);
  });

  it("Not a Checkpoint hides a row, from the command line too, and leaves the file", async () => {
    await run("notACheckpoint", { root: repo.root, path: "apps/shop/HANDOVER.md" });
    await shows();
    assert.deepEqual([await onCommandLine(), repo.read("apps/shop/HANDOVER.md")], [0, NOTE]);
  });

  it("Track as Checkpoint lists the open file, or the one that the explorer names", async () => {
    await vscode.window.showTextDocument(vscode.Uri.file(repo.path("apps/shop/plan.txt")));
    await run("trackAsCheckpoint");
    await shows("apps/shop/plan.txt");
    await run("trackAsCheckpoint", vscode.Uri.file(repo.path("apps/shop/HANDOVER.md")));
    await shows("apps/shop/HANDOVER.md", "apps/shop/plan.txt");
    assert.equal(await onCommandLine(), 2);
  });
});
