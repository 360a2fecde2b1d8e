import { expect, test } from "vitest";
import { keepWork } from "../../../src/core/actions/hooks/keep";
import { readStatus } from "../../../src/core/git/status";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";
import { Session } from "./support";

test("a turn's end asks git once for the status, once for the index and once for what is in progress", async () => {
  const repo = TestRepo.create({ "a.txt": "a\n" });
  const agent = new Session(repo);
  await agent.prompt("One");
  repo.write({ "a.txt": "1\n", "new.txt": "new\n" });
  const runs: string[] = [];
  const project = await openProject(repo.root, { onGitRun: ({ args }) => runs.push(args.join(" ")) });
  const status = readStatus(requireRepository(project));
  expect(await keepWork(project, agent.event("Stop"), status, new AbortController().signal)).toBeNull();
  const asked = runs.flatMap((run) => /status --\w+|ls-files/.exec(run) ?? []);
  expect(asked.sort()).toEqual(["ls-files", "status --long", "status --porcelain"]);
});
