import { expect, test } from "vitest";
import { marksOf } from "../../../src/core/actions/turns";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { filesOf, lines, stateOf, undo } from "../snapshots/support";
import { Session, saveInEditor, summaryOf, takeBack, turnsOf } from "./support";

function start(files = {}) {
  const repo = TestRepo.create({ "a.txt": lines(9), "b.txt": lines(9), ...files });
  return { repo, agent: new Session(repo) };
}

/** A clone, and a teammate's commit that waits for it. */
function withTeammate(theirs: Record<string, string>) {
  const { repo: origin } = start();
  const repo = new TestRepo(temporaryFolder());
  repo.git("clone", "-q", origin.root, ".");
  origin.commit("theirs", theirs);
  return { repo, agent: new Session(repo) };
}

test("reverses one turn among others and the user's edits, even on the next line, and can be undone", async () => {
  const { repo, agent } = start();
  await agent.turn("First", { "a.txt": lines(9, { 1: "first" }) });
  const second = await agent.turn("Second", {
    "a.txt": lines(9, { 1: "first", 2: "second" }),
    "b.txt": null,
    n: "n\n",
  });
  await agent.turn("Third", { "a.txt": lines(9, { 1: "first", 2: "second", 3: "third" }) });
  repo.write({ "a.txt": lines(9, { 1: "first", 2: "second", 3: "third", 9: "mine" }) });
  const before = stateOf(repo);
  expect((await takeBack(repo, second)).conflicts).toEqual([]);
  expect(filesOf(repo)).toEqual({ "a.txt": lines(9, { 1: "first", 3: "third", 9: "mine" }), "b.txt": lines(9) });
  expect((await turnsOf(repo)).map(marksOf)).toEqual([[], ["taken back"], []]);
  expect(await takeBack(repo, second)).toMatchObject({ steps: [], nothing: expect.stringContaining("already") });
  await undo(repo);
  expect(stateOf(repo)).toEqual(before);
  expect((await turnsOf(repo)).flatMap(marksOf)).toEqual([]);
});

test("marks a conflict where a later edit changed the same line, and keeps a file that was edited since", async () => {
  const { repo, agent } = start();
  const id = await agent.turn("Work", { "a.txt": lines(9, { 5: "agent" }), "new.txt": "new\n" });
  repo.write({ "a.txt": lines(9, { 5: "mine" }), "new.txt": "new\nmine\n" });
  expect((await takeBack(repo, id)).conflicts).toEqual([
    { path: "a.txt", kind: "marked" },
    { path: "new.txt", kind: "changed-since" },
  ]);
  expect(repo.read("a.txt")).toMatch(/<<<<<<< now\nmine\n.*=======\nline 5\n>>>>>>> before the turn\n/s);
  expect(repo.read("new.txt")).toBe("new\nmine\n");
});

test("onward takes the session's later turns, but not another session's or the user's edits between them", async () => {
  const { repo, agent } = start();
  await agent.turn("Earlier", { "early.txt": "stays\n" });
  const id = await agent.turn("One", { "a.txt": lines(9, { 1: "one" }), "scratch.txt": "x\n" });
  repo.write({ "a.txt": lines(9, { 1: "one", 5: "mine" }) });
  await new Session(repo, "s2").turn("Other", { "b.txt": "other\n" });
  await agent.turn("Two", { "a.txt": lines(9, { 1: "two", 5: "mine" }), "scratch.txt": null });
  expect((await takeBack(repo, id, { onward: true })).conflicts).toEqual([]);
  expect(filesOf(repo)).toEqual({ "a.txt": lines(9, { 5: "mine" }), "b.txt": "other\n", "early.txt": "stays\n" });
  expect((await turnsOf(repo)).map(marksOf)).toEqual([["taken back"], [], ["taken back"], []]);
});

test("a file that the user saved during the turn is left out until it is named itself", async () => {
  const { repo, agent } = start();
  const id = await agent.turn("Work", () => saveInEditor(repo.write({ "a.txt": "1\n" }), { "src/mine.txt": "mine\n" }));
  expect((await takeBack(repo, id)).skipped).toEqual([{ path: "src/mine.txt", sharedWith: "user" }]);
  expect((await takeBack(repo, id, { paths: ["src"] })).steps).toEqual([]);
  expect([repo.read("a.txt"), repo.read("src/mine.txt")]).toEqual([lines(9), "mine\n"]);
  expect((await takeBack(repo, id, { paths: ["src/mine.txt"] })).remarks.join()).toMatch(/also changed by you/);
  expect(repo.exists("src/mine.txt")).toBe(false);
  await expect(takeBack(repo, id, { paths: ["b.txt"] })).rejects.toThrow("That turn did not change b.txt.");
});

test("a turn's commit stays, and its reversal is uncommitted; what it staged is unstaged", async () => {
  const { repo, agent } = start();
  const committed = await agent.turn("Commit", () => repo.commit("by the agent", { "a.txt": "1\n" }));
  const staged = await agent.turn("Stage", () => repo.git("mv", "b.txt", "c.txt"));
  const head = repo.head();
  await takeBack(repo, staged);
  await takeBack(repo, committed);
  expect([repo.head(), repo.git("status", "--short"), repo.read("a.txt")]).toEqual([head, " M a.txt", lines(9)]);
});

test.each([
  ["reset --hard", (repo: TestRepo) => [repo.git("reset", "-q", "--hard"), repo.git("clean", "-fdq")]],
  ["stash", (repo: TestRepo) => repo.git("stash", "-q", "-u")],
])("brings back the user's work after the agent's git %s", async (_name, discard) => {
  const { repo, agent } = start();
  repo.write({ "a.txt": "staged\n" }).git("add", "a.txt");
  repo.write({ "b.txt": "edited\n", "new.txt": "untracked\n" });
  const before = stateOf(repo);
  await takeBack(repo, await agent.turn("Clean up", () => discard(repo)));
  expect(stateOf(repo)).toEqual(before);
});

test.each([
  ["--ff-only --autostash", false],
  ["--rebase", true],
  ["--no-rebase --no-edit", true],
])("never reverses what git pull %s brought, even in the same file", async (options, commits) => {
  const theirs = { "a.txt": lines(9, { 9: "theirs" }), "theirs.txt": "theirs\n" };
  const { repo, agent } = withTeammate(theirs);
  const id = await agent.turn("Pull and fix", () => {
    repo.write({ "a.txt": lines(9, { 1: "agent" }) });
    if (commits) repo.commit("by the agent");
    repo.git("pull", "-q", ...options.split(" "));
  });
  expect(await summaryOf(repo)).toEqual(["Pull and fix: a.txt"]);
  expect((await takeBack(repo, id)).remarks.join()).toMatch(/It pulled/);
  expect(filesOf(repo)).toEqual({ ...theirs, "b.txt": lines(9) });
});

test("leaves alone what an unfinished merge brought in, even when the file is named", async () => {
  const { repo, agent } = withTeammate({ "theirs.txt": "theirs\n" });
  const id = await agent.turn("Merge", () => repo.git("pull", "-q", "--no-rebase", "--no-ff", "--no-commit"));
  await expect(takeBack(repo, id)).rejects.toThrow("A merge is in progress");
  repo.commit("merged");
  expect((await takeBack(repo, id, { paths: ["theirs.txt"] })).skipped).toEqual([
    { path: "theirs.txt", sharedWith: "commits" },
  ]);
  expect(repo.exists("theirs.txt")).toBe(true);
});

test("never reverses a pull that one turn left in conflict and the next concluded", async () => {
  const { repo, agent } = withTeammate({ "a.txt": lines(9, { 1: "theirs" }) });
  repo.commit("mine", { "a.txt": lines(9, { 1: "mine" }) });
  const id = await agent.turn("Pull", () => expect(() => repo.git("pull", "-q", "--no-rebase")).toThrow());
  await agent.turn("Resolve", () => repo.commit("merged", { "a.txt": lines(9, { 1: "mine and theirs" }) }));
  expect(await takeBack(repo, id, { onward: true })).toMatchObject({ steps: [], skipped: [{ path: "a.txt" }] });
});

test("a switch of branch is said and not reversed, and a plan on another branch names the turn's", async () => {
  const { repo, agent } = start();
  repo.git("switch", "-qc", "side");
  repo.commit("theirs", { "b.txt": "side\n" });
  repo.git("switch", "-q", "main");
  const id = await agent.turn("Switch", () => repo.write({ "a.txt": "1\n" }).git("switch", "-q", "side"));
  expect((await turnsOf(repo)).map(marksOf)).toEqual([["switched branch"]]);
  repo.git("switch", "-qc", "third");
  expect((await takeBack(repo, id)).remarks[0]).toBe("It was made on the branch side.");
  expect(filesOf(repo)).toEqual({ "a.txt": lines(9), "b.txt": "side\n" });
});

test("follows a file that a later turn or a commit renamed", async () => {
  const { repo, agent } = start();
  const id = await agent.turn("Edit", { "a.txt": lines(9, { 1: "a" }), "b.txt": lines(9, { 9: "b" }) });
  await agent.turn("Move", { "a.txt": null, "moved.txt": lines(9, { 1: "a" }) });
  await takeBack(repo, id, { paths: ["a.txt"] });
  expect(repo.read("moved.txt")).toBe(lines(9));
  repo.write({ "moved.txt": null, "a.txt": lines(9) }).git("mv", "b.txt", "renamed.txt");
  repo.commit("rename");
  await takeBack(repo, id, { paths: ["b.txt"] });
  expect(filesOf(repo)).toEqual({ "a.txt": lines(9), "renamed.txt": lines(9) });
});

test("keeps the line ends that git converts, and the bytes of a binary file", async () => {
  const picture = Buffer.from([0, 1, 2, 255]);
  const { repo, agent } = start({ ".gitattributes": "*.bat text eol=crlf\n", "x.bat": lines(9, {}, "\r\n"), picture });
  const id = await agent.turn("Edit", { "x.bat": lines(9, { 1: "agent" }, "\r\n"), picture: Buffer.from([0, 9]) });
  repo.write({ "x.bat": lines(9, { 1: "agent", 9: "mine" }, "\r\n") });
  await takeBack(repo, id);
  expect(filesOf(repo)).toMatchObject({
    "x.bat": lines(9, { 9: "mine" }, "\r\n"),
    picture: picture.toString("latin1"),
  });
});

test("never deletes a file that was there all along, and that the turn stopped ignoring", async () => {
  const { repo, agent } = start({ ".gitignore": "local.txt\n" });
  repo.write({ "local.txt": "mine\n" });
  await takeBack(repo, await agent.turn("Unignore", { ".gitignore": "" }));
  expect([repo.read(".gitignore"), repo.read("local.txt")]).toEqual(["local.txt\n", "mine\n"]);
});

test("an interrupted turn can be taken back at once, and the next turn does not hold the reversal", async () => {
  const { repo, agent } = start();
  await agent.prompt("Interrupted");
  agent.edit({ "a.txt": "half\n" });
  await takeBack(repo, (await turnsOf(repo))[0].id);
  expect(repo.read("a.txt")).toBe(lines(9));
  expect(await agent.news()).toContain("a.txt");
  await agent.turn("Next", { "b.txt": "next\n" });
  expect(await summaryOf(repo)).toEqual(["Next: b.txt"]);
});

test("each session that was there is told once of a take-back, and once of its undo", async () => {
  const { repo, agent } = start();
  const id = await agent.turn("Add a cache", { "a.txt": "1\n" });
  expect(await agent.news()).toBeNull();
  await takeBack(repo, id);
  const newcomer = new Session(repo, "s2");
  await newcomer.turn("Hello", {});
  expect(await newcomer.news()).toBeNull();
  expect(await agent.news()).toMatch(/a\.txt were taken back.*"Add a cache"/);
  expect(await agent.news()).toBeNull();
  await undo(repo);
  expect(await agent.news()).toMatch(/was undone, so those changes are in a\.txt again/);
});
