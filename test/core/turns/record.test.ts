import { chmodSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { marksOf, remarksOn } from "../../../src/core/actions/turns";
import { endTurn } from "../../../src/core/actions/turns/record";
import { DAY } from "../../../src/core/base/text/time";
import { readStatus } from "../../../src/core/git/status";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { expireTurns } from "../../../src/core/turns/expire";
import { MOST_TURNS, unusedTurnId } from "../../../src/core/turns/records";
import { TestRepo } from "../../support/repo";
import { allObjects, expectSound, refsOf, SETTINGS, stateOf } from "../snapshots/support";
import { Session, saveInEditor, summaryOf, takeBack, turnsOf } from "./support";

function start(files = {}) {
  const repo = TestRepo.create({ "a.txt": "a\n", "b.txt": "b\n", ...files });
  return { repo, agent: new Session(repo) };
}

const ENDED = ".git/checkpoints/turns/ended";

/** The text of every file that turns keep in the git folder. */
function storedText(repo: TestRepo) {
  return readdirSync(repo.path(".git/checkpoints/turns"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => repo.read(join(entry.parentPath, entry.name).slice(repo.root.length)))
    .join("");
}

test("a turn is the difference however it was made, and holds none of the user's earlier work", async () => {
  const { repo, agent } = start({ "run.sh": "true\n", "old.txt": "old\n" });
  repo.write({ "mine.txt": "mine\n", "b.txt": "my b\n" });
  await agent.prompt("Do it all\nand more");
  repo.commit("by the agent", { "a.txt": "committed\n" });
  repo.write({ "old.txt": null, "src/new.txt": "new\n" });
  chmodSync(repo.path("run.sh"), 0o755);
  symlinkSync("a.txt", repo.path("link"));
  const before = stateOf(repo);
  await agent.stop();
  expect(await summaryOf(repo)).toEqual(["Do it all: a.txt, link, old.txt, run.sh, src/new.txt"]);
  expect((await turnsOf(repo))[0]).toMatchObject({ agent: "claude-code", session: "s1", isEndReported: true });
  expect(stateOf(repo)).toEqual(before);
  expect(repo.exists(".agents")).toBe(false);
  expectSound(repo);
});

test("a turn that changes nothing, or only commits what was there, is not kept", async () => {
  const { repo, agent } = start();
  repo.write({ "a.txt": "mine\n" });
  await agent.turn("What does this do?", {});
  await agent.turn("Commit it", () => repo.commit("mine"));
  expect(await turnsOf(repo)).toEqual([]);
});

test("works before the first commit, and in a linked worktree apart from the main one", async () => {
  const empty = TestRepo.create();
  await takeBack(empty, await new Session(empty).turn("Begin", () => empty.commit("first", { "a.txt": "a\n" })));
  expect(empty.exists("a.txt")).toBe(false);

  const { repo } = start();
  const linked = repo.addWorktree("side");
  const agent = new Session(linked);
  await agent.turn("Aside", () => agent.edit({ "a.txt": "side\n" }));
  expect([await summaryOf(repo), await summaryOf(linked)]).toEqual([[], ["Aside: a.txt"]]);
  repo.git("worktree", "remove", "--force", linked.root);
  await expireTurns(requireRepository(await openProject(repo.root)), Date.now());
  expect(refsOf(repo)).toEqual([]);
});

test("a credential in a prompt is stored nowhere, and a setting keeps the whole text out", async () => {
  const { repo, agent } = start();
  const token = ["ghp", "Zq81LmNx47TbWc02KdRs95YhUe36GvPa1Jfo"].join("_");
  await agent.turn(`<ide_opened_file>a.txt</ide_opened_file>\n  Use ${token} to push`, { "a.txt": "1\n" });
  expect((await turnsOf(repo))[0].prompt).toMatch(/^Use .* to push$/);
  repo.write({ [SETTINGS]: '{ "turnPrompts": false }' });
  await agent.turn("Private words", { "a.txt": "2\n" });
  expect((await turnsOf(repo)).map(({ prompt }) => prompt)).toEqual([null, null]);
  expect(storedText(repo) + allObjects(repo)).not.toMatch(new RegExp(`${token}|Private words`));
});

test("a secret-like file is named, and never stored", async () => {
  const { repo, agent } = start();
  await agent.turn("Configure", { ".env": "MARKER=1\n", "a.txt": "1\n" });
  const [turn] = await turnsOf(repo);
  expect(turn.files.map(({ path }) => path)).toEqual(["a.txt"]);
  expect(remarksOn((await openProject(repo.root)).settings, turn).join()).toMatch(/not stored.*\.env/);
  expect(allObjects(repo)).not.toContain("MARKER");
});

test("a turn with no end lasts to the next prompt, and says that it may hold the user's edits", async () => {
  const { repo, agent } = start();
  await agent.prompt("Interrupted");
  agent.edit({ "a.txt": "half\n" });
  expect((await turnsOf(repo)).map(marksOf)).toEqual([["running"]]);
  await agent.turn("Next", { "b.txt": "next\n" });
  expect(await summaryOf(repo)).toEqual(["Next: b.txt", "Interrupted: a.txt"]);
  expect((await turnsOf(repo)).map(marksOf)).toEqual([[], ["may hold your edits too"]]);
});

test("a prompt typed during a turn, and a subagent's work, belong to that turn", async () => {
  const { repo, agent } = start();
  await agent.prompt("First", { prompt_id: "p1" });
  repo.write({ "a.txt": "1\n" });
  await agent.prompt("And also", { prompt_id: "p1" });
  await agent.prompt("Subtask", { prompt_id: "p2", agent_id: "sub" });
  repo.write({ "b.txt": "2\n" });
  await agent.send("Stop", { agent_id: "sub" });
  repo.write({ "c.txt": "3\n" });
  await agent.stop();
  expect(await summaryOf(repo)).toEqual(["First: a.txt, b.txt, c.txt"]);
});

test("a second end records the user's edits as no turn, unless the agent was sent back to work", async () => {
  const { repo, agent } = start();
  await agent.send("SessionStart");
  await agent.turn("First", { "a.txt": "1\n" });
  repo.write({ "b.txt": "later\n" });
  await agent.stop();
  await agent.send("SessionEnd");
  expect(await summaryOf(repo)).toEqual(["First: a.txt"]);
  const project = await openProject(repo.root);
  const stopped = { agent: "claude-code", session: "s1", isEndReported: true, isContinued: true };
  await endTurn(project, stopped, await readStatus(requireRepository(project)));
  expect(await summaryOf(repo)).toEqual(["First: b.txt", "First: a.txt"]);
});

test("hooks that report no prompt still give back what the first turn overwrote", async () => {
  const { repo, agent } = start();
  repo.write({ "a.txt": "my morning\n" });
  await agent.send("SessionStart");
  repo.write({ "a.txt": "the agent's\n" });
  await agent.stop();
  const [turn] = await turnsOf(repo);
  expect(marksOf(turn)).toEqual(["may hold your edits too"]);
  await takeBack(repo, turn.id);
  expect(repo.read("a.txt")).toBe("my morning\n");
});

test("marks what the user saved or moved during a turn", async () => {
  const { repo, agent } = start({ "docs/c.txt": "c\n" });
  saveInEditor(repo, { "a.txt": "before the turn\n" });
  await agent.turn("Work", () => {
    agent.edit({ "a.txt": "1\n" });
    saveInEditor(repo, { "b.txt": "mine\n", docs: null });
  });
  expect(await summaryOf(repo)).toEqual(["Work: a.txt, b.txt (user), docs/c.txt (user)"]);
});

test("of two sessions at once, each keeps the files that its tools named", async () => {
  const { repo, agent } = start();
  const other = new Session(repo, "s2");
  await agent.prompt("One");
  await other.prompt("Two");
  agent.edit({ "a.txt": "1\n", "both.txt": "1\n" });
  other.edit({ "b.txt": "2\n", "both.txt": "2\n" });
  repo.write({ "shell.txt": "whose?\n" });
  await agent.stop();
  await other.stop();
  expect(await summaryOf(repo)).toEqual([
    "Two: a.txt (session), b.txt, both.txt (session), shell.txt (session)",
    "One: a.txt, b.txt (session), both.txt (session), shell.txt (session)",
  ]);
  await agent.turn("Alone", { "shell.txt": "mine\n" });
  expect((await summaryOf(repo))[0]).toBe("Alone: shell.txt");
});

test("both ends of a turn outlive git's garbage collection", async () => {
  const { repo, agent } = start();
  repo.write({ "a.txt": "only on disk\n" });
  const id = await agent.turn("Overwrite", () => repo.write({ "a.txt": "gone\n" }).git("gc", "-q", "--prune=now"));
  repo.git("gc", "-q", "--prune=now");
  await takeBack(repo, id);
  expect(repo.read("a.txt")).toBe("only on disk\n");
});

test("turns go after 14 days, and their content with them", async () => {
  const { repo, agent } = start();
  for (const [prompt, days] of [
    ["Old", 14.1],
    ["Kept", 13.9],
  ] as const) {
    agent.now = () => new Date(Date.now() - days * DAY);
    await agent.turn(prompt, { [`${prompt}.txt`]: `${prompt} text\n` });
    repo.write({ [`${prompt}.txt`]: null });
  }
  expect(await summaryOf(repo)).toEqual(["Kept: Kept.txt"]);
  await expireTurns(requireRepository(await openProject(repo.root)), Date.now());
  repo.git("gc", "-q", "--prune=now");
  expect(allObjects(repo).match(/\w+ text/g)).toEqual(["Kept text"]);
});

test("the oldest turn makes room for the 501st, and a damaged record hides no other", async () => {
  const { repo, agent } = start();
  await agent.turn("First", { "a.txt": "1\n" });
  const first = JSON.parse(repo.read(`${ENDED}/${readdirSync(repo.path(ENDED))[0]}`));
  for (let index = 1; index < MOST_TURNS; index++) {
    const [id, endedAt] = [`t${index.toString(16).padStart(6, "0")}`, first.endedAt - index];
    repo.write({ [`${ENDED}/${endedAt}-${id}.json`]: JSON.stringify({ ...first, id, prompt: id, endedAt }) });
  }
  await agent.turn("Last", { "a.txt": "2\n" });
  const prompts = (await turnsOf(repo)).map(({ prompt }) => prompt);
  expect([prompts.length, prompts[0], prompts.at(-1)]).toEqual([MOST_TURNS, "Last", "t0001f2"]);
  const [one, two, ...rest] = readdirSync(repo.path(ENDED)).map((name) => `${ENDED}/${name}`);
  expect(rest).toHaveLength(MOST_TURNS - 2);
  writeFileSync(repo.path(one), "{");
  repo.write({ [two]: repo.read(two).replace('"a.txt"', '"../outside"') });
  expect(await turnsOf(repo)).toHaveLength(MOST_TURNS - 2);
});

test("listing a running turn writes nothing", async () => {
  const { repo, agent } = start();
  await agent.prompt("Work");
  repo.write({ "a.txt": "not stored yet\n" });
  expect(await summaryOf(repo)).toEqual(["Work: a.txt"]);
  expect(allObjects(repo)).not.toContain("not stored yet");
});

test("an id that is in use is not drawn again", () => {
  const taken = new Set<string>();
  // Drawn blindly, about 27 of these would repeat.
  for (let drawn = 0; drawn < 30_000; drawn++) taken.add(unusedTurnId(taken));
  expect(taken.size).toBe(30_000);
});

test("without prompts, a start that git has pruned costs one turn and not the later ones", async () => {
  const { repo, agent } = start();
  repo.write({ "a.txt": "mine\n" });
  await agent.send("SessionStart", { source: "startup" });
  repo.git("gc", "-q", "--prune=now");
  repo.write({ "a.txt": "one\n" });
  await expect(agent.stop()).rejects.toThrow();
  repo.write({ "b.txt": "two\n" });
  await agent.stop();
  expect(await summaryOf(repo)).toEqual(["null: b.txt"]);
});
