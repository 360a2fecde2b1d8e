import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

/** Preloaded, this fails the hook between its note and its snapshot. */
const FAIL_AT_SNAPSHOT = `
const childProcess = require("node:child_process");
const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  if (args[0] === "fast-import") process.emit("uncaughtException", new Error("Out of luck."));
  return spawn(command, args, options);
};`;

test("a hook that is cut short says so to both, and lists no checkpoint that has no snapshot", () => {
  const repo = TestRepo.create({ a: "1" }).write({ a: "2", ".git/fail.cjs": FAIL_AT_SNAPSHOT });
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: repo.root, tool_name: "Bash" };
  const { json, status } = checkpoint(repo.root, ["hook", "claude-code"], {
    input: JSON.stringify({ ...event, tool_input: { command: "git reset --hard" } }),
    env: { NODE_OPTIONS: "--require ./.git/fail.cjs" },
  });
  expect(status).toBe(0);
  for (const told of [json.systemMessage, json.hookSpecificOutput.additionalContext]) {
    expect(told).toMatch(/may not be saved.*Out of luck/);
  }
  expect(checkpoint(repo.root, ["list", "--json"]).json).toEqual([]);
});
