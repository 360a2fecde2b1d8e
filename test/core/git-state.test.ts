import { expect, test } from "vitest";
import { headStamp, listBranchMoves, listHeadMoves, readCurrentBranch } from "../../src/core/git/head";
import { readOperation } from "../../src/core/git/operation";
import { followBranchRenames } from "../../src/core/git/reflog";
import { openRepository } from "../../src/core/git/repository";
import { TestRepo } from "../support/repo";

/** On main, with a branch `side` whose first commit conflicts with it. */
function diverged() {
  const repo = TestRepo.create({ a: "start\n" });
  repo.git("switch", "-qc", "side");
  repo.commit("side", { a: "side\n" });
  repo.commit("more", { b: "more\n" });
  repo.git("switch", "-q", "main");
  repo.commit("one", { a: "one\n" });
  repo.commit("two", { a: "two\n" });
  return repo;
}

function stopped(repo: TestRepo, ...args: string[]) {
  expect(() => repo.git(...args)).toThrow();
}

test.each<[string | null, string, (repo: TestRepo) => unknown]>([
  [null, "a branch named like git's marker", (repo) => repo.git("branch", "CHERRY_PICK_HEAD")],
  [null, "a branch with no commit", (repo) => repo.git("switch", "-q", "--orphan", "empty")],
  ["merge", "a conflict", (repo) => stopped(repo, "merge", "side")],
  ["merge", "no conflict", (repo) => repo.git("merge", "--no-commit", "-X", "ours", "side")],
  ["rebase", "a conflict", (repo) => stopped(repo, "rebase", "side")],
  ["rebase", "the apply backend", (repo) => stopped(repo, "rebase", "--apply", "side")],
  ["rebase", "a failed command", (repo) => stopped(repo, "rebase", "--exec", "false", "HEAD~")],
  ["cherry-pick", "a conflict", (repo) => stopped(repo, "cherry-pick", "side~")],
  [
    "cherry-pick",
    "more commits to come",
    (repo) => {
      stopped(repo, "cherry-pick", "side~", "side");
      repo.commit("resolved", { a: "both\n" });
    },
  ],
  ["revert", "a conflict", (repo) => stopped(repo, "revert", "HEAD~")],
  ["am", "a patch that fails", (repo) => stopped(repo, "am", repo.git("format-patch", "-1", "side~"))],
  ["bisect", "a range", (repo) => repo.git("bisect", "start", "HEAD", "HEAD~2")],
])("the operation is %s with %s, whatever the user's settings", async (operation, _, begin) => {
  const repo = diverged();
  const settings = { "color.ui": "always", "status.short": "true", "status.displayCommentPrefix": "true" };
  for (const [name, value] of Object.entries(settings)) repo.git("config", name, value);
  const other = repo.addWorktree("other");
  begin(repo);
  expect(await readOperation(await openRepository(repo.root))).toBe(operation);
  expect(await readOperation(await openRepository(other.root))).toBeNull();
});

test("HEAD's branch and moves are known from before the first commit", async () => {
  const folder = TestRepo.create();
  const repo = await openRepository(folder.root);
  expect([await listHeadMoves(repo), await readCurrentBranch(repo)]).toEqual([[], "main"]);
  const first = folder.commit("first");
  const stamp = headStamp(repo);
  const second = folder.commit("second", {}, "2030-01-01T00:00:00Z");
  expect(headStamp(repo)).not.toBe(stamp);
  expect(await listHeadMoves(repo)).toMatchObject([
    { from: first, to: second, action: "commit: second", at: Date.UTC(2030, 0) },
    { from: "0".repeat(40), to: first },
  ]);
  folder.git("switch", "-q", "--detach");
  expect(await readCurrentBranch(repo)).toBeNull();
});

test("a branch's moves and renames are known, also after the last question", async () => {
  const folder = diverged();
  const repo = await openRepository(folder.root);
  expect((await listBranchMoves(repo, "side")).map(({ action }) => action).slice(0, 2)).toEqual([
    "commit: more",
    "commit: side",
  ]);
  expect(await listBranchMoves(repo, "gone")).toEqual([]);
  expect(followBranchRenames(repo)("side", 0)).toBe("side");
  folder.git("branch", "-m", "side", "aside");
  folder.git("branch", "-m", "main", "trunk");
  expect(["side", "main"].map((name) => followBranchRenames(repo)(name, 0))).toEqual(["aside", "trunk"]);
});

test("repositories have the ref format that this run asked for", async () => {
  const folder = TestRepo.create();
  const expected = process.env.CHECKPOINT_REF_FORMAT ?? (folder.exists(".git/reftable") ? "reftable" : "files");
  expect((await openRepository(folder.root)).refFormat).toBe(expected);
});
