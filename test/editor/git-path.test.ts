import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import * as vscode from "vscode";
import { TestRepo } from "../support/repo";
import { eventually } from "./support/window";

describe("git.path", () => {
  const setPath = (value: unknown) => vscode.workspace.getConfiguration("git").update("path", value, true);
  after(() => setPath(undefined));

  it("names the git that the extension runs, by the first of its paths that exists", async () => {
    const real = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
    const tools = new TestRepo();
    tools.write({ runs: "", "my git": `#!/bin/sh\necho "$*" >> "${tools.path("runs")}"\nexec "${real}" "$@"\n` });
    chmodSync(tools.path("my git"), 0o755);
    await setPath([tools.path("none"), tools.path("my git")]);
    await eventually(async () => {
      await vscode.commands.executeCommand("checkpoints.refresh");
      assert.match(tools.read("runs"), /--porcelain=v2/);
    });
  });
});
