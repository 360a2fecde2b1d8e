import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

test("forks are listed with their checks, compared, adopted, discarded and brought back", () => {
  const repo = TestRepo.create({ a: "0\n" });
  const run = (...args: string[]) => checkpoint(repo.root, args);
  run("save", "Work", "--run", "git grep -q best");
  const into = ["--into", temporaryFolder()];
  const [best, other] = run("fork", "--count", "2", ...into, "--json").json.forks.map(({ path }) => new TestRepo(path));
  best.write({ a: "best\n", b: "1\n" });
  other.write({ a: "other\n" });
  for (const { root } of [best, other]) checkpoint(root, ["verify", "--yes"]);
  expect(run("fork", "--list").stdout).toMatch(
    /fork-1 {2}2 files \+2 -1\n.*best: passed[\s\S]*fork-2 {2}1 file \+1 -1\n.*best: failed/,
  );
  expect(run("diff", "work-fork-1").stdout).toContain("-0\n+best\n");
  expect(run("diff", "work-fork-1", "work-fork-2", "--", "a").stdout).toMatch(/-best\n\+other\n$/);
  expect(run("adopt", "work-fork-1", "--yes", "--json").json).toMatchObject({ overwritten: ["a"], created: ["b"] });
  expect(repo.read("a")).toBe("best\n");
  expect(run("unfork", "work-fork-2", "--discard", "--yes").stdout).toContain("checkpoint recover");
  expect(run("recover", "discarded-work-fork-2").status).toBe(0);
  expect(new TestRepo(run("fork", "discarded-work-fork-2", ...into).stdout.trim()).read("a")).toBe("other\n");
});
