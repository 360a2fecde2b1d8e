import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { connect } from "../support/mcp";
import { TestRepo, temporaryFolder } from "../support/repo";

const titlesIn = (repo: TestRepo) =>
  checkpoint(repo.root, ["list", "--json"]).json.map(({ title }: { title: string }) => title);
const start = () => TestRepo.create({ "src/a.ts": "a\n" });

test("offers twelve tools with honest hints, and says when to resume", async () => {
  const { client, tools } = await connect(start().root);
  const named = (hint: "readOnlyHint" | "destructiveHint") =>
    tools.filter(({ annotations }) => annotations?.[hint]).map(({ name }) => name);
  expect(tools).toHaveLength(12);
  expect(named("readOnlyHint").sort()).toEqual(["check", "diff", "list", "resume", "show", "turns"]);
  expect(named("destructiveHint").sort()).toEqual(["finish", "restore", "revert", "undo", "update"]);
  expect(tools.find(({ name }) => name === "save")?.inputSchema).toMatchObject({
    properties: { next: { type: "array" } },
  });
  expect(client.getInstructions()).toMatch(/Call resume before/);
});

test("a task from its first save to its finish, started in a subfolder", async () => {
  const repo = start().write({ "src/a.ts": "edited\n" });
  const { call } = await connect(repo.path("src"));
  expect((await call("resume")).data).toMatchObject({ id: null, fallback: true });
  const words = { title: "Routing", next: "Try staging", decisions: ["Keep v1: clients need it"], files: ["a.ts:1"] };
  const { data: saved } = await call("save", words);
  expect(checkpoint(repo.root, ["show", "--json"]).json).toMatchObject({
    id: saved.id,
    author: "codex",
    nextStep: "Try staging",
    files: [{ path: "src/a.ts", line: 1 }],
  });

  repo.commit("rework", { "src/a.ts": "reworked\n" });
  expect((await call("check")).data.freshness).toMatchObject({ verdict: "stale", commitsSince: 1 });
  expect((await call("resume")).text).toMatch(/^Verdict: stale.*Try staging/s);
  expect((await call("diff")).data).toMatchObject({
    files: [{ path: "src/a.ts" }],
    patch: expect.stringContaining("-edited\n+reworked"),
  });

  await call("update", { next: ["Ship it"] });
  expect((await call("list")).data).toMatchObject({
    total: 1,
    checkpoints: [{ nextStep: "Ship it", freshness: { verdict: "fresh" } }],
  });

  const plan = await call("finish", { dryRun: true });
  expect(plan.data).toMatchObject({ applied: false, lessons: [{ number: 1 }] });
  expect(plan.text).toContain("Keep v1");
  const { data: finished } = await call("finish", { outcome: "Shipped", remember: [1] });
  expect(repo.read(finished.summary)).toContain("Shipped");
  expect(repo.read(finished.memories[0])).toContain("Keep v1");
  expect((await call("list")).data.total).toBe(0);
});

test("restore is a plan until confirmed, and plans again when a file changed meanwhile", async () => {
  const repo = start().write({ "src/a.ts": "saved\n" });
  const { call } = await connect(repo.root);
  await call("save");
  repo.git("reset", "--hard");
  expect((await call("restore")).data).toMatchObject({ applied: false });
  expect(repo.read("src/a.ts")).toBe("a\n");
  repo.write({ "src/a.ts": "typed since\n" });
  expect((await call("restore", { confirm: true })).data).toMatchObject({ applied: false });
  expect(repo.read("src/a.ts")).toBe("typed since\n");
  expect((await call("restore", { confirm: true })).data).toMatchObject({ applied: true });
  expect(repo.read("src/a.ts")).toBe("saved\n");
  checkpoint(repo.root, ["undo", "--yes"]);
  expect(repo.read("src/a.ts")).toBe("typed since\n");
});

test("restore does not take a file's name for the checkpoint whose id holds it", async () => {
  const repo = start().write({ Makefile: "saved\n" });
  const { call } = await connect(repo.root);
  await call("save", { title: "Mend the Makefile" });
  repo.write({ Makefile: null, "src/a.ts": "typed since\n" });
  expect((await call("restore", { id: "Makefile", confirm: true })).text).toContain("is a path");
  expect(repo.read("src/a.ts")).toBe("typed since\n");
});

test("each conversation resumes, updates and finishes its own checkpoint", async () => {
  const repo = start();
  const { call } = await connect(repo.root);
  await call("save", { title: "One", next: ["Step of one"] }, { threadId: "one" });
  await call("save", { title: "Two", next: ["Step of two"], session: "two" });
  await call("save", { title: "Three", next: ["Step of three"] });
  expect((await call("resume", {}, { threadId: "one" })).data.title).toBe("One");
  expect((await call("resume", { session: "two" })).data.title).toBe("Two");
  expect((await call("resume")).data.title).toBe("Three");
  expect((await call("check", { session: "two" })).data.title).toBe("Two");
  expect((await call("update", { next: "Later step" }, { threadId: "one" })).data.title).toBe("One");
  await call("finish", { session: "two" });
  expect(titlesIn(repo).sort()).toEqual(["One", "Three"]);
});

test("resume names another branch's task, and briefs on it only when asked", async () => {
  const repo = start();
  const { call } = await connect(repo.root);
  const { id } = (await call("save", { title: "Routing", next: '["Try staging", "Ship"]' })).data;
  repo.git("switch", "-qc", "other");
  const { text, data } = await call("resume");
  expect(data).toMatchObject({ id: null, fallback: true });
  expect([text.includes(id), text.includes("Try staging")]).toEqual([true, false]);
  expect((await call("resume", { id })).data.nextStep).toBe("Try staging");
});

test("a long diff is cut and says so, and holds no credential", async () => {
  const repo = start();
  const { call } = await connect(repo.root);
  await call("save");
  const token = ["ghp", "aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5"].join("_");
  repo.write({ "src/a.ts": `const token = "${token}";\n${"a line\n".repeat(50_000)}` });
  const { text, data } = await call("diff");
  expect(data.isCut).toBe(true);
  expect(text.length).toBeLessThan(30_000);
  expect(text).toContain("const token");
  expect(text + data.patch).not.toContain(token);
});

test("a bad call is an error that names the way out, and the server lives on", async () => {
  const repo = start();
  const { call } = await connect(repo.root);
  expect(await call("check", { id: "nothing" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("Hint:"),
  });
  expect(await call("save", { nextStep: "misspelt" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("nextStep"),
  });
  expect((await call("save", { files: ["../outside"] })).isError).toBe(true);
  expect((await call("save", { folder: start().root })).text).toContain("outside the workspace");
  expect(repo.exists(".agents")).toBe(false);
  expect((await call("save", { title: "Fine", goal: null, wait_for_previous: true })).isError).toBe(false);
});

test("folder reaches a worktree and a nested repository, but not one whose settings run programs", async () => {
  const repo = start();
  const worktree = repo.addWorktree("feature");
  repo.git("init", "-q", "nested");
  const { call } = await connect(repo.root);
  expect((await call("save", { folder: worktree.root })).data.branch).toBe("feature");
  expect((await call("save", { folder: "nested" })).isError).toBe(false);
  repo.git("-C", "nested", "config", "core.fsmonitor", "echo >ran");
  expect((await call("list", { folder: "nested" })).text).toContain("could run programs");
  expect(repo.exists("nested/ran")).toBe(false);
});

describe.each([
  ["2025", {}],
  ["2026", { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
] as const)("with roots, on the protocol of %s", (_, era) => {
  test("a server started elsewhere works in the client's roots", async () => {
    const [first, second] = [start(), start()];
    const { call } = await connect(temporaryFolder(), { ...era, roots: () => [first.root, second.root] });
    expect((await call("save", { title: "First" })).data.author).toBe("codex");
    await call("save", { title: "Second", folder: second.root });
    expect([titlesIn(first), titlesIn(second)]).toEqual([["First"], ["Second"]]);
  });

  test("a server started in one of the roots stays there", async () => {
    const [first, second] = [start(), start()];
    const { call } = await connect(second.path("src"), { ...era, roots: () => [first.root, second.root] });
    await call("save", { title: "Here" });
    expect([titlesIn(first), titlesIn(second)]).toEqual([[], ["Here"]]);
  });
});

test("a client that fails to list its roots is served where it started us", async () => {
  const repo = start();
  const { call } = await connect(repo.root, { roots: () => expect.fail("no roots") });
  await call("save", { title: "Here" });
  expect(titlesIn(repo)).toEqual(["Here"]);
});
