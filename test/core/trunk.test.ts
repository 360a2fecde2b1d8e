import { expect, test } from "vitest";
import { findBranchFates } from "../../src/core/freshness/branches";
import { readStatus } from "../../src/core/git/status";
import { openProject } from "../../src/core/project/project";
import { TestRepo } from "../support/repo";
import { save } from "./snapshots/support";

test("the trunk is the branch that the remote's HEAD names, however git stores refs", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.git("branch", "-m", "stable");
  repo.git("update-ref", "refs/remotes/origin/stable", "HEAD");
  repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable");
  repo.git("switch", "-qc", "topic");
  repo.commit("work", { a: "2" });
  const checkpoint = await save(repo);
  repo.git("switch", "-q", "stable");
  repo.git("merge", "-q", "topic");
  const opened = (await openProject(repo.root)).repo;
  const fateOf = await findBranchFates(opened, await readStatus(opened), [checkpoint]);
  expect(fateOf(checkpoint).landedIn).toBe("stable");
});
