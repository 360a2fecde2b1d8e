import { expect, test } from "vitest";
import { MINUTE } from "../../../src/core/base/text/time";
import { readStatus } from "../../../src/core/git/status";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { describeWhoseWork, whoseWork } from "../../../src/core/turns/whose";
import { TestRepo } from "../../support/repo";
import { lines } from "../snapshots/support";
import { Session, takeBack } from "./support";

async function whose(repo: TestRepo, session: string | null = "s1") {
  const project = await openProject(repo.root);
  return whoseWork(project, await readStatus(requireRepository(project)), session);
}

test("says which uncommitted files came from this session, another one and the user", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n" });
  repo.write({ "mine.txt": "mine\n" });
  expect(await whose(repo)).toBeNull();
  const agent = new Session(repo);
  agent.now = () => new Date(Date.now() - 25 * MINUTE);
  await agent.turn("One", { "a.txt": "1\n" });
  await new Session(repo, "s2").turn("Two", { "b.txt": "2\n" });
  expect(describeWhoseWork(await whose(repo), new Date())).toBe(
    "Uncommitted: a.txt from this session; b.txt from another session (claude-code); mine.txt from the user. " +
      "This session has run for 25 minutes.",
  );
  expect(await whose(repo, null)).toMatchObject({ thisSession: [], otherSessions: ["a.txt", "b.txt"] });
});

test("a file that both changed is listed for both, until the turn is taken back or committed", async () => {
  const repo = TestRepo.create({ "a.txt": lines(9), "b.txt": lines(9) });
  const agent = new Session(repo);
  await agent.turn("Committed later", { "b.txt": lines(9, { 1: "agent" }) });
  repo.commit("the agent's work");
  const id = await agent.turn("One", { "a.txt": lines(9, { 1: "agent" }) });
  repo.write({ "a.txt": lines(9, { 1: "agent", 9: "mine" }), "b.txt": "mine\n" });
  expect(await whose(repo)).toMatchObject({ thisSession: ["a.txt"], user: ["a.txt", "b.txt"] });
  await takeBack(repo, id);
  expect(await whose(repo)).toMatchObject({ thisSession: [], user: ["a.txt", "b.txt"] });
});

test("a turn that is still running counts, for a checkpoint that the agent saves in it", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n" });
  repo.write({ "mine.txt": "mine\n" });
  await new Session(repo).prompt("Work");
  repo.write({ "a.txt": "1\n", "new.txt": "new\n" });
  expect(await whose(repo)).toMatchObject({ thisSession: ["a.txt", "new.txt"], user: ["mine.txt"] });
});

test("a take-back of an earlier turn is no edit of the user's", async () => {
  const repo = TestRepo.create({ "a.txt": lines(9) });
  const agent = new Session(repo);
  const id = await agent.turn("One", { "a.txt": lines(9, { 1: "one" }) });
  await agent.turn("Two", { "a.txt": lines(9, { 1: "one", 5: "two" }) });
  await takeBack(repo, id);
  expect(await whose(repo)).toMatchObject({ thisSession: ["a.txt"], user: [] });
});

test("of two turns side by side, only a tool that named the file meanwhile decides whose it is", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n", "b.txt": "b\n" });
  const [one, two] = [new Session(repo), new Session(repo, "s2")];
  await one.turn("Long ago", () => one.edit({ "a.txt": "named\n" }));
  repo.commit("that work");
  await one.prompt("One");
  await two.prompt("Two");
  repo.write({ "a.txt": "by a shell command\n" });
  two.edit({ "b.txt": "named\n" });
  await one.stop();
  await two.stop();
  expect(await whose(repo)).toMatchObject({ thisSession: ["a.txt"], otherSessions: ["a.txt", "b.txt"], user: [] });
});
