import { spawnSync } from "node:child_process";
import { chmodSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import {
  allObjects,
  discardEdits,
  filesOf,
  lines,
  pause,
  restore,
  SETTINGS,
  save,
  saveWithNotices,
  stateOf,
  undo,
} from "./support";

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

test("a second restore spares the ignored data that the first one exposed", async () => {
  const repo = TestRepo.create({ a: "0" });
  const checkpoint = await save(repo.write({ a: "saved" }));
  repo.write({ ".gitignore": "data/\n", "data/rows": "precious" });
  for (const _ of [1, 2]) await restore(repo, checkpoint);
  expect(filesOf(repo)).toEqual({ a: "saved", "data/rows": "precious" });
});

test("an undo puts a file back outside the sparse checkout, where git does not miss it", async () => {
  const repo = TestRepo.create({ "app/a": "0", "lib/b": "0" });
  const checkpoint = await save(repo.write({ "lib/b": "saved" }));
  discardEdits(repo);
  repo.git("sparse-checkout", "set", "app");
  const before = stateOf(repo);
  await restore(repo, checkpoint);
  expect(repo.read("lib/b")).toBe("saved");
  await undo(repo);
  expect(stateOf(repo)).toEqual(before);
});

test.each([
  ["UTF-16LE", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"), ""],
  ["UTF-16BE", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(), ""],
  ["UTF-16LE by attribute", (text: string) => Buffer.from(text, "utf16le"), "a text working-tree-encoding=UTF-16LE\n"],
  ["UTF-8 with a mark", (text: string) => Buffer.from(`\ufeff${text}`), ""],
])("a file in %s is merged, and keeps its encoding", async (_, encode, attributes) => {
  const repo = TestRepo.create({ ".gitattributes": attributes, a: encode(lines(9)) });
  const checkpoint = await save(repo.write({ a: encode(lines(9, { 1: "sauvé" })) }));
  repo.commit("later", { a: encode(lines(9, { 9: "🚀" })) });
  expect((await restore(repo, checkpoint)).conflicts).toEqual([]);
  expect(filesOf(repo).a).toBe(encode(lines(9, { 1: "sauvé", 9: "🚀" })).toString("latin1"));
});

test("a private file is so after a merge, a pause and an undo", async () => {
  const repo = TestRepo.create({ a: lines(9) }).write({ a: lines(9, { 1: "saved" }), b: "new" });
  const modes = () => ["a", "b"].map((path) => statSync(repo.path(path)).mode & 0o777);
  for (const path of ["a", "b"]) chmodSync(repo.path(path), 0o600);
  const { checkpoint } = await pause(repo);
  await undo(repo);
  expect(modes()).toEqual([0o600, 0o600]);
  repo.commit("later", { a: null, b: null });
  repo.commit("later still", { a: lines(9, { 9: "landed" }) });
  await restore(repo, checkpoint);
  expect([repo.read("a"), modes()]).toEqual([lines(9, { 1: "saved", 9: "landed" }), [0o600, 0o600]]);
});

test("an encrypted file is left alone, and its plain text is in no safety snapshot", async () => {
  const repo = TestRepo.create({ ".gitattributes": "live filter=git-crypt\n" });
  repo.git("config", "filter.git-crypt.clean", "base64");
  repo.git("config", "filter.git-crypt.smudge", "base64 -d");
  repo.commit("encrypted", { live: "first", a: "0" });
  const checkpoint = await save(repo.write({ a: "saved" }));
  const { leftAlone } = await restore(repo.write({ live: "hush", a: "later" }), checkpoint);
  expect([leftAlone, repo.read("live"), repo.read("a")]).toEqual([
    [{ path: "live", reason: "encrypted" }],
    "hush",
    "saved",
  ]);
  await pause(repo);
  expect(repo.read("live")).toBe("hush");
  expect(allObjects(repo)).not.toContain("hush");
});

test("a tracked page with a note's name is paused, restored and reverted like any file", async () => {
  const page = "docs/checkpoint.md";
  const repo = TestRepo.create({ [page]: "0" });
  const clean = await save(repo);
  const { checkpoint } = await pause(repo.write({ [page]: "edited" }));
  expect(repo.read(page)).toBe("0");
  await restore(repo, checkpoint, "keep-edits");
  expect(repo.read(page)).toBe("edited");
  await restore(repo, clean);
  expect(repo.read(page)).toBe("0");
});

test("the saved edits of a committed handoff come back when they were discarded", async () => {
  const repo = TestRepo.create({ "HANDOFF.md": "old" });
  const checkpoint = await save(repo.write({ "HANDOFF.md": "saved" }));
  discardEdits(repo);
  await restore(repo, checkpoint);
  expect(repo.read("HANDOFF.md")).toBe("saved");
});

test.each([
  ["a cherry-pick", ["cherry-pick", "other"]],
  ["a revert", ["revert", "--no-edit", "HEAD~"]],
  ["a bisect", ["bisect", "start"]],
])("nothing is restored, paused or undone during %s", async (_, command) => {
  const repo = TestRepo.create({ a: "0\n" });
  repo.git("switch", "-qc", "other");
  repo.commit("theirs", { a: "theirs\n" });
  repo.git("switch", "-q", "main");
  for (const a of ["1\n", "2\n"]) repo.commit("ours", { a });
  const { checkpoint } = await pause(repo.write({ a: "saved\n" }));
  spawnSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...command], { cwd: repo.root });
  repo.write({ a: "resolved\n" }).git("add", "a");
  for (const change of [() => restore(repo, checkpoint), () => pause(repo), () => undo(repo)])
    await expect(change()).rejects.toMatchObject({ code: "operation-in-progress" });
  expect(repo.read("a")).toBe("resolved\n");
});
