import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { throwawayHome } from "../support/agents";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

function scene(repo = TestRepo.create({ "src/a.ts": "a\n", "b.ts": "b\n", ".gitignore": "build/\n*.db\n" })) {
  const { env } = throwawayHome();
  const run = (...args: string[]) => checkpoint(repo.root, args, { env });
  const send = (name: string, more = {}, agent = "claude-code", variables = {}) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: "s", cwd: repo.root, ...more });
    const { json } = checkpoint(repo.root, ["hook", agent], { input, env: { ...env, ...variables } });
    return { agent: json.hookSpecificOutput?.additionalContext ?? "", user: json.systemMessage ?? "" };
  };
  const before = (command: string, variables = {}) =>
    send("PreToolUse", { tool_name: "Bash", tool_input: { command } }, "claude-code", variables);
  const shell = (line: string) => spawnSync("sh", ["-c", line], { cwd: repo.root }).status;
  const agentRuns = (command: string) => {
    const told = before(command);
    expect(shell(command)).toBe(0);
    return told;
  };
  /** Runs each command of ours that the agent was advised to. */
  const follow = ({ agent }: { agent: string }) =>
    [...agent.matchAll(/again: checkpoint restore (.+)/g)].map(
      ([, rest]) => run("restore", "--yes", ...rest.split(" ")).status,
    );
  return { repo, run, send, before, shell, agentRuns, follow };
}

function withRepositories(...names: string[]) {
  const parent = new TestRepo();
  for (const name of names) renameSync(TestRepo.create({ "a.ts": "a\n" }).root, parent.path(name));
  return parent;
}

test("the advised restore brings back what the command took, and touches nothing else", () => {
  const { repo, agentRuns, follow } = scene();
  repo.write({ "draft.txt": "draft\n", "src/a.ts": "first\n" });
  const told = agentRuns("cd src && rm ../draft.txt");
  repo.write({ "src/a.ts": "second\n" });
  expect([told.user, ...follow(told)]).toEqual(["", 0]);
  expect([repo.read("draft.txt"), repo.read("src/a.ts")]).toEqual(["draft\n", "second\n"]);
});

test.each([
  ["git stash drop -q", ["newer"]],
  ["git stash drop -q 'stash@{1}'", ["older"]],
  ["git stash clear", ["newer", "older"]],
])("the stash outlives %s and a gc", (command, expected) => {
  const { repo, agentRuns, shell } = scene();
  for (const text of ["older", "newer"]) repo.write({ "src/a.ts": text, "new.ts": text }).git("stash", "-qu");
  const told = agentRuns(command);
  shell("git reflog expire --expire-unreachable=now --all; git gc -q --prune=now");
  const back = [...told.agent.matchAll(/again: (git stash apply \w+)/g)].map(([, advice]) => {
    shell(`git reset -q --hard; rm -f new.ts; ${advice}`);
    return [repo.read("src/a.ts"), repo.read("new.ts")];
  });
  expect(back).toEqual(expected.map((text) => [text, text]));
});

test("git clean -x costs no typed word of a private note, and names the ignored files that it does take", () => {
  const { repo, run, agentRuns } = scene();
  const { id, path } = run("save", "Routing", "--next", "Try staging", "--json").json;
  const typed = repo.read(path).replace("Try staging", "Try staging on Monday");
  repo.write({
    [path]: typed,
    ".private/.gitignore": "*\n",
    ".private/idea.md": "# Idea\n\n## Next steps\n- Ask\n",
    "data.db": "rows",
  });
  const told = agentRuns("git clean -xfdq");
  expect(told.user).toMatch(/Not saved.*ignored by git: data\.db\.$/);
  expect(told.agent).toMatch(/checkpoint recover.*data\.db/s);
  expect([run("recover", id).status, run("recover", "idea").status]).toEqual([0, 0]);
  expect([repo.read(path), repo.read(".private/idea.md")]).toEqual([typed, expect.stringContaining("Ask")]);
});

test("a file that no snapshot holds is named to both, but only if the command takes it", () => {
  const { repo, before } = scene();
  repo.write({ ".env": "A=1\n", "src/a.ts": "edited\n", "build/out.js": "out" });
  expect(before("git reset --hard; rm -rf build").user).toBe("");
  const told = before("git clean -fd");
  for (const text of [told.agent, told.user]) expect(text).toMatch(/Not saved.*secret-like: \.env/);
});

test.each(["git submodule -q deinit -f lib", "rm -rf lib", "git submodule -q foreach git reset -q --hard"])(
  "edits inside a submodule outlive %s",
  (command) => {
    const { repo, agentRuns, follow } = scene();
    repo.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "-q",
      "add",
      TestRepo.create({ "x.ts": "x\n" }).root,
      "lib",
    );
    repo.commit("Add lib");
    repo.write({ "lib/x.ts": "edited\n" });
    const told = agentRuns(command);
    repo.git("submodule", "-q", "update", "--init", "--force");
    expect([told.user, ...follow(told), repo.read("lib/x.ts")]).toEqual(["", 0, "edited\n"]);
  },
);

test.each([
  ["GIT_DIR=OTHER/.git GIT_WORK_TREE=OTHER git reset --hard", {}],
  ["export GIT_DIR=OTHER/.git GIT_WORK_TREE=OTHER; git checkout -f", {}],
  ["env GIT_WORK_TREE=OTHER git --git-dir OTHER/.git restore .", {}],
  ['D=OTHER; git -C "$D" reset --hard', {}],
  ['cd "$ELSEWHERE" && git reset --hard', { ELSEWHERE: "OTHER" }],
  ["git reset --hard", { GIT_DIR: "OTHER/.git", GIT_WORK_TREE: "OTHER" }],
])("%s with %j is saved where it acts", (command, variables) => {
  const { before, follow } = scene();
  const other = TestRepo.create({ "b.ts": "b\n" }).write({ "b.ts": "edited\n" });
  const place = (text: string) => text.replaceAll("OTHER", other.root);
  const told = before(place(command), JSON.parse(place(JSON.stringify(variables))));
  other.git("reset", "--hard");
  follow(told);
  expect([told.user, other.read("b.ts")]).toEqual(["", "edited\n"]);
});

test("both are told where nothing can be saved", () => {
  const { repo, before } = scene(withRepositories("api", "web"));
  repo.write({ "api/a.ts": "edited\n", "files/x": "x" }).git("init", "-q", "--bare", "store");
  expect(before("rm -rf web")).toEqual({ agent: "", user: "" });
  const told = [before("rm -rf api"), before("git --git-dir=store --work-tree=files checkout -f")];
  expect(told).toMatchObject([
    {
      agent: expect.stringMatching(/removes \S+api.\.git/),
      user: expect.stringContaining("nothing there can be saved"),
    },
    {
      agent: expect.stringMatching(/Nothing was saved in \S+store/),
      user: expect.stringContaining("Nothing was saved"),
    },
  ]);
});

test("from above, a loop or a pattern reaches each repository", () => {
  const { repo, before, agentRuns, follow } = scene(withRepositories("api"));
  repo.write({ "api/a.ts": "edited\n" });
  expect(before("rm -rf a*").user).toMatch(/If this command removes \S+api.\.git/);
  follow(agentRuns('for each in */; do git -C "$each" checkout -- .; done'));
  expect(repo.read("api/a.ts")).toBe("edited\n");
});

test("a session above several repositories is followed in each, and told once of one that is not", () => {
  const { repo, run, send } = scene(withRepositories("api", "web", "odd"));
  repo.git("-C", "odd", "config", "core.fsmonitor", "echo >ran");
  const start = send("SessionStart");
  expect(start.agent).toMatch(/In \S+api:.*In \S+web:.*odd is not saved/s);
  expect(start.user).toContain("odd is not saved");
  expect(send("UserPromptSubmit", { prompt: "Edit the API" })).toEqual({ agent: "", user: "" });
  repo.write({ "api/a.ts": "edited\n" });
  send("Stop");
  expect(run("turns", "-C", "api", "--json").json).toMatchObject([
    { prompt: "Edit the API", files: [{ path: "a.ts" }] },
  ]);
  expect(repo.exists("odd/ran")).toBe(false);
});

test("what Gemini CLI cannot be told before a command comes with its next prompt", () => {
  const { repo, send } = scene();
  repo.write({ "draft.txt": "draft\n" });
  send("BeforeTool", { tool_name: "run_shell_command", tool_input: { command: "rm draft.txt" } }, "gemini");
  const prompt = () => send("BeforeAgent", { prompt: "Go on" }, "gemini").agent;
  expect([prompt(), prompt()]).toEqual([expect.stringContaining("-- draft.txt"), ""]);
});

test("a session's checkpoint is not stale for a file that the turn deleted", () => {
  const { repo, run, send } = scene();
  repo.write({ "draft.txt": "draft\n" });
  run("save", "Routing", "--next", "Try staging");
  send("UserPromptSubmit", { prompt: "Drop the draft" });
  repo.write({ "draft.txt": null, "src/a.ts": "edited\n" });
  send("Stop");
  expect(run("list", "--json").json[0]).toMatchObject({ title: "Agent session", freshness: { verdict: "fresh" } });
  const { agent } = send("SessionStart");
  expect(agent).toContain("turn deleted draft.txt");
  expect(agent).not.toContain("checkpoint restore");
});

test("a subagent is briefed, also of paused work, and ends no turn", () => {
  const { repo, run, send } = scene();
  repo.write({ "b.ts": "put away\n" });
  run("pause", "Cache parcels", "--yes");
  run("save", "Routing", "--next", "Try staging");
  send("UserPromptSubmit", { prompt: "Parent" });
  const child = { agent_id: "child" };
  const { agent } = send("SubagentStart", child);
  expect(agent).toContain("Try staging");
  expect(agent).toMatch(/paused.*cache.parcels/is);
  repo.write({ "src/a.ts": "by the child\n" });
  send("UserPromptSubmit", { ...child, prompt: "Child" });
  send("Stop");
  expect(run("turns", "--json").json).toMatchObject([{ prompt: "Parent", files: [{ path: "src/a.ts" }] }]);
});

test("VS Code's agent has its own name, and each event counts once", () => {
  const { repo, run, send } = scene();
  const dated = { timestamp: "2026-01-01T00:00:00Z" };
  expect(send("SessionStart", dated).agent).not.toBe("");
  run("setup", "vscode", "claude-code", "--yes");
  const both = (name: string, more = {}) =>
    ["claude-code", "vscode"].map((agent) => send(name, { ...dated, ...more }, agent).agent !== "");
  expect(both("SessionStart")).toEqual([false, true]);
  both("UserPromptSubmit", { prompt: "Edit" });
  repo.write({ "src/a.ts": "edited\n" });
  both("Stop");
  expect(run("turns", "--json").json).toMatchObject([{ agent: "vscode", prompt: "Edit" }]);
});
