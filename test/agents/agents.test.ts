import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI } from "../support/cli";
import type { TestRepo } from "../support/repo";
import { MODULES, setUp } from "./support";

const SKILLS = /checkpoint-resume.*checkpoint-save|checkpoint-save.*checkpoint-resume/s;

const OPENCODE_PROBE = `import { writeFileSync } from "node:fs";
import { CheckpointPlugin } from "./checkpoint.js";
export const Probe = async (input) => {
  const output = { system: [] };
  await (await CheckpointPlugin(input))["experimental.chat.system.transform"]({ sessionID: "ses_1" }, output);
  writeFileSync(input.directory + "/system-prompt.txt", output.system.join());
  return {};
};`;

function trustInCodex(home: TestRepo, repo: TestRepo) {
  mkdirSync(home.path(".codex"), { recursive: true });
  const settings = `\n[analytics]\nenabled = false\n[features]\nplugins = false\n[projects."${repo.root}"]\ntrust_level = "trusted"\n`;
  appendFileSync(home.path(".codex/config.toml"), settings);
}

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
      "preCompact",
      "preToolUse",
      "sessionStart",
      "stop",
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
    for (const [base, folder] of [
      [repo, ".opencode"],
      [home, ".config/opencode"],
    ] as const) {
      const dependencies = { "@opencode-ai/plugin": "*" };
      base.write({
        [`${folder}/package.json`]: JSON.stringify({ dependencies }),
        [`${folder}/package-lock.json`]: JSON.stringify({ packages: { "": { dependencies } } }),
      });
      symlinkSync(MODULES, base.path(`${folder}/node_modules`));
    }
    // No offline command starts a chat, so a second plugin calls ours inside opencode, as a chat would.
    const [base, plugins] = scope === "user" ? [home, ".config/opencode/plugins"] : [repo, ".opencode/plugins"];
    base.write({ [`${plugins}/probe.js`]: OPENCODE_PROBE });
    const listed = run("opencode", "mcp", "list", "--print-logs", "--log-level", "DEBUG");
    expect(listed).toMatch(/checkpoint.*connected/);
    expect(listed).not.toMatch(/failed to load plugin/i);
    expect(repo.read("system-prompt.txt")).toContain("Try staging");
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
