import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../src/core/actions/agents/names";
import { pathWith, throwawayHome, treeOf } from "../support/agents";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

function scene(files: Record<string, string> = {}) {
  const repo = TestRepo.create({ "src/a.ts": "a\n", ...files });
  const { home, env: homeEnv } = throwawayHome();
  const env = { ...homeEnv, PATH: pathWith("git", "sh") };
  const setup = (...args: string[]) => checkpoint(repo.path("src"), ["setup", ...args], { env });
  const shell = (line: string, input = "") =>
    spawnSync("sh", ["-c", line], { cwd: repo.root, env, input, encoding: "utf8" });
  return { repo, home, env, setup, shell };
}

describe.each(AGENTS)("%s", (agent) => {
  test.each(["project", "user"])("for the %s: installs once, names no machine, and comes out", (scope) => {
    const { repo, home, setup } = scene();
    const [target, other, flags] = scope === "user" ? [home, repo, ["--user"]] : [repo, home, []];
    const before = [treeOf(target.root), treeOf(other.root)];
    expect(setup(agent, ...flags, "--yes").status).toBe(0);
    const installed = treeOf(target.root);
    const text = Object.values(installed).join("\n");
    for (const part of [
      `checkpoint hook ${agent}`,
      ...(agent === "vscode" ? [] : ["checkpoint mcp"]),
      "name: checkpoint-save",
      "name: checkpoint-resume",
    ]) {
      expect(text).toContain(part);
    }
    for (const path of [repo.root, home.root, dirname(CLI), process.execPath]) expect(text).not.toContain(path);
    expect(setup(agent, ...flags, "--json").json.files).toEqual([]);
    expect(treeOf(target.root)).toEqual(installed);
    expect(setup(agent, ...flags, "--remove", "--yes").status).toBe(0);
    expect([treeOf(target.root), treeOf(other.root)]).toEqual(before);
  });
});

test("shows the change and writes nothing until it has a yes", () => {
  const { repo, home, setup } = scene({ ".mcp.json": '{ "mcpServers": { "db": { "env": { "KEY": "mine" } } } }' });
  const [dry, unasked] = [setup("claude-code", "--dry-run"), setup("claude-code")];
  expect([dry.status, unasked.status]).toEqual([0, 2]);
  for (const text of [dry.stdout, unasked.stderr]) {
    expect(text).toMatch(/create \.claude\/settings\.json\n {2}\+ hooks for SessionStart.*change \.mcp\.json/s);
    expect(text).not.toContain("mine");
  }
  expect([repo.git("status", "--porcelain"), readdirSync(home.root)]).toEqual(["", []]);
});

test("one file that does not parse stops all of it", () => {
  const { repo, setup } = scene({ ".codex/config.toml": "a = 1\nmodel = \n" });
  const { status, stderr } = setup("claude-code", "codex", "--yes");
  expect(status).toBe(2);
  expect(stderr).toMatch(/config\.toml: line 2 is not valid TOML/);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("keeps a file's mode and a link into dotfiles, and follows a moved home", () => {
  const { repo, home, env } = scene();
  home.write({ "dotfiles/claude.json": '{ "model": "x" }\n', "moved/.claude.json": '{ "userID": "u" }' });
  chmodSync(home.path("moved/.claude.json"), 0o600);
  symlinkSync(home.path("dotfiles/claude.json"), home.path("moved/settings.json"));
  checkpoint(repo.root, ["setup", "claude-code", "--user", "-y"], {
    env: { ...env, CLAUDE_CONFIG_DIR: home.path("moved") },
  });
  expect(home.read("dotfiles/claude.json")).toContain("SessionStart");
  expect(home.read("moved/.claude.json")).toContain("checkpoint mcp");
  expect(statSync(home.path("moved/.claude.json")).mode & 0o777).toBe(0o600);
});

test("a project's link cannot lead a set-up out of it", () => {
  const { repo, setup } = scene();
  const outside = temporaryFolder();
  symlinkSync(outside, repo.path(".cursor"));
  expect(setup("cursor", "--yes").stderr).toContain("out of the project");
  expect(readdirSync(outside)).toEqual([]);
});

test("shared skills go with the last agent that reads them", () => {
  const { repo, setup } = scene();
  setup("codex", "gemini", "--yes");
  setup("codex", "--remove", "--yes");
  expect(repo.exists(".agents/skills/checkpoint-save/SKILL.md")).toBe(true);
  setup("--remove", "--yes");
  expect(readdirSync(repo.root).sort()).toEqual([".git", "src"]);
});

test("with no name it takes the agents in use", () => {
  const { repo, home, setup } = scene();
  expect(setup("--dry-run").stderr).toContain("No coding agent was found");
  expect(setup("claude").stderr).toContain("Use claude-code.");
  repo.write({ "CLAUDE.md": "" });
  mkdirSync(home.path(".gemini"));
  expect(setup("--dry-run", "--json").json.agents).toEqual(["claude-code", "gemini"]);
});

test("the installed hook runs with no node on the PATH, after the installing copy is gone", () => {
  const { repo, home, env, shell } = scene();
  const extension = join(temporaryFolder(), "it's 0.1", "dist");
  cpSync(dirname(CLI), extension, { recursive: true });
  spawnSync(process.execPath, [join(extension, "cli.js"), "setup", "gemini", "--yes"], { cwd: repo.root, env });
  rmSync(extension, { recursive: true });
  home.write({ "package.json": '{ "type": "module" }' });
  expect(shell("~/.repo-checkpoints/bin/checkpoint save 'Two words' --next 'Try staging'").status).toBe(0);
  const { command } = JSON.parse(repo.read(".gemini/settings.json")).hooks.SessionStart[0].hooks[0];
  const event = JSON.stringify({ hook_event_name: "SessionStart", cwd: repo.root });
  expect(shell(command, event).stdout).toContain("Try staging");

  rmSync(home.path(".repo-checkpoints"), { recursive: true });
  expect(shell(command, event)).toMatchObject({ status: 0, stdout: "{}\n", stderr: "" });
});

test("an older install does not replace a newer one's launcher", () => {
  const { home, setup } = scene();
  setup("cursor", "--yes");
  const copies = home.path(".repo-checkpoints/cli");
  renameSync(join(copies, readdirSync(copies)[0]), join(copies, "99.0.0-0123456789ab"));
  setup("cursor", "--yes");
  expect(home.read(".repo-checkpoints/bin/checkpoint")).toContain("99.0.0-0123456789ab");
});

test("Cursor asks the hook only about commands that could discard work", () => {
  const repo = TestRepo.create({ a: "a" });
  checkpoint(repo.root, ["setup", "cursor", "--yes"], { env: throwawayHome().env });
  const asks = new RegExp(JSON.parse(repo.read(".cursor/hooks.json")).hooks.beforeShellExecution[0].matcher);
  const risky = ["git reset --hard", "cd a && /bin/rm -rf b", "git clean -fd", "Remove-Item -Recurse src"];
  expect([...risky, "npm test", "git status", "ls"].filter((command) => asks.test(command))).toEqual(risky);
});

test("a set-up of version 0.1 is found by the doctor, and gains only the new hooks", () => {
  const group = { hooks: [{ type: "command", command: "checkpoint hook claude-code", timeout: 99 }] };
  const hooks = {
    SessionStart: [group],
    PreCompact: [group],
    PreToolUse: [{ matcher: "Bash", ...group }],
    Stop: [group],
  };
  const { repo, env, setup } = scene({ ".claude/settings.json": JSON.stringify({ hooks }) });
  const doctor = () => checkpoint(repo.root, ["doctor"], { env }).stdout;
  expect(doctor()).toMatch(/Claude Code for this project lacks.*checkpoint setup claude-code/s);
  setup("claude-code", "--yes");
  expect(JSON.parse(repo.read(".claude/settings.json")).hooks).toMatchObject({ ...hooks, UserPromptSubmit: [{}] });
  expect(doctor()).not.toContain("lacks");
});
