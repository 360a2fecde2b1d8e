import { describe, expect, test } from "vitest";
import { CLI } from "../support/cli";
import { setUp, supplyPluginPackage, trustInCodex } from "./support";

const SKILLS = /checkpoint-resume.*checkpoint-save|checkpoint-save.*checkpoint-resume/s;

describe.each(["project", "user"])("set up for the %s", (scope) => {
  test("Claude Code runs the hook, connects to the server, and accepts the skills", () => {
    const { repo, home, run, remove } = setUp("claude-code", scope);
    const own = scope === "user" ? JSON.parse(home.read(".claude.json")) : {};
    home.write({
      ".claude.json": JSON.stringify({ ...own, projects: { [repo.root]: { hasTrustDialogAccepted: true } } }),
    });
    repo.write({ ".claude/settings.local.json": '{ "enabledMcpjsonServers": ["checkpoint"] }' });
    run("claude", "--init-only", "--debug-file", home.path("debug.log"));
    expect(home.read("debug.log")).toMatch(/SessionStart.*Try staging/s);
    expect(run("claude", "mcp", "list")).toMatch(/^checkpoint:.*Connected/m);
    expect(run("claude", "plugin", "validate", (scope === "user" ? home : repo).path(".claude/skills"))).toMatch(
      /passed$/m,
    );
    remove();
    expect(run("claude", "mcp", "list")).toMatch(/No MCP servers/);
  });

  test("Codex lists the hooks and the skills, and saves through the server from a sandboxed thread", async () => {
    const { repo, home, ours, run, codexServer, remove } = setUp("codex", scope);
    trustInCodex(home, repo);
    const ask = await codexServer();
    const [{ hooks, warnings, errors }] = (await ask("hooks/list", { cwds: [repo.root] })).data;
    expect([warnings, errors]).toEqual([[], []]);
    expect(hooks.map(({ eventName }: { eventName: string }) => eventName).sort()).toEqual([
      "interrupt",
      "postToolUse",
      "preCompact",
      "preToolUse",
      "sessionEnd",
      "sessionStart",
      "stop",
      "subagentStart",
      "userPromptSubmit",
    ]);
    expect(JSON.stringify(await ask("skills/list", { cwds: [repo.root] }))).toMatch(SKILLS);

    repo.write({ "src/a.ts": "edited\n" });
    const { thread } = await ask("thread/start", { cwd: repo.root, sandbox: "workspace-write" });
    await ask("mcpServer/tool/call", {
      threadId: thread.id,
      server: "checkpoint",
      tool: "save",
      arguments: { title: "By Codex" },
    });
    const saved = ours("show", "--json").json;
    expect(saved).toMatchObject({ title: "By Codex", author: "codex", snapshot: expect.any(String) });
    expect(repo.read(saved.path)).toContain(thread.id);
    remove();
    expect(run("codex", "mcp", "list", "--json")).toMatch(/^\[\]/m);
  });

  test("Gemini CLI connects to the server and finds the skills", () => {
    const { repo, home, run, remove } = setUp("gemini", scope);
    home.write({ ".gemini/trustedFolders.json": JSON.stringify({ [repo.root]: "TRUST_FOLDER" }) });
    const listed = run("gemini", "mcp", "list");
    expect(listed).toMatch(/checkpoint:.*Connected/);
    expect(listed).not.toMatch(/invalid/i);
    expect(run("gemini", "skills", "list")).toMatch(SKILLS);
    remove();
    expect(run("gemini", "mcp", "list")).toMatch(/No MCP servers/);
  });

  test("opencode loads the plugin, connects to the server, and finds the skills", () => {
    const { repo, home, run, remove } = setUp("opencode", scope);
    supplyPluginPackage(home, repo);
    const listed = run("opencode", "mcp", "list", "--print-logs", "--log-level", "DEBUG");
    expect(listed).toMatch(/checkpoint.*connected/);
    expect(listed).not.toMatch(/failed to load plugin/i);
    expect(run("opencode", "debug", "skill", "--pure")).toMatch(SKILLS);
    remove();
    expect(run("opencode", "mcp", "list", "--pure")).toMatch(/No MCP servers/);
  });
});

test("in Codex's sandbox a save names the way that works, and a resume still works", () => {
  const { repo, home, run } = setUp("codex", "project");
  trustInCodex(home, repo);
  // Node's own pipes are sockets, which the sandbox does not let it write to. Codex gives a command real pipes.
  const sandboxed = (...args: string[]) =>
    run(
      "codex",
      "sandbox",
      "-P",
      ":workspace",
      "--",
      "sh",
      "-c",
      '"$@" 2>&1 | cat',
      "sh",
      process.execPath,
      CLI,
      ...args,
    );
  const wayOut = /read-only.*MCP server's save tool/s;
  expect(sandboxed("resume")).toMatch(/^Verdict: .*Try staging/ms);
  expect(sandboxed("save", "Inside")).toMatch(wayOut);
  expect(sandboxed("update", "--next", "Inside")).toMatch(/read-only.*MCP/s);
  repo.write({ ".agents": null });
  expect(sandboxed("save", "With no folder yet")).toMatch(wayOut);
});
