import { expect, test } from "vitest";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";
import { filesOf, lines, pause, restore, SETTINGS, stateOf, undo, withUnsaved } from "./support";

async function pausedFlags(repo: TestRepo) {
  return listCheckpoints(await openProject(repo.root)).map(({ paused }) => paused);
}

test("clears exactly what the snapshot holds, even with snapshots turned off", async () => {
  const committed = {
    a: "0",
    b: "0",
    ".gitignore": "build/\n",
    [SETTINGS]: '{ "snapshots": false, "maxFileMegabytes": 0.001 }',
  };
  const staying = { ".env": "hush", "build/out": "x", large: "x".repeat(2000), "HANDOFF.md": "# Next\n" };
  const repo = TestRepo.create(committed).write({ a: "1", b: null, "new/file": "1", ...staying });
  repo.git("add", "a");
  const { checkpoint } = await pause(repo);
  expect([filesOf(repo), repo.exists("new"), repo.git("diff", "--cached")]).toEqual([
    { ...committed, ...staying },
    false,
    "",
  ]);
  expect(checkpoint.paused).toBe(true);
});

test("a file that changes after the save is not cleared", async () => {
  const repo = TestRepo.create({ a: "0", b: "0" }).write({ a: "1", b: "1" });
  const onProgress = (step: string) =>
    step.startsWith("Verifying") && repo.write({ a: "typed since", c: "typed since" });
  const { plan } = await pause(repo, {}, { onProgress });
  expect(filesOf(repo)).toEqual({ a: "typed since", b: "0", c: "typed since" });
  expect(plan.remarks).toEqual(["Left alone as changed after the save: a."]);
});

test("the work comes back beside later commits and edits, and the pause ends", async () => {
  const repo = TestRepo.create({ a: lines(9), b: "0" }).write({ a: lines(9, { 1: "paused" }), c: "paused" });
  const { checkpoint } = await pause(repo);
  repo.commit("hotfix", { a: lines(9, { 5: "hotfix" }) });
  repo.write({ a: lines(9, { 5: "hotfix", 9: "later" }), b: "later" });
  await restore(repo, checkpoint, "keep-edits", ["c"]);
  expect(await pausedFlags(repo)).toEqual([true]);
  await restore(repo, checkpoint, "keep-edits");
  expect(filesOf(repo)).toEqual({ a: lines(9, { 1: "paused", 5: "hotfix", 9: "later" }), b: "later", c: "paused" });
  expect(await pausedFlags(repo)).toEqual([false]);
});

test("only stored unsaved text may be closed, and undo gives it back with the files", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ a: "1" });
  const before = stateOf(repo);
  const { stored } = await pause(repo, withUnsaved({ path: "a", text: "typed" }, { path: ".env", text: "hush" }));
  expect(stored.map(({ text }) => text)).toEqual(["typed"]);
  expect((await undo(repo)).unsaved.map(({ path }) => path)).toEqual(["a"]);
  expect(stateOf(repo)).toEqual(before);
});

test("the settings stay, so that the paused checkpoint can still be found", async () => {
  const settings = '{ "folder": "notes/checkpoints" }';
  const repo = TestRepo.create({ a: "0" }).write({ a: "1", [SETTINGS]: settings });
  const { plan } = await pause(repo);
  expect([repo.read("a"), repo.read(SETTINGS), await pausedFlags(repo)]).toEqual(["0", settings, [true]]);
  expect(plan.remarks).toEqual([expect.stringContaining(SETTINGS)]);
});

test.each([
  ["new", {}],
  ["edited", { "src/.gitattributes": "*.md text\n" }],
])("clears to HEAD's own line ends when the attributes, %s, go too", async (_, attributes) => {
  const repo = TestRepo.create({ "src/a": lines(2), ...attributes });
  const before = stateOf(repo);
  await pause(repo.write({ "src/.gitattributes": "* text eol=crlf\n", "src/a": lines(3) }));
  expect(stateOf(repo)).toEqual(before);
});

test("the pause does not end while an ignored file stands in the place of paused work", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ out: "paused" });
  const { checkpoint } = await pause(repo);
  repo.write({ ".gitignore": "out\n", out: "built" });
  expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "out", kind: "blocked" }]);
  expect([repo.read("out"), await pausedFlags(repo)]).toEqual(["built", [true]]);
});

test("a filter that is a script of the project still runs while the attributes are edited", async () => {
  const repo = TestRepo.create({ "rot.sh": "tr a-z n-za-m\n", ".gitattributes": "a filter=rot\n" });
  for (const way of ["clean", "smudge"]) repo.git("config", `filter.rot.${way}`, "sh rot.sh");
  repo.commit("filtered", { a: "plain" });
  await pause(repo.write({ ".gitattributes": "a filter=rot\n*.md text\n", a: "edited" }));
  expect(repo.read("a")).toBe("plain");
});
