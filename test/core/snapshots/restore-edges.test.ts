import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import { discardEdits, filesOf, lines, pause, restore, SETTINGS, save, saveWithNotices, stateOf } from "./support";

test("a saved deletion of a file that was renamed since is a conflict", async () => {
  const repo = TestRepo.create({ old: lines(9) });
  const checkpoint = await save(repo.write({ old: null }));
  repo.commit("rename", { new: lines(9) });
  expect((await restore(repo, checkpoint)).conflicts).toEqual([{ path: "new", kind: "changed-since" }]);
  expect(filesOf(repo)).toEqual({ new: lines(9) });
});

test("an exact restore of a renamed file, by its new name, gives the saved file", async () => {
  const repo = TestRepo.create({ old: lines(9) });
  const checkpoint = await save(repo.write({ old: lines(9, { 1: "saved" }) }));
  repo.commit("rename", { old: null, new: lines(9, { 1: "landed" }) });
  await restore(repo, checkpoint, "exact", ["new"]);
  expect(filesOf(repo)).toEqual({ old: lines(9, { 1: "saved" }) });
});

test("an edit that was only staged, and no longer merges, is a conflict", async () => {
  const repo = TestRepo.create({ a: "0\n" });
  repo.write({ a: "staged\n" }).git("add", "a");
  const checkpoint = await save(repo.write({ a: "0\n" }));
  repo.commit("later", { a: "landed\n" });
  expect((await restore(repo, checkpoint)).conflicts).toEqual([{ path: "a", kind: "staged" }]);
});

test("an exact restore is not converted by attributes that were committed since", async () => {
  const repo = TestRepo.create({ a: lines(2) });
  const checkpoint = await save(repo);
  repo.commit("later", { ".gitattributes": "a text eol=crlf\n", a: lines(3, {}, "\r\n") });
  await restore(repo, checkpoint, "exact");
  expect(filesOf(repo)).toEqual({ a: lines(2) });
});

test("the settings are changed only when they are named, and the plan says whose edits it replaces", async () => {
  const repo = TestRepo.create({ a: "0", b: "0" });
  const checkpoint = await save(repo.write({ b: "saved" }));
  discardEdits(repo);
  const { remarks } = await restore(repo.write({ [SETTINGS]: "{}", a: "later" }), checkpoint);
  expect(filesOf(repo)).toEqual({ [SETTINGS]: "{}", a: "0", b: "saved" });
  expect(remarks).toEqual([expect.stringContaining(SETTINGS), "This replaces your uncommitted changes to 1 file."]);
  await restore(repo, checkpoint, "replace", [SETTINGS]);
  expect(repo.exists(SETTINGS)).toBe(false);
});

test("a partial clone saves and restores an index that names a blob it never fetched", async () => {
  const origin = TestRepo.create({ a: "first", b: "0" });
  origin.commit("second", { a: "second" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const repo = new TestRepo();
  repo.git("clone", "-q", "--filter=blob:none", pathToFileURL(origin.root).href, ".");
  repo.git("update-index", "--cacheinfo", `100644,${origin.git("rev-parse", "HEAD~:a")},a`);
  repo.write({ b: "staged" }).git("add", "b");
  const before = stateOf(repo.write({ b: "working" }));
  const { checkpoint, notices } = await saveWithNotices(repo);
  expect(notices.map(({ code }) => code)).not.toContain("snapshot-failed");
  discardEdits(repo);
  repo.git("prune");
  await restore(repo, checkpoint);
  expect([stateOf(repo), repo.git("show", ":b")]).toEqual([before, "staged"]);
});

test.each(["--assume-unchanged", "--skip-worktree"])(
  "a file in play is saved although %s hides its edit",
  async (flag) => {
    const repo = TestRepo.create({ a: "0" });
    repo.git("update-index", flag, "a");
    const before = stateOf(repo.write({ a: "hidden" }));
    const { checkpoint } = await pause(repo, { files: [{ path: "a", line: null }] });
    expect(stateOf(repo)).toEqual(before);
    await restore(repo.write({ a: "0" }), checkpoint);
    expect(stateOf(repo)).toEqual(before);
  },
);
