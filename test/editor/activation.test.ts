import assert from "node:assert/strict";
import * as vscode from "vscode";
import { contributes } from "../../package.json";

describe("activation", () => {
  it("registers every command that the manifest declares", async () => {
    const registered = new Set(await vscode.commands.getCommands());
    const missing = contributes.commands.map(({ command }) => command).filter((id) => !registered.has(id));
    assert.deepEqual(missing, []);
  });
});
