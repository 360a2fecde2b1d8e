import { expect, test } from "vitest";
import { authorNamed, detectAuthor, detectSession } from "../../../src/core/actions/agents/identity";

const CLAUDE = { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1", CLAUDE_CODE_SESSION_ID: "c-1" };

test.each([
  [{}, null, null],
  [{ CLAUDECODE: "1", CLAUDE_PROJECT_DIR: "/a", AGENT: "1" }, null, null],
  [CLAUDE, "claude-code", "c-1"],
  [{ ...CLAUDE, CODEX_THREAD_ID: "x-1" }, "codex", "x-1"],
  [{ ...CLAUDE, GEMINI_CLI: "1" }, "gemini", null],
  [{ OPENCODE: "1", CHECKPOINT_SESSION: "ses_1" }, "opencode", "ses_1"],
  [{ CURSOR_AGENT: "1", CHECKPOINT_SESSION: "two\nlines" }, "cursor", null],
  [{ AI_AGENT: "claude-code_2-1_harness" }, "claude-code", null],
])("%j", (env, author, session) => {
  expect([detectAuthor(env), detectSession(env)]).toEqual([author, session]);
});

test.each([
  ["codex-mcp-client", "codex"],
  ["gemini-cli-mcp-client", "gemini"],
  ["Visual Studio Code - Insiders", "vscode-agent"],
  ["some\nclient", "some client"],
  [" ", null],
])("the MCP client %j is %s", (name, author) => {
  expect(authorNamed(name)).toBe(author);
});
