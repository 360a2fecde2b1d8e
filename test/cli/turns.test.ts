import { expect, test } from "vitest";
import { lines } from "../core/snapshots/support";
import { checkpoint } from "../support/cli";
import { connect } from "../support/mcp";
import { TestRepo } from "../support/repo";
import { playTurn, sendHook } from "../support/turns";

function withTwoTurns() {
  const repo = TestRepo.create({ "src/a.txt": lines(9) });
  playTurn(repo, "Add a cache\nwith details", { "src/a.txt": lines(9, { 1: "cache" }), "cache.txt": "new\n" });
  playTurn(repo, "Log \u001b[2J it", { "src/a.txt": lines(9, { 1: "cache", 5: "log" }) });
  const run = (...args: string[]) => checkpoint(repo.root, args);
  const [second, first] = run("turns", "--json").json;
  return { repo, run, first, second };
}

test("lists turns, finds those of a file, and shows one", () => {
  const { repo, run, first, second } = withTwoTurns();
  expect(first).toMatchObject({
    prompt: "Add a cache",
    agent: "claude-code",
    session: "s1",
    files: [
      { path: "cache.txt", change: "added" },
      { path: "src/a.txt", change: "modified" },
    ],
  });
  const { stdout } = run("turns");
  expect(stdout).toMatch(new RegExp(`^${second.id}  Log .*\n${first.id}  Add a cache\n +cache.txt and src/a.txt`, "s"));
  expect(stdout).not.toContain("\u001b");
  expect(checkpoint(repo.path("src"), ["turns", "--json", "--", "../cache.txt"]).json).toEqual([first]);
  expect(run("turns", "--", "other.txt").stdout).toBe("No turn changed other.txt.\n");
  expect(run("diff", second.id).stdout.match(/^[-+]\w.*/gm)).toEqual(["-line 5", "+log"]);
  expect(run("diff", first.id, "--stat", "--json", "--", "src").json).toMatchObject({
    turn: first.id,
    files: [{ path: "src/a.txt", added: 1, removed: 1 }],
  });
});

test("revert asks first, keeps the rest, tells the agent, and exits with 1 on a conflict", () => {
  const { repo, run, first, second } = withTwoTurns();
  repo.write({ "src/a.txt": lines(9, { 1: "cache", 5: "my log", 9: "mine" }) });
  expect(run("revert", first.id)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/delete +cache.txt.*--yes/s),
  });
  expect(repo.exists("cache.txt")).toBe(true);
  expect(run("revert", first.id, "--yes", "--json")).toMatchObject({
    status: 0,
    json: { id: first.id, applied: true, overwritten: ["src/a.txt"], deleted: ["cache.txt"] },
  });
  expect(repo.read("src/a.txt")).toBe(lines(9, { 5: "my log", 9: "mine" }));
  expect(run("resume").stdout).toMatch(/^Verdict: fresh/);
  const { hookSpecificOutput } = sendHook(repo, "UserPromptSubmit", { prompt: "Go on" });
  expect(hookSpecificOutput.additionalContext).toMatch(/cache.txt and src\/a.txt were taken back/);
  sendHook(repo, "Stop");
  expect(run("revert", second.id, "--yes").status).toBe(1);
  expect(repo.read("src/a.txt")).toContain("<<<<<<<");
  expect(run("undo", "--yes").status).toBe(0);
  expect(repo.read("src/a.txt")).toBe(lines(9, { 5: "my log", 9: "mine" }));
});

test("says what is wrong with a turn's name, and how to get turns", () => {
  const { root } = TestRepo.create({ "a.txt": "a\n" });
  expect(checkpoint(root, ["turns"]).stdout).toContain("checkpoint setup");
  for (const [args, message] of [
    [["revert", "t000000"], /No turn .* "t000000".*checkpoint turns/s],
    [["diff", "t000000"], /No turn .* "t000000"/],
    [["revert", "t000000", "a.txt"], /Put paths after --/],
  ] as const) {
    expect(checkpoint(root, [...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  }
});

test("the MCP server lists turns, and reverts only the plan that was confirmed", async () => {
  const { repo, first, second } = withTwoTurns();
  const { call } = await connect(repo.root);
  expect((await call("turns", { limit: 1 })).data).toMatchObject({ turns: [{ id: second.id }], total: 2 });
  expect((await call("turns", { paths: ["cache.txt"], session: "s1" })).text).toMatch(/"Add a cache".*by this session/);
  const request = { id: first.id, onward: true };
  expect((await call("revert", request)).data).toMatchObject({ applied: false, turns: [second.id, first.id] });
  repo.write({ "src/a.txt": lines(9, { 1: "cache", 5: "log", 9: "mine" }) });
  expect((await call("revert", { ...request, confirm: true })).data.applied).toBe(false);
  expect((await call("revert", { ...request, confirm: true })).data.applied).toBe(true);
  expect([repo.read("src/a.txt"), repo.exists("cache.txt")]).toEqual([lines(9, { 9: "mine" }), false]);
});

test("the MCP server shows a whole note, in parts when it is long", async () => {
  const note = `# Handoff\n\n## Next steps\n- Ship it\n\n## Context\n${"A line of context.\n".repeat(1500)}The end.`;
  const { call } = await connect(TestRepo.create({ "HANDOFF.md": note }).root);
  const { data: start } = await call("show", { id: "HANDOFF.md" });
  const { data: rest } = await call("show", { id: "HANDOFF.md", offset: start.nextOffset });
  expect([start.note + rest.note, rest.nextOffset]).toEqual([note, null]);
});
