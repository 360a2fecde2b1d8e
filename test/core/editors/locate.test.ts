import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { planReopening, planResume } from "../../../src/core/actions/resume/plan";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { NO_EDITORS, tabsOf } from "../../../src/core/editors/grid";
import { landmarkAt, splitLines } from "../../../src/core/editors/landmarks";
import { locateFiles } from "../../../src/core/freshness/places/locate";
import { findBranch, switchBranch } from "../../../src/core/git/branches";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { selectCheckpoint } from "../../../src/core/select/select";
import { TestRepo } from "../../support/repo";

const code = (name: string, length = 20) =>
  Array.from({ length }, (_, index) => `const ${name}${index} = compute(${index});\n`).join("");

async function latest(repo: TestRepo, onGitRun?) {
  const project = await openProject(repo.root, { onGitRun });
  return [project, (await selectCheckpoint(project, { purpose: "read" })).checkpoint] as const;
}

/** Where a background tab of old.ts is after `change`. */
async function follow(change: (repo: TestRepo) => unknown, isTracked = true) {
  const repo = TestRepo.create({ "other.ts": code("other"), ...(isTracked && { "old.ts": code("old") }) });
  const base = repo.write({ "old.ts": code("old") }).head();
  change(repo);
  const tabs = [{ path: "old.ts", landmark: landmarkAt(splitLines(code("old")), 9) }];
  const index = repo.read(".git/index");
  const plan = await planReopening(
    await openProject(repo.root),
    { ...NO_EDITORS, groups: [{ tabs, activeTab: 0 }] },
    base,
  );
  expect(repo.read(".git/index")).toBe(index);
  return tabsOf(plan.editors)[0]?.path ?? `missing ${plan.missing}`;
}

const moveTo = (path: string, text = code("old")) => ({ "old.ts": null, [path]: text });

test.each([
  ["a committed rename", (repo) => repo.commit("move", moveTo("lib/new.ts")), "lib/new.ts"],
  ["a staged rename", (repo) => repo.git("mv", "old.ts", "new.ts"), "new.ts"],
  [
    "a rename that git has not been told of",
    (repo) => repo.write(moveTo("new.ts", `// top\n${code("old")}`)),
    "new.ts",
  ],
  [
    "a rename that tripled the file",
    (repo) => repo.commit("move", moveTo("new.ts", code("a", 60) + code("old"))),
    "new.ts",
  ],
  ["an odd name", (repo) => repo.commit("move", moveTo("-A 文書 [1].ts")), "-A 文書 [1].ts"],
  [
    "two renames around a rewrite",
    (repo) => {
      repo.commit("move", moveTo("between.ts"));
      repo.commit("rewrite", { "between.ts": code("rewritten") });
      repo.git("mv", "between.ts", "last.ts");
    },
    "last.ts",
  ],
  [
    "a commit's rename, then one on disk",
    (repo) => {
      repo.commit("move", moveTo("between.ts"));
      renameSync(repo.path("between.ts"), repo.path("last.ts"));
    },
    "last.ts",
  ],
  [
    "a deletion beside an unrelated new file",
    (repo) => repo.commit("swap", moveTo("new.ts", code("x"))),
    "missing old.ts",
  ],
  ["a file that became a folder", (repo) => repo.write(moveTo("old.ts/index.ts")), "old.ts/index.ts"],
])("a tab follows %s", async (_, change, expected) => {
  expect(await follow(change)).toBe(expected);
});

test("a file that git never had is found by its landmark", async () => {
  expect(await follow((repo) => repo.write(moveTo("new.ts", code("a") + code("old"))), false)).toBe("new.ts");
  expect(await follow((repo) => repo.write(moveTo("new.ts", code("a"))), false)).toBe("missing old.ts");
});

test("another tool's lines are followed from the text of its commit", async () => {
  const repo = TestRepo.create({ "a.ts": code("a"), "b.ts": code("b"), "c.ts": code("c") });
  repo.write({ "HANDOFF.md": `# Work\nCommit: ${repo.head()}\n\n## Files\n- a.ts:5\n- b.ts:7\n- c.ts:9\n` });
  repo.commit("change", { "a.ts": null, "lib/a.ts": code("top", 3) + code("a"), "c.ts": null });
  expect(await locateFiles(...(await latest(repo)))).toEqual([
    { path: "a.ts", line: 5, now: { path: "lib/a.ts", line: 8 } },
    { path: "b.ts", line: 7, now: { path: "b.ts", line: 7 } },
    { path: "c.ts", line: 9, now: null },
  ]);
});

test("a line in uncommitted work is followed from that work, not from the commit", async () => {
  const repo = TestRepo.create({ "a.ts": code("a") }).write({ "a.ts": code("draft", 4) + code("a") });
  await saveCheckpoint(await openProject(repo.root), { files: [{ path: "a.ts", line: 6 }] });
  repo.write({ "a.ts": code("later", 2) + code("draft", 4) + code("a") });
  expect((await locateFiles(...(await latest(repo))))[0].now).toEqual({ path: "a.ts", line: 8 });
});

test("nothing is started for files that are as saved, and one that was saved as deleted is not missing", async () => {
  const repo = TestRepo.create({ "a.ts": code("a"), "b.ts": code("b") }).write({ "b.ts": null });
  await saveCheckpoint(await openProject(repo.root), { files: [{ path: "a.ts", line: 6 }] });
  const runs: unknown[] = [];
  const found = await latest(repo, (run) => runs.push(run));
  runs.length = 0;
  const plan = await planResume(...found);
  expect([tabsOf(plan.editors).map(({ path }) => path), plan.missing, runs]).toEqual([["a.ts"], [], []]);
});

test("of many named files only so many open, and the next step's is in front", async () => {
  const files = Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`src/f${index + 10}.ts`, "1"]));
  const repo = TestRepo.create({ "README.md": "" }).write(files);
  await saveCheckpoint(await openProject(repo.root), { words: { next: ["Finish f53.ts."] } });
  const { editors, omitted, replacesTabs } = await planResume(...(await latest(repo)));
  const [{ tabs, activeTab }] = editors.groups;
  expect([tabs.length, omitted, tabs[activeTab].path, replacesTabs]).toEqual([30, 15, "src/f53.ts", false]);
});

test("only the exact name of a local branch is a branch", async () => {
  const folder = TestRepo.create({ a: "1" });
  folder.git("branch", "topic/one");
  folder.git("update-ref", "refs/heads/--detach", "HEAD");
  const linked = folder.addWorktree("side");
  const repo = requireRepository(await openProject(folder.root));
  for (const name of [
    "--detach",
    "-",
    "@{-1}",
    "HEAD",
    "topic",
    "topic/*",
    "main~0",
    folder.head(),
    "topic/one\nmain",
  ]) {
    expect(await findBranch(repo, name), name).toBeNull();
  }
  expect(await findBranch(repo, "topic/one")).toEqual({ branch: "topic/one", worktree: null });
  expect(await findBranch(repo, "side")).toEqual({ branch: "side", worktree: linked.root });
});

test("a switch takes edits along, and overwrites neither an edit nor an ignored file", async () => {
  const folder = TestRepo.create({ a: "1", b: "1" });
  folder.git("switch", "-qc", "topic");
  folder.commit("topic", { a: "2", local: "theirs" });
  folder.git("switch", "-q", "main");
  const repo = requireRepository(await openProject(folder.root));
  const topic = { branch: "topic", worktree: null };

  folder.write({ a: "edited" });
  await expect(switchBranch(repo, topic)).rejects.toMatchObject({ code: "switch-blocked" });
  folder.write({ a: "1", b: "edited", ".git/info/exclude": "local", local: "mine" });
  await expect(switchBranch(repo, topic)).rejects.toMatchObject({ code: "switch-blocked" });
  expect([folder.read("local"), folder.git("branch", "--show-current")]).toEqual(["mine", "main"]);
  folder.write({ local: null });
  await switchBranch(repo, topic);
  expect([folder.read("b"), folder.git("branch", "--show-current")]).toEqual(["edited", "topic"]);
});
