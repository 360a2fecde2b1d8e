import assert from "node:assert/strict";
import * as vscode from "vscode";
import { canUpdate } from "../../src/vscode/shell/verdicts";
import { TestRepo } from "../support/repo";
import { SITUATIONS, STARTING_FILES, stepsIn, titleOf } from "../support/selection-table";
import { host, openFolders, projectAt } from "./support/sidebar";
import { runCli } from "./support/window";

// The other faces' side of this table is in test/cli/selection.test.ts.
describe("the editor means the same checkpoint as the other faces", () => {
  /** What a command takes without asking. Null when it asks. */
  async function taken(root: string, purpose, only?) {
    const dismiss = setInterval(() => vscode.commands.executeCommand("workbench.action.closeQuickOpen"), 200);
    const target = await host.pickCheckpoint({ root }, { title: "Choose", purpose, takesDefault: true, only });
    clearInterval(dismiss);
    return target ? titleOf(target.checkpoint) : null;
  }

  for (const { name, arrange, meant } of SITUATIONS) {
    it(`when ${name}`, async () => {
      const repo = TestRepo.create(STARTING_FILES);
      await arrange(
        stepsIn(repo, (args, { session, input } = {}) =>
          runCli(repo.root, args, { input, env: { CHECKPOINT_SESSION: session } }),
        ),
        repo,
      );
      await openFolders(repo.root);
      await projectAt(repo.root);
      assert.deepEqual(
        {
          read: await taken(repo.root, "read"),
          "rewrite-note": await taken(repo.root, "rewrite-note", canUpdate),
          "change-files": await taken(repo.root, "change-files"),
        },
        meant.person,
      );
    });
  }
});
