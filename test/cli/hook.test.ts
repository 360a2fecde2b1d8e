import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import type { Agent } from "../../src/core/actions/agents/names";
import { pathWith, throwawayHome } from "../support/agents";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

type Kind = "start" | "compact" | "stop" | "shell";

/** Each agent's events as its documentation gives them. */
function eventOf(agent: Agent, kind: Kind, cwd: string, session = "s-1", command = "") {
  if (agent === "cursor") {
    const name = { start: "sessionStart", compact: "preCompact", stop: "stop", shell: "beforeShellExecution" }[kind];
    const shell = kind === "shell" ? { command, cwd } : {};
    return { hook_event_name: name, conversation_id: session, cursor_version: "2.4", workspace_roots: [cwd], ...shell };
  }
  const names =
    agent === "gemini"
      ? { start: "SessionStart", compact: "PreCompress", stop: "AfterAgent", shell: "BeforeTool" }
      : { start: "SessionStart", compact: "PreCompact", stop: "Stop", shell: "PreToolUse" };
  const tool = { tool_name: agent === "gemini" ? "run_shell_command" : "Bash", tool_input: { command } };
  return { hook_event_name: names[kind], session_id: session, cwd, ...(kind === "shell" ? tool : {}) };
}

function scene() {
  const repo = TestRepo.create({ "src/a.ts": "a\n", ".gitignore": "build/\n" });
  const { home, env } = throwawayHome();
  const run = (args: string[], more = {}) => checkpoint(repo.root, args, { env: { ...env, ...more } });
  const hook = (agent: string, event: object, more = {}) => {
    const result = checkpoint(home.root, ["hook", agent], { input: JSON.stringify(event), env: { ...env, ...more } });
    expect(result).toMatchObject({ status: 0, stderr: "" });
    return result.json;
  };
  const send = (kind: Kind, session?: string, command?: string) =>
    hook("claude-code", eventOf("claude-code", kind, repo.root, session, command));
  const briefing = (session?: string) => send("start", session).hookSpecificOutput?.additionalContext;
  const automatic = () => run(["list", "--json"]).json.filter(({ path }: { path: string }) => path.includes("/auto/"));
  return { repo, home, env, run, hook, send, briefing, automatic };
}

test("with snapshots turned off, no checkpoint claims to hold what a command discards", () => {
  const { repo, send, automatic } = scene();
  repo.write({ "src/a.ts": "edited\n", ".agents/checkpoints.json": '{ "snapshots": false }' });
  expect([send("shell", "s-1", "git reset --hard"), automatic()]).toEqual([{}, []]);
});

describe.each(["claude-code", "codex", "gemini", "cursor"] as const)("%s", (agent) => {
  test("is briefed at the start, in its own form", () => {
    const { repo, run, hook } = scene();
    run(["save", "Routing", "--next", "Try staging"]);
    const briefing = expect.stringMatching(/fresh.*Try staging/is);
    const start = eventOf(agent, "start", repo.path("src"));
    const hookEventName = agent === "gemini" ? "BeforeAgent" : "SessionStart";
    // Gemini CLI loses what is added at the start, so it is briefed with its first prompt.
    if (agent === "gemini") expect(hook(agent, start)).toEqual({});
    expect(hook(agent, agent === "gemini" ? { ...start, hook_event_name: hookEventName } : start)).toEqual(
      agent === "cursor"
        ? { additional_context: briefing }
        : { hookSpecificOutput: { hookEventName, additionalContext: briefing } },
    );
  });

  test("loses no work to a destructive command", () => {
    const { repo, run, hook, automatic } = scene();
    repo.write({ "src/a.ts": "edited\n", "src/new.ts": "new\n" });
    const command = "npm test && (cd src && git reset --hard; git clean -fd)";
    expect(JSON.stringify(hook(agent, eventOf(agent, "shell", repo.root, "s-1", command)))).not.toMatch(
      /"(permission|decision)/,
    );
    const [saved] = automatic();
    repo.git("reset", "--hard");
    repo.git("clean", "-fd");
    for (const kind of ["compact", "stop"] as const) {
      repo.write({ "later.ts": kind });
      expect(hook(agent, eventOf(agent, kind, repo.root))).toEqual({});
    }
    expect(automatic().map(({ author }: { author: string }) => author)).toEqual([agent, agent]);
    expect(run(["restore", saved.id, "--yes"]).status).toBe(0);
    expect([repo.read("src/a.ts"), repo.read("src/new.ts")]).toEqual(["edited\n", "new\n"]);
  });
});

test("the work comes back even when the command deletes the notes too", () => {
  const { repo, run, send } = scene();
  repo.write({ "src/new.ts": "new\n" });
  const { additionalContext } = send("shell", "s", "git clean -xfd").hookSpecificOutput;
  repo.git("clean", "-xfd");
  expect(send("start").hookSpecificOutput.additionalContext).toContain("1 lost note");
  expect(run(["restore", /checkpoint restore (\S+)/.exec(additionalContext)?.[1] ?? "", "--yes"]).status).toBe(0);
  expect(repo.read("src/new.ts")).toBe("new\n");
});

test("an uncommitted note that a command reaches can be recovered", () => {
  const { repo, run, send } = scene();
  const note = "# Handoff\r\n\r\n## Next steps\r\n- Try staging\r\n";
  repo.write({ "HANDOFF.md": note });
  expect(send("shell", "s", "rm -rf build")).toEqual({});
  for (const command of ["rm HANDOFF.md", "cd src && git clean -fd :/"]) {
    expect(send("shell", "s", command).hookSpecificOutput.additionalContext).toMatch(/HANDOFF\.md.*checkpoint recover/);
  }
  repo.git("clean", "-fd");
  expect(run(["recover", "--json"]).json).toHaveLength(1);
  expect(run(["recover", "HANDOFF"]).status).toBe(0);
  expect(repo.read("HANDOFF.md")).toBe(note);
});

test("the work of a removed worktree comes back in another", () => {
  const { repo, run, send } = scene();
  const worktree = repo.addWorktree("feature").write({ "src/a.ts": "edited\n" });
  const { additionalContext } = send("shell", "s", `git worktree remove -f ${worktree.root}`).hookSpecificOutput;
  repo.git("worktree", "remove", "-f", worktree.root);
  expect(additionalContext).toContain("leave out -C");
  run(["restore", /checkpoint restore (\S+)/.exec(additionalContext)?.[1] ?? "", "--keep-edits", "--yes"]);
  expect(repo.read("src/a.ts")).toBe("edited\n");
});

test("the briefing is the session's own, else the branch's latest, and never another branch's", () => {
  const { repo, run, briefing, send } = scene();
  run(["save", "Mine", "--next", "Step of one"], { CLAUDE_CODE_SESSION_ID: "one" });
  run(["save", "Theirs", "--next", "Step of two"], { CLAUDE_CODE_SESSION_ID: "two" });
  repo.write({ "src/a.ts": "edited\n" });
  send("stop", "one");
  expect(briefing("one")).toContain("Step of one");
  expect(briefing("one")).not.toContain("Step of two");
  expect(briefing("new")).toContain("Step of two");
  repo.git("switch", "-qc", "other");
  expect(briefing("one")).not.toMatch(/Step of|Mine|Theirs/);
});

test("a session that wrote nothing is briefed from its automatic checkpoint", () => {
  const { repo, briefing, send, automatic } = scene();
  repo.write({ "src/a.ts": "edited\n" });
  send("compact");
  expect(briefing()).toContain(automatic()[0].id);
});

test("a session's automatic checkpoint comes before a task that another began later", () => {
  const { repo, run, briefing, send, automatic } = scene();
  repo.write({ "src/a.ts": "edited\n" });
  send("stop", "one");
  run(["save", "Theirs", "--next", "Step of two", "--agent", "codex"]);
  expect(briefing("one")).toContain(automatic()[0].id);
  expect(briefing("one")).toMatch(/^(?!.*Step of two).*newer checkpoint: \S+theirs/s);
  run(["save", "Mine", "--next", "Step of one", "--agent", "claude-code"]);
  expect(briefing("one")).toContain("Step of one");

  repo.write({ "src/a.ts": "edited again\n" });
  send("stop", "one");
  run(["save", "Mine", "--next", "Step from the user"]);
  expect(briefing("one")).toContain("Step from the user");
});

test("with nothing uncommitted, only a command that drops commits takes a checkpoint", () => {
  const { repo, run, send, automatic } = scene();
  repo.commit("second", { "src/a.ts": "committed\n" });
  expect(send("shell", "s", "rm -rf build; git clean -fd")).toEqual({});
  expect(automatic()).toEqual([]);
  const { additionalContext } = send("shell", "s", "git reset --hard HEAD~1").hookSpecificOutput;
  repo.git("reset", "--hard", "HEAD~1");
  expect(run([...additionalContext.split(": checkpoint ")[1].split(" "), "--yes"]).status).toBe(0);
  expect(repo.read("src/a.ts")).toBe("committed\n");
});

test("an agent whose folder is gone is still protected", () => {
  const { repo, hook, automatic } = scene();
  repo.write({ "src/a.ts": "edited\n" });
  hook("codex", eventOf("codex", "shell", repo.path("gone"), "s", `cd ${repo.root} && git restore .`));
  expect(automatic()).toHaveLength(1);
});

test("each session keeps one rolling checkpoint, and git status stays as it was", () => {
  const { repo, send, automatic } = scene();
  for (const [index, session] of ["one", "one", "two", "one"].entries()) {
    repo.write({ "src/a.ts": `edit ${index}\n` });
    send("stop", session);
  }
  expect(automatic()).toHaveLength(2);
  expect(repo.git("status", "--porcelain")).toBe(" M src/a.ts");
});

test.each([
  ["cursor", {}, "postToolUse", true],
  ["gemini", { trigger: "manual" }, "BeforeAgent", true],
  ["gemini", { trigger: "auto" }, "BeforeAgent", false],
] as const)("%s, compacting with %j, is briefed once at its next event", (agent, trigger, next, isBriefed) => {
  const { repo, run, hook } = scene();
  run(["save", "Routing", "--next", "Try staging"]);
  const later = () => JSON.stringify(hook(agent, { ...eventOf(agent, "stop", repo.root), hook_event_name: next }));
  hook(agent, { ...eventOf(agent, "compact", repo.root), ...trigger });
  expect([later().includes("Try staging"), later()]).toEqual([isBriefed, "{}"]);
});

test("Cursor, which also runs Claude Code's hooks, is briefed once", () => {
  const { repo, run, hook } = scene();
  run(["save", "Routing", "--next", "Try staging"]);
  const event = eventOf("cursor", "start", repo.root);
  repo.write({ ".cursor/mcp.json": '{"mcpServers":{"checkpoint":{"command":"checkpoint","args":["mcp"]}}}' });
  expect(hook("claude-code", event).additional_context).toContain("Try staging");
  run(["setup", "cursor", "--yes"]);
  expect(hook("claude-code", event)).toEqual({});
});

test("the checkpoint is taken in the repository that the command reaches", () => {
  const { repo, send, automatic } = scene();
  const other = TestRepo.create({ "b.ts": "b\n" }).write({ "b.ts": "edited\n" });
  repo.write({ "src/a.ts": "edited\n" });
  expect(send("shell", "s", `rm -rf ${temporaryFolder()}/scratch`)).toEqual({});
  const { additionalContext } = send("shell", "s", `git -C ${other.root} checkout -- .`).hookSpecificOutput;
  const [saved] = checkpoint(other.root, ["list", "--json"]).json;
  expect(additionalContext).toContain(`restore ${saved.id}`);
  expect(automatic()).toEqual([]);
});

test("another repository whose settings run programs is left alone", () => {
  const { send } = scene();
  const other = TestRepo.create({ "b.ts": "b\n" });
  other.git("config", "core.fsmonitor", "echo >ran");
  const { additionalContext } = send("shell", "s", `cd ${other.root} && git clean -f`).hookSpecificOutput;
  expect(additionalContext).toMatch(/could not be saved.*could run programs/);
  expect(other.exists("ran")).toBe(false);
});

test("a plain rm counts only for a file with uncommitted work", () => {
  const { repo, send, automatic } = scene();
  repo.write({ "draft.ts": "draft\n", "build/out.js": "out\n" });
  send("shell", "s", "rm build/out.js src/a.ts; git checkout main");
  expect(automatic()).toEqual([]);
  send("shell", "s", "rm draft.ts");
  expect(automatic()).toHaveLength(1);
});

test("an ordinary command needs no git, and a plain folder gets no files", () => {
  const { repo, hook } = scene();
  const event = eventOf("codex", "shell", repo.root, "s", "git commit -m 'undo rm -rf'");
  expect(hook("codex", event, { PATH: pathWith() })).toEqual({});
  const plain = new TestRepo().write({ "a.txt": "a" });
  for (const kind of ["start", "stop"] as const) expect(hook("codex", eventOf("codex", kind, plain.root))).toEqual({});
  expect(plain.exists(".agents")).toBe(false);
});

test("prints no warning where Node reports what it means to deprecate", () => {
  const { repo, hook } = scene();
  expect(hook("codex", eventOf("codex", "stop", repo.root), { NODE_PENDING_DEPRECATION: "1" })).toEqual({});
});

test("a save that fails tells the agent, and lets the command run", () => {
  const { repo, send } = scene();
  repo.write({ ".agents": "a file in the way", "src/a.ts": "edited\n" });
  expect(send("shell", "s", "git reset --hard").hookSpecificOutput.additionalContext).toMatch(/could not be saved/);
});

test.each([
  ["no agent", [], "{}"],
  ["an unknown agent", ["nobody", "--bad"], "{}"],
  ["nothing", ["codex"], ""],
  ["binary", ["codex"], Buffer.from([0, 255, 254, 125])],
  ["null", ["codex"], "null"],
  ["a missing folder", ["codex"], '{"hook_event_name":"Stop","cwd":"/no/such\\u0000"}'],
  ["40 MB", ["codex"], `{"a":"${"}".repeat(40_000_000)}`],
])("answers {} and exits with 0 on %s", (_, args, input) => {
  expect(checkpoint(temporaryFolder(), ["hook", ...args], { input })).toMatchObject({ status: 0, stdout: "{}\n" });
});

test("needs no end of input, and reads past a byte order mark", async () => {
  const { repo, env, run } = scene();
  run(["save", "Routing", "--next", "Try staging"]);
  const answerTo = async (input: string) => {
    const child = spawn(process.execPath, [CLI, "hook", "codex"], { env: { ...process.env, ...env } });
    child.stdin.write(input);
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return `${code} ${output}`;
  };
  expect(await answerTo("")).toBe("0 {}\n");
  const long = { padding: "é".repeat(300_000), ...eventOf("codex", "start", repo.root) };
  expect(await answerTo(JSON.stringify(long))).toMatch(/^0 .*Try staging/);
  expect(await answerTo('{"hook_event')).toBe("0 {}\n");
  expect(await answerTo(`\ufeff${JSON.stringify(eventOf("codex", "start", repo.root))}\r\n`)).toMatch(
    /^0 .*Try staging/,
  );
});

test("opencode's plugin briefs, briefs anew after a compaction, and saves", async () => {
  const { repo, env, run, automatic } = scene();
  run(["setup", "opencode", "--yes"]);
  run(["save", "Routing", "--next", "Try staging"]);
  const copy = new TestRepo().write({ "plugin.mjs": repo.read(".opencode/plugins/checkpoint.js") });
  for (const [name, value] of Object.entries({ ...env, PATH: pathWith("git") })) vi.stubEnv(name, value);
  try {
    const { CheckpointPlugin } = await import(pathToFileURL(copy.path("plugin.mjs")).href);
    const plugin = await CheckpointPlugin({ directory: repo.root });
    const session = { sessionID: "ses_1" };
    const systemPrompt = async () => {
      const output = { system: [] };
      await plugin["experimental.chat.system.transform"](session, output);
      return output.system.join();
    };
    expect(await systemPrompt()).toContain("Try staging");
    run(["save", "Routing", "--next", "Ship it"]);
    expect(await systemPrompt()).toContain("Try staging");
    await plugin.event({ event: { type: "session.compacted", properties: session } });
    expect(await systemPrompt()).toContain("Ship it");
    repo.write({ "src/a.ts": "one\n" });
    await plugin["tool.execute.before"]({ tool: "bash", ...session }, { args: { command: "git restore ." } });
    repo.write({ "src/a.ts": "two\n" });
    await plugin.event({ event: { type: "session.idle", properties: session } });
    expect(automatic()).toMatchObject([{ author: "opencode" }, { author: "opencode" }]);
  } finally {
    vi.unstubAllEnvs();
  }
});
