import { chmodSync, linkSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { applyPlan } from "../../../src/core/actions/restore/apply";
import { restoreChoices } from "../../../src/core/actions/restore/choices";
import { pathsFor } from "../../../src/core/actions/restore/describe";
import { planRestore } from "../../../src/core/actions/restore/plan-restore";
import { listUndoPoints } from "../../../src/core/actions/restore/safety";
import { openProject } from "../../../src/core/project/project";
import { TestRepo, temporaryFolder } from "../../support/repo";
import {
  allObjects,
  discardEdits,
  expectSound,
  filesOf,
  lines,
  PRIVATE_KEY,
  pause,
  refsOf,
  restore,
  SETTINGS,
  save,
  stateOf,
  undo,
} from "./support";

/** Saves, lets `disturb` loose, and expects restore and undo to give each state back exactly. */
async function expectRoundTrip(repo: TestRepo, disturb: (repo: TestRepo) => unknown = discardEdits) {
  const checkpoint = await save(repo);
  const saved = stateOf(repo);
  disturb(repo);
  const disturbed = stateOf(repo);
  expect(disturbed).not.toEqual(saved);
  await restore(repo, checkpoint);
  expect(stateOf(repo)).toEqual(saved);
  await undo(repo);
  expect(stateOf(repo)).toEqual(disturbed);
  await undo(repo);
  expect(stateOf(repo)).toEqual(saved);
  expectSound(repo);
}

async function plannerFor(repo: TestRepo, checkpoint) {
  const project = await openProject(repo.root);
  return { project, planner: () => planRestore(project, checkpoint, { mode: "replace" }) };
}

function startConflictedMerge(repo: TestRepo) {
  repo.git("checkout", "-qb", "side");
  repo.commit("side", { a: "side\n" });
  repo.git("checkout", "-q", "main");
  repo.commit("main", { a: "main\n" });
  expect(() => repo.git("merge", "side")).toThrow();
}

describe("on the same HEAD", () => {
  test.each(["sha1", "sha256"])("every kind of change comes back, and undo can be undone (%s)", async (format) => {
    const repo = TestRepo.create(
      { both: "0", gone: "0", removed: "0", uncached: "0", script: "0", old: "0", link: "0" },
      `--object-format=${format}`,
    );
    repo.write({ both: "staged", added: "new" }).git("add", "both", "added");
    repo.write({
      both: "working",
      gone: null,
      link: null,
      "new/file": Buffer.from([0, 255, 13, 10]),
      empty: "",
      intended: "x",
    });
    repo.git("rm", "-q", "removed");
    repo.git("rm", "-q", "--cached", "uncached");
    repo.git("mv", "old", "moved");
    repo.git("add", "-N", "intended");
    chmodSync(repo.path("script"), 0o755);
    symlinkSync("../nowhere", repo.path("link"));
    await expectRoundTrip(repo, () => {
      discardEdits(repo);
      repo.write({ both: "later", later: "later" }).git("add", "later");
    });
  });

  test("odd names are saved and restored exactly", async () => {
    const names = [
      "a b",
      "q\"uo'te",
      "new\nline",
      "-rf",
      "*",
      "[a]?",
      "日本語/é",
      ":(top)x",
      "back\\slash",
      "tab\t",
      " lead",
      "__proto__",
    ];
    const repo = TestRepo.create(Object.fromEntries(names.map((name) => [name, "0"])));
    repo.write(
      Object.fromEntries(
        names.flatMap((name) => [
          [name, `edit ${name}`],
          [`${name}2`, "new"],
        ]),
      ),
    );
    await expectRoundTrip(repo);
  });

  test("files, folders and links may take each other's place", async () => {
    const outside = temporaryFolder();
    const repo = TestRepo.create({ file: "0", "folder/inner": "0", "linked/inner": "0" });
    repo.write({ file: null, "file/inner": "1", folder: null, linked: null }).write({ folder: "1" });
    symlinkSync(outside, repo.path("linked"));
    await expectRoundTrip(repo);
    expect(readdirSync(outside)).toEqual([]);
  });

  test("works before the first commit, and on a detached HEAD", async () => {
    const unborn = TestRepo.create().write({ a: "1", b: "2" });
    unborn.git("add", "a");
    await expectRoundTrip(unborn, () => unborn.write({ a: "3", b: null }).git("rm", "-qf", "--cached", "a"));
    const detached = TestRepo.create({ a: "1" });
    detached.git("checkout", "-q", "--detach");
    await expectRoundTrip(detached.write({ a: "2" }));
  });

  test("large files come back whole", async () => {
    const large = (fill: number) => Buffer.alloc(5 * 1024 * 1024, fill);
    const repo = TestRepo.create({ tracked: large(1) }).write({ tracked: large(2), untracked: large(3) });
    chmodSync(repo.path("untracked"), 0o755);
    await expectRoundTrip(repo);
  });

  test("line ends come back as they were, whatever autocrlf would do", async () => {
    const repo = TestRepo.create({ mixed: "0\n", unix: "0\n", clean: "0\n" });
    repo.git("config", "core.autocrlf", "true");
    repo.write({ mixed: null, unix: null, clean: null }).git("checkout", "-q", ".");
    await expectRoundTrip(repo.write({ mixed: "1\r\n2\n", unix: "1\n" }), () =>
      repo.write({ mixed: "x", unix: "x", clean: "x" }),
    );
    expect(repo.read("clean")).toBe("0\r\n");
  });

  test("a filter, as Git LFS uses, touches committed files only", async () => {
    const repo = TestRepo.create({ ".gitattributes": "*.big filter=shout\n" });
    repo.git("config", "filter.shout.clean", "tr a-z A-Z");
    repo.git("config", "filter.shout.smudge", "tr A-Z a-z");
    repo.commit("files", { "edited.big": "one\n", "clean.big": "one\n" });
    await expectRoundTrip(repo.write({ "edited.big": "MiXed\n" }), () =>
      repo.write({ "edited.big": "x", "clean.big": "x" }),
    );
  });

  test("a save during a merge keeps the conflict, and restore and pause refuse until it is over", async () => {
    const repo = TestRepo.create({ a: "0\n" });
    startConflictedMerge(repo);
    const checkpoint = await save(repo);
    const saved = stateOf(repo);
    await expect(restore(repo, checkpoint)).rejects.toMatchObject({ code: "operation-in-progress" });
    await expect(pause(repo)).rejects.toMatchObject({ code: "operation-in-progress" });
    expect(stateOf(repo)).toEqual(saved);
    repo.git("merge", "--abort");
    await restore(repo, checkpoint);
    expect(stateOf(repo)).toEqual(saved);
  });

  test.each(["--assume-unchanged", "--skip-worktree"])(
    "an edit hidden by %s is in the safety snapshot",
    async (flag) => {
      const repo = TestRepo.create({ a: "0", other: "0" });
      const checkpoint = await save(repo.write({ a: "saved" }));
      discardEdits(repo);
      repo.git("update-index", flag, "a", "other");
      const before = stateOf(repo.write({ a: "hidden", other: "hidden" }));
      await restore(repo, checkpoint);
      expect(filesOf(repo)).toEqual({ a: "saved", other: "hidden" });
      await undo(repo);
      expect(stateOf(repo)).toEqual(before);
    },
  );

  test("a sparse checkout stays sparse", async () => {
    const repo = TestRepo.create({ "in/a": "0", "out/b": "0" });
    const checkpoint = await save(repo.write({ "in/a": "1" }));
    discardEdits(repo);
    repo.commit("later", { "out/b": "1" });
    repo.git("sparse-checkout", "set", "--sparse-index", "in");
    await restore(repo, checkpoint, "exact");
    expect([filesOf(repo), repo.git("status", "--short")]).toEqual([{ "in/a": "1" }, " M in/a"]);
  });

  test("a private file stays private, and a hard link's other name is not written through", async () => {
    const repo = TestRepo.create({ a: "0" });
    const checkpoint = await save(repo.write({ a: "saved" }));
    const outside = new TestRepo();
    chmodSync(repo.write({ a: "later" }).path("a"), 0o600);
    linkSync(repo.path("a"), outside.path("twin"));
    await restore(repo, checkpoint);
    expect([statSync(repo.path("a")).mode & 0o777, repo.read("a"), outside.read("twin")]).toEqual([
      0o600,
      "saved",
      "later",
    ]);
  });

  test("chosen files and folders are restored, and no others", async () => {
    const repo = TestRepo.create({ a: "0", "*": "0", "src/b": "0" });
    const checkpoint = await save(repo.write({ a: "1", "*": "1", "src/b": "1" }));
    await restore(repo.write({ a: "2", "*": "2", "src/b": "2", "src/c": "2", src2: "2" }), checkpoint, "replace", [
      "*",
      "src",
    ]);
    expect(filesOf(repo)).toEqual({ a: "2", "*": "1", "src/b": "1", src2: "2" });
    await expect(restore(repo, checkpoint, "replace", ["typo"])).rejects.toMatchObject({ code: "no-such-path" });
  });

  test("notes are left alone, also when git tracks them", async () => {
    const repo = TestRepo.create({ a: "0", "HANDOFF.md": "old" });
    const checkpoint = await save(repo.write({ a: "1", "HANDOFF.md": "saved" }));
    await restore(repo.write({ a: "2", "HANDOFF.md": "later", "docs/handoff.md": "new" }), checkpoint, "exact");
    expect(filesOf(repo)).toEqual({ a: "1", "HANDOFF.md": "later", "docs/handoff.md": "new" });
  });
});

describe("ignored files", () => {
  test("a folder that was ignored after the save is untouched", async () => {
    const repo = TestRepo.create({ ".gitignore": "", a: "0" });
    const checkpoint = await save(repo.write({ a: "1", "data/early": "saved", "data/dropped": "saved" }));
    const data = { "data/early": "precious", "data/late": "precious" };
    await restore(repo.write({ ".gitignore": "data/\n", ...data, "data/dropped": null }), checkpoint);
    expect(filesOf(repo)).toEqual({ ".gitignore": "", a: "1", ...data });
    expect(allObjects(repo)).not.toContain("precious");
  });

  test.each([".gitignore", "sub/.gitignore", ".git/info/exclude"])(
    "a file that %s ignored at the save is not deleted",
    async (rules) => {
      const repo = TestRepo.create({ a: "0" }).write({ [rules]: "*.db\n!keep.db\n", "sub/local.db": "precious" });
      const checkpoint = await save(repo);
      await restore(repo.write({ [rules]: "", "sub/keep.db": "later" }), checkpoint);
      expect([repo.read("sub/local.db"), repo.exists("sub/keep.db")]).toEqual(["precious", false]);
    },
  );

  test("work that overrode an ignore rule comes back", async () => {
    const repo = TestRepo.create({ ".gitignore": "*.log\n*.tmp\n" }).write({
      ".gitignore": "*.tmp\n",
      "a.log": "1",
      "b.tmp": "1",
    });
    repo.git("add", "-f", "b.tmp");
    await expectRoundTrip(repo, () => discardEdits(repo.write({ "a.log": null })));
  });
});

describe("after commits", () => {
  test("HEAD stays, saved edits are merged onto the new code, and a conflict is marked", async () => {
    const repo = TestRepo.create({ apart: lines(9), clash: lines(9), other: "0" });
    repo.write({ apart: lines(9, { 1: "staged" }) }).git("add", "apart");
    const checkpoint = await save(
      repo.write({ apart: lines(9, { 1: "staged", 4: "saved" }), clash: lines(9, { 5: "saved" }) }),
    );
    discardEdits(repo);
    const head = repo.commit("later", {
      apart: lines(9, { 9: "landed" }),
      clash: lines(9, { 5: "landed" }),
      other: "1",
    });
    const before = stateOf(repo);
    expect((await restore(repo, checkpoint)).conflicts).toEqual([{ path: "clash", kind: "marked" }]);
    expect(filesOf(repo)).toEqual({
      apart: lines(9, { 1: "staged", 4: "saved", 9: "landed" }),
      clash: lines(9, { 5: "<<<<<<< now\nlanded\n=======\nsaved\n>>>>>>> checkpoint" }),
      other: "1",
    });
    expect([repo.head(), `${repo.git("show", ":apart")}\n`]).toEqual([head, lines(9, { 1: "staged", 9: "landed" })]);
    await undo(repo);
    expect(stateOf(repo)).toEqual(before);
  });

  test.each([["\r\n"], ["\n"]])("a file saved with %j under autocrlf merges line by line", async (end) => {
    const repo = TestRepo.create({ a: lines(9) });
    repo.git("config", "core.autocrlf", "true");
    const checkpoint = await save(repo.write({ a: lines(9, { 1: "saved" }, end) }));
    repo.commit("later", { a: lines(9, { 9: "landed" }, "\r\n") });
    expect((await restore(repo, checkpoint)).conflicts).toEqual([]);
    expect(repo.read("a")).toBe(lines(9, { 1: "saved", 9: "landed" }, end));
  });

  test("an edit follows its file's rename, whatever diff.renames says", async () => {
    const repo = TestRepo.create({ old: lines(9) });
    repo.git("config", "diff.renames", "false");
    const checkpoint = await save(repo.write({ old: lines(9, { 1: "saved" }) }));
    repo.commit("rename", { old: null, "src/new": lines(9, { 9: "landed" }) });
    await restore(repo, checkpoint);
    expect(filesOf(repo)).toEqual({ "src/new": lines(9, { 1: "saved", 9: "landed" }) });
  });

  test("what cannot be merged is listed, and nothing is dropped", async () => {
    const repo = TestRepo.create({ binary: "\x000", deleted: "0", kept: "00" });
    const checkpoint = await save(repo.write({ binary: "\x001", deleted: "saved", kept: null, place: "saved" }));
    discardEdits(repo);
    repo.commit("later", { binary: "\x002", deleted: null, kept: "landed", "place/inner": "landed" });
    expect((await restore(repo, checkpoint)).conflicts).toEqual([
      { path: "binary", kind: "unmergeable" },
      { path: "deleted", kind: "deleted-since" },
      { path: "kept", kind: "changed-since" },
      { path: "place", kind: "blocked" },
    ]);
    expect(filesOf(repo)).toEqual({ binary: "\x002", deleted: "saved", kept: "landed", "place/inner": "landed" });
  });

  test("work that has since been committed leaves nothing to do, and no safety snapshot", async () => {
    const repo = TestRepo.create({ a: "0", b: "0" });
    const checkpoint = await save(repo.write({ a: "1", b: null, c: "1" }));
    repo.commit("the work");
    expect(await restore(repo, checkpoint)).toMatchObject({ steps: [], conflicts: [] });
    expect(refsOf(repo, "safety")).toEqual([]);
  });

  test("exact gives the saved files, and keeps the commits", async () => {
    const repo = TestRepo.create({ a: "0", b: "0", c: "0" });
    const checkpoint = await save(repo.write({ a: "saved" }));
    const head = repo.commit("later", { a: "1", b: "1", c: null, d: "new" });
    await restore(repo, checkpoint, "exact");
    expect([filesOf(repo), repo.head(), repo.git("diff", "--cached")]).toEqual([
      { a: "saved", b: "0", c: "0" },
      head,
      "",
    ]);
  });

  test("keep-edits merges into later edits, and leaves other files as they are", async () => {
    const repo = TestRepo.create({ a: lines(9), b: "0" });
    const checkpoint = await save(repo.write({ a: lines(9, { 1: "saved" }), both: "saved\n" }));
    repo.write({ a: lines(9, { 9: "later" }), b: "later", c: "later", both: "later\n" }).git("add", "b");
    expect((await restore(repo, checkpoint, "keep-edits")).conflicts).toEqual([{ path: "both", kind: "marked" }]);
    expect(filesOf(repo)).toMatchObject({ a: lines(9, { 1: "saved", 9: "later" }), b: "later", c: "later" });
    expect(repo.git("diff", "--cached", "--name-only")).toBe("b");
  });

  test("only the ways that differ are offered", async () => {
    const repo = TestRepo.create({ a: "0", b: "0", c: "0" });
    const checkpoint = await save(repo.write({ a: "1" }));
    const ways = async () =>
      (
        await restoreChoices(await openProject(repo.root), checkpoint, { modes: ["replace", "keep-edits", "exact"] })
      ).map(({ mode }) => mode);
    discardEdits(repo);
    expect(await ways()).toEqual(["replace"]);
    repo.commit("later", { b: "1" });
    expect(await ways()).toEqual(["replace", "exact"]);
    repo.write({ c: "1" });
    expect(await ways()).toEqual(["replace", "keep-edits", "exact"]);
  });
});

describe("applying a plan", () => {
  test("planning writes nothing in the repository", async () => {
    const repo = TestRepo.create({ a: lines(9) });
    const checkpoint = await save(repo.write({ a: lines(9, { 1: "saved" }) }));
    repo.commit("later", { a: lines(9, { 9: "landed" }) });
    const look = () => [stateOf(repo), filesOf(new TestRepo(repo.path(".git")))];
    const before = look();
    expect((await (await plannerFor(repo, checkpoint)).planner()).steps).toHaveLength(1);
    expect(look()).toEqual(before);
  });

  test("a change between the plan and the yes gives a new plan, even at the same size and time", async () => {
    const repo = TestRepo.create({ a: "0" });
    const { project, planner } = await plannerFor(repo, await save(repo.write({ a: "saved" })));
    const write = (text: string) => utimesSync(repo.write({ a: text }).path("a"), 1000, 1000);
    write("first");
    const agreed = await planner();
    write("again");
    const second = await applyPlan(project, planner, { agreed });
    expect([second.applied, repo.read("a")]).toEqual([false, "again"]);
    const third = await applyPlan(project, planner, {
      agreed: second.plan,
      onProgress: () => repo.write({ late: "x" }),
    });
    expect([third.applied, pathsFor(third.plan, "delete")]).toEqual([false, ["late"]]);
    expect((await applyPlan(project, planner, { agreed: third.plan })).applied).toBe(true);
  });

  test.each(["Preparing the files", "Taking a safety snapshot"])(
    "a write during %j is in the safety snapshot",
    async (moment) => {
      const repo = TestRepo.create({ a: "0" });
      const { project, planner } = await plannerFor(repo, await save(repo.write({ a: "saved" })));
      repo.write({ a: "later" });
      const moments = new Set([moment]);
      await applyPlan(project, planner, {
        onProgress: (now) => moments.delete(now) && repo.write({ a: "last moment" }),
      });
      expect(repo.read("a")).toBe("saved");
      await undo(repo);
      expect(repo.read("a")).toBe("last moment");
    },
  );

  test.each(["Checking the files", "Preparing the files", "Taking a safety snapshot"])(
    "cancelling at %j changes nothing",
    async (moment) => {
      const repo = TestRepo.create({ a: "0" });
      const { project, planner } = await plannerFor(repo, await save(repo.write({ a: "saved" })));
      const before = stateOf(repo.write({ a: "later" }));
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: (now) => now === moment && controller.abort() };
      await expect(applyPlan(project, planner, options)).rejects.toMatchObject({ code: "cancelled" });
      expect([stateOf(repo), refsOf(repo, "safety"), readdirSync(repo.path(".git/checkpoints"))]).toEqual([
        before,
        [],
        [],
      ]);
    },
  );

  test.each([
    ["too large", Buffer.alloc(2 * 1024 * 1024)],
    ["a private key", PRIVATE_KEY],
  ])("refuses to overwrite what has become %s", async (_, content) => {
    const repo = TestRepo.create({ a: "0", [SETTINGS]: '{ "maxFileMegabytes": 1 }' });
    const checkpoint = await save(repo.write({ a: "1", data: "small" }));
    const before = stateOf(repo.write({ a: "2", data: content }));
    for (const mode of ["replace", "keep-edits", "exact"]) {
      await expect(restore(repo, checkpoint, mode)).rejects.toMatchObject({
        code: "cannot-undo",
        message: expect.stringContaining("data"),
      });
    }
    expect(stateOf(repo)).toEqual(before);
  });

  test("never writes through a link, or over a folder, that has to stay", async () => {
    const outside = temporaryFolder();
    const repo = TestRepo.create({ a: "0" });
    const checkpoint = await save(repo.write({ "out/file": "saved", place: "saved", hollow: "saved" }));
    discardEdits(repo);
    symlinkSync(outside, repo.path("out"));
    mkdirSync(repo.path("hollow/empty"), { recursive: true });
    const { conflicts } = await restore(repo.write({ "place/.env": "precious" }), checkpoint, "keep-edits");
    expect(conflicts.map(({ path }) => path)).toEqual(["out/file", "place"]);
    expect([readdirSync(outside), repo.read("place/.env"), repo.read("hollow")]).toEqual([[], "precious", "saved"]);
  });

  test("another git's lock on the index is respected, before any file is written", async () => {
    const repo = TestRepo.create({ a: "0" });
    const checkpoint = await save(repo.write({ a: "saved" }));
    repo.write({ a: "later", ".git/index.lock": "" });
    await expect(restore(repo, checkpoint)).rejects.toMatchObject({ code: "git-locked" });
    expect([repo.read("a"), repo.exists(".git/index.lock")]).toEqual(["later", true]);
  });

  test("restores at once do not interleave", async () => {
    const names = Array.from({ length: 20 }, (_, index) => `file-${index}`);
    const all = (text: string) => Object.fromEntries(names.map((name) => [name, text]));
    const repo = TestRepo.create(all("0"));
    const checkpoints = [
      await save(repo.write(all("1"))),
      await save(repo.write(all("2"))),
      await save(repo.write(all("3"))),
    ];
    discardEdits(repo);
    await Promise.all(checkpoints.map((checkpoint) => restore(repo, checkpoint)));
    const seen = [Object.values(filesOf(repo))];
    for (const { id } of await listUndoPoints((await openProject(repo.root)).repo)) {
      await undo(repo, id);
      seen.push(Object.values(filesOf(repo)));
    }
    expect(seen.map((texts) => [...new Set(texts)].join()).sort()).toEqual(["0", "1", "2", "3"]);
  });
});

describe("undo", () => {
  test("touches only the paths of the restore, and belongs to its worktree", async () => {
    const repo = TestRepo.create({ a: "0", b: "0" });
    const checkpoint = await save(repo.write({ a: "saved" }));
    await restore(repo.write({ a: "later" }), checkpoint);
    await expect(undo(repo.addWorktree("side"))).rejects.toMatchObject({ code: "nothing-to-undo" });
    await undo(repo.write({ b: "since", c: "since" }));
    expect(filesOf(repo)).toEqual({ a: "later", b: "since", c: "since" });
  });

  test("takes away a large file that the restore brought back", async () => {
    const repo = TestRepo.create({ large: "x".repeat(2000), [SETTINGS]: '{ "maxFileMegabytes": 0.001 }' });
    const checkpoint = await save(repo);
    repo.commit("later", { large: null });
    await restore(repo, checkpoint, "exact");
    expect(repo.exists("large")).toBe(true);
    await undo(repo);
    expect(repo.exists("large")).toBe(false);
  });

  test("after a commit, stages no reversal of it", async () => {
    const repo = TestRepo.create({ a: "0" });
    repo.write({ a: "saved" }).git("add", "a");
    const checkpoint = await save(repo);
    discardEdits(repo);
    await restore(repo.write({ a: "later" }), checkpoint);
    repo.commit("the work");
    await undo(repo);
    expect([repo.read("a"), repo.git("status", "--short")]).toEqual(["later", " M a"]);
  });
});
