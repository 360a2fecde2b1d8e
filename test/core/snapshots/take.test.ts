import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openSnapshot } from "../../../src/core/checkpoints/snapshot-of";
import { readStatus } from "../../../src/core/git/status";
import { openProject } from "../../../src/core/project/project";
import { isSecretLikePath } from "../../../src/core/snapshots/leave-out";
import { readUnsaved } from "../../../src/core/snapshots/open";
import { newSnapshotId, takeSnapshot } from "../../../src/core/snapshots/take";
import { TestRepo, temporaryFolder } from "../../support/repo";
import {
  allObjects,
  discardEdits,
  expectSound,
  filesOf,
  PRIVATE_KEY,
  refsOf,
  restore,
  SETTINGS,
  save,
  saveWithNotices,
  stateOf,
  withUnsaved,
} from "./support";

const MEGABYTE = 1024 * 1024;

async function manifestOf(repo: TestRepo, checkpoint) {
  return (await openSnapshot(await openProject(repo.root), checkpoint)).manifest;
}

describe("taking a snapshot", () => {
  test("touches neither HEAD, the index, the stash nor a file, with no user name and signing on", async () => {
    const repo = TestRepo.create({ a: "1", b: "1" });
    repo.write({ b: "stashed" }).git("stash", "-q");
    repo.write({ a: "staged" }).git("add", "a");
    repo.write({ a: "working", c: "new" });
    repo.git("config", "commit.gpgsign", "true");
    repo.git("config", "gpg.program", "false");
    const look = () => [
      stateOf(repo),
      readFileSync(repo.path(".git/index")),
      repo.git("stash", "list"),
      repo.git("reflog"),
    ];
    const before = look();
    await save(repo);
    expect(look()).toEqual(before);
    expect(refsOf(repo)).toEqual([expect.stringMatching(/^refs\/checkpoints\/saved\/[0-9a-f]{12}$/)]);
    expectSound(repo);
  });

  test("starts three processes for a few small edits", async () => {
    const repo = TestRepo.create({ a: "1", b: "1" }).write({ a: "2", b: null, c: "3" });
    const runs: string[] = [];
    const project = await openProject(repo.root, { onGitRun: ({ args }) => runs.push(args[0]) });
    const status = await readStatus(project.repo);
    runs.length = 0;
    await takeSnapshot(project, {
      id: newSnapshotId(),
      status,
      unsaved: [],
      note: { path: "n.md", bytes: Buffer.from("n") },
    });
    expect(runs).toEqual(["check-attr", "ls-files", "fast-import"]);
  });

  test("keeps its base and its staged versions through a rewrite of history and gc", async () => {
    const repo = TestRepo.create({ a: "1", b: "old" });
    repo.write({ a: "staged" }).git("add", "a");
    const checkpoint = await save(repo.write({ a: "working" }));
    discardEdits(repo);
    repo.write({ b: "rewritten" }).git("commit", "-qa", "--amend", "-m", "again");
    repo.git("reflog", "expire", "--expire=now", "--all");
    repo.git("gc", "-q", "--prune=now");
    await restore(repo, checkpoint, "exact");
    expect([filesOf(repo), repo.git("show", ":a")]).toEqual([{ a: "working", b: "old" }, "staged"]);
  });

  test("survives gc in another worktree, and shows in no file's history", async () => {
    const main = TestRepo.create({ a: "1" });
    const linked = main.addWorktree("side").write({ a: "2" });
    const checkpoint = await save(linked);
    discardEdits(linked);
    main.git("gc", "-q", "--prune=now");
    await restore(linked, checkpoint);
    expect(linked.read("a")).toBe("2");
    expect(main.git("log", "--all", "--format=%s", "--", "a")).toBe("start");
  });

  test("is not carried by a clone", async () => {
    const repo = TestRepo.create({ a: "1" });
    await save(repo.write({ a: "2" }));
    const clone = new TestRepo(temporaryFolder());
    clone.git("clone", "-q", repo.root, ".");
    expect(refsOf(clone)).toEqual([]);
  });

  test("holds unsaved text apart from the file, for untitled editors too", async () => {
    const repo = TestRepo.create({ a: "1" }).write({ a: "on disk" });
    const checkpoint = await save(repo, withUnsaved({ path: "a", text: "typed" }, { path: null, text: "scratch ✓" }));
    const texts = await readUnsaved((await openProject(repo.root)).repo, (await manifestOf(repo, checkpoint)).unsaved);
    expect(texts.map(({ path, text }) => [path, text])).toEqual([
      ["a", "typed"],
      [null, "scratch ✓"],
    ]);
    discardEdits(repo);
    expect((await restore(repo, checkpoint)).unsaved).toHaveLength(2);
    expect(repo.read("a")).toBe("on disk");
  });

  test("can be turned off by the request or the setting", async () => {
    const repo = TestRepo.create({ a: "1" }).write({ a: "2" });
    await save(repo, { snapshot: false });
    const checkpoint = await save(repo.write({ [SETTINGS]: '{ "snapshots": false }' }));
    expect(refsOf(repo)).toEqual([]);
    await expect(restore(repo, checkpoint)).rejects.toMatchObject({ code: "no-snapshot" });
  });

  test("sees untracked files whatever the user's status settings say", async () => {
    const repo = TestRepo.create({ a: "1" }).write({ "new/deep/file": "x" });
    repo.git("config", "status.showUntrackedFiles", "no");
    expect((await manifestOf(repo, await save(repo))).files.map(({ path }) => path)).toEqual(["new/deep/file"]);
  });
});

describe("what is left out", () => {
  test("secrets reach no object, are named, and survive a restore", async () => {
    const repo = TestRepo.create({ a: "1", ".gitignore": "local.txt\n", "config/.env": "committed" });
    const secrets = {
      ".env": "hush-1",
      "keys/id_rsa": "hush-2",
      deploy: `${PRIVATE_KEY}hush-3`,
      "config/.env": "hush-4",
      "local.txt": "hush-5",
    };
    repo.write({ ...secrets, a: "2" });
    const unsaved = withUnsaved(
      { path: ".env", text: "hush-6" },
      { path: "local.txt", text: "hush-7" },
      { path: null, text: `${PRIVATE_KEY}hush-8` },
    );
    const { checkpoint, notices } = await saveWithNotices(repo, unsaved);
    const said = notices.map(({ message }) => message).join(" ");
    for (const path of [".env", "keys/id_rsa", "deploy", "config/.env"]) expect(said).toContain(path);
    const later = { ".env": "hush-9", "later.pem": "hush-10" };
    await restore(repo.write({ ...later, a: "3" }), checkpoint, "exact");
    expect(filesOf(repo)).toMatchObject({ ...secrets, ...later, a: "2" });
    expect(allObjects(repo)).not.toContain("hush-");
  });

  test("a staged secret is not kept alive by the snapshot", async () => {
    const repo = TestRepo.create({ a: "1" }).write({ ".env": "hush" });
    repo.git("add", ".env");
    await save(repo);
    expect(repo.git("rev-list", "--objects", "--all")).not.toContain(repo.git("rev-parse", ":.env"));
  });

  test("a file that was taken out of the index and ignored is not stored, though its removal is", async () => {
    const repo = TestRepo.create({ "local.cfg": "harmless" });
    repo.git("rm", "-q", "--cached", "local.cfg");
    const checkpoint = await save(repo.write({ ".gitignore": "local.cfg\n", "local.cfg": "hush" }));
    const saved = stateOf(repo);
    repo.git("reset", "-q");
    await restore(repo, checkpoint);
    expect(stateOf(repo)).toEqual(saved);
    expect(allObjects(repo)).not.toContain("hush");
  });

  test.each([
    ".env",
    "app/.env.production",
    "prod.env",
    ".envrc",
    "id_ed25519",
    "TLS.KEY",
    ".aws/config",
    "secrets.yaml",
    ".npmrc",
  ])("%s is secret-like", (path) => expect(isSecretLikePath(path)).toBe(true));

  test.each([
    ".env.example",
    "id_rsa.pub",
    "src/secrets.ts",
    "src/env.ts",
    "keyboard.ts",
    "secrets/README.md",
    ".environment.md",
  ])("%s is work", (path) => expect(isSecretLikePath(path)).toBe(false));

  test("a file of many gigabytes is named, never read, and survives a restore", async () => {
    const repo = TestRepo.create({ a: "1" }).write({ a: "2", huge: "" });
    // Sparse, and far more than could be read before the test's deadline.
    truncateSync(repo.path("huge"), 2 ** 39);
    const { checkpoint, notices } = await saveWithNotices(repo);
    expect(notices).toContainEqual({ code: "left-out-too-large", message: expect.stringContaining("huge") });
    const plan = await restore(repo.write({ a: "3" }), checkpoint);
    expect([repo.read("a"), repo.exists("huge"), plan.leftAlone]).toEqual([
      "2",
      true,
      [{ path: "huge", reason: "too-large" }],
    ]);
  });

  test("the limits hold from both sides, and a tracked file meets only the total", async () => {
    const repo = TestRepo.create({ tracked: "1", [SETTINGS]: '{ "maxFileMegabytes": 1, "maxSnapshotMegabytes": 3 }' });
    repo.write({
      tracked: Buffer.alloc(2 * MEGABYTE - 1),
      small: "x",
      "at-limit": Buffer.alloc(MEGABYTE, 1),
      over: Buffer.alloc(MEGABYTE + 1),
    });
    expect((await manifestOf(repo, await save(repo))).leftOut).toEqual([{ path: "over", reason: "too-large" }]);
    expect((await manifestOf(repo, await save(repo.write({ small: "xx", over: null })))).leftOut).toEqual([
      { path: "at-limit", reason: "over-total" },
    ]);
  });

  test("submodules and nested repositories are named, and nothing in them is touched", async () => {
    const repo = TestRepo.create({ a: "1" });
    repo.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      TestRepo.create({ inner: "1" }).root,
      "module",
    );
    repo.commit("submodule");
    repo.git("init", "-q", "nested");
    const { checkpoint, notices } = await saveWithNotices(
      repo.write({ a: "2", "module/inner": "2", "nested/file": "2" }),
    );
    expect(notices).toContainEqual({
      code: "left-out-repository",
      message: expect.stringMatching(/module and nested|nested and module/),
    });
    repo.git("init", "-q", "later");
    const inside = { "module/inner": "3", "nested/file": "3", "later/file": "3" };
    await restore(repo.write({ a: "3", ...inside }), checkpoint, "exact");
    expect(filesOf(repo)).toMatchObject({ a: "2", ...inside });
  });

  test("a pipe and a name that is not UTF-8 are named, and not mistaken for deletions", async () => {
    const repo = TestRepo.create({ a: "1", pipe: "1" }).write({ pipe: null });
    execFileSync("mkfifo", [repo.path("pipe")]);
    const odd = Buffer.concat([Buffer.from(repo.path("caf")), Buffer.from([0xe9])]);
    writeFileSync(odd, "latin");
    const checkpoint = await save(repo);
    const { files, leftOut } = await manifestOf(repo, checkpoint);
    expect([files, leftOut.map(({ reason }) => reason)]).toEqual([[], ["unreadable", "unreadable"]]);
    await restore(repo, checkpoint);
    expect(readFileSync(odd, "utf8")).toBe("latin");
  });
});
