import { chmodSync, cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  compareFork,
  compareForks,
  createForks,
  describeOtherWorktrees,
  findFork,
  listForks,
  planAdoption,
  planFork,
  progressOf,
  removeFork,
} from "../../../src/core/actions/forks";
import { applyChange, undoChanges } from "../../../src/core/actions/restore";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { putBack } from "../../../src/core/checkpoints/put-back";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { deleteCheckpoints } from "../../../src/core/checkpoints/trash";
import { openProject } from "../../../src/core/project/project";
import { sweepStore } from "../../../src/core/retention/sweep";
import { selectCheckpoint } from "../../../src/core/select/select";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { receive, send, switchTo, twoClones } from "../sending/support";
import { allObjects, filesOf, lines, pause, save, stateOf } from "./support";

async function forkOf(repo: TestRepo, checkpoint, into = temporaryFolder()) {
  const project = await openProject(repo.root);
  const [{ root }] = await createForks(project, await planFork(project, checkpoint, { into }));
  const planner = () => planAdoption(project, findFork(project, root));
  return {
    repo,
    project,
    checkpoint,
    fork: new TestRepo(root),
    found: findFork(project, root),
    adopt: async () => (await applyChange(project, planner)).plan,
    remove: (options?) => removeFork(project, findFork(project, root), options),
  };
}

async function forked() {
  const repo = TestRepo.create({ a: lines(20), b: lines(20), c: "c\n", ".gitignore": "*.log\n" });
  return forkOf(repo, await save(repo.write({ a: lines(20, { 1: "saved" }), new: "1\n" }), { title: "Work" }));
}

async function forkFromTrash({ repo, project }, { id }) {
  await sweepStore(project);
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("gc", "-q", "--prune=now");
  const items = await listRecoverable(project, listCheckpoints(project));
  await putBack(
    project,
    items.find(({ checkpoint }) => checkpoint.id === id),
  );
  return forkOf(repo, (await selectCheckpoint(project, { query: id, purpose: "change-files" })).checkpoint);
}

const changes = ({ differences }) => differences.map(({ path, change }) => `${change} ${path}`);

describe("a new fork", () => {
  test("gets the ignored files that .worktreeinclude names, and only changed ones hold up its removal", async () => {
    const repo = TestRepo.create({
      ".gitignore": ".env\ndeps/\n*.log\n",
      ".worktreeinclude": "\ufeff.env\r\ndeps/\r\nlater\r\n",
    });
    repo.write({ ".env": "hush-hush", "deps/x/y": "y", "run.log": "log" });
    const checkpoint = await save(repo);
    const { fork, remove } = await forkOf(repo.write({ later: "not ignored" }), checkpoint);
    expect([fork.read(".env"), fork.read("deps/x/y"), fork.exists("run.log"), fork.exists("later")]).toEqual([
      "hush-hush",
      "y",
      false,
      false,
    ]);
    expect(allObjects(repo)).not.toContain("hush-hush");
    fork.write({ ".env": "changed", "deps/z": "z" });
    await expect(remove({ discard: true })).rejects.toMatchObject({
      code: "fork-holds-ignored",
      message: expect.stringContaining(".env and deps/"),
    });
    fork.write({ ".env": "hush-hush", "deps/z": null });
    repo.write({ "deps/x/y": "changed here" });
    await remove();
    expect(existsSync(fork.root)).toBe(false);
  });

  test("gets nested submodules without their remotes, and is kept only for work in them", async () => {
    const local = ["-c", "protocol.file.allow=always", "submodule"];
    const [inner, kit, repo] = [TestRepo.create({ i: "i" }), TestRepo.create({ k: "k" }), TestRepo.create({ a: "a" })];
    kit.git(...local, "add", inner.root, "inner");
    kit.commit("inner");
    repo.git(...local, "add", kit.root, "vendor/kit");
    repo.git(...local, "update", "--init", "--recursive");
    repo.commit("kit");
    for (const { root } of [inner, kit]) rmSync(root, { recursive: true });
    const { fork, remove } = await forkOf(repo, await save(repo));
    const submodule = new TestRepo(fork.path("vendor/kit"));
    expect([fork.read("vendor/kit/inner/i"), submodule.git("remote", "get-url", "origin")]).toEqual(["i", kit.root]);
    const statusOf = (each) => each.git("submodule", "status", "--recursive").replace(/ \(.*/g, "");
    expect(statusOf(fork)).toBe(statusOf(repo));
    submodule.write({ k: "stashed" }).git("-c", "user.name=T", "-c", "user.email=t@example.com", "stash");
    await expect(remove({ discard: true })).rejects.toThrow(/submodule \(vendor\/kit\)/);
    submodule.git("stash", "drop");
    await remove();
    expect([existsSync(fork.root), repo.read("vendor/kit/inner/i")]).toEqual([false, "i"]);
  });

  test("of a git-crypt repository is unlocked", async () => {
    const repo = TestRepo.create({ a: "a" });
    // Like git-crypt, this filter works only with a key in the worktree's own git folder.
    const withKey = 'test -f "$(git rev-parse --git-dir)/git-crypt/keys/default" && base64';
    repo.write({ ".git/git-crypt/keys/default": "key" });
    for (const [key, value] of Object.entries({ clean: withKey, smudge: `${withKey} -d`, required: "true" }))
      repo.git("config", `filter.git-crypt.${key}`, value);
    repo.commit("locked", { ".gitattributes": "vault filter=git-crypt\n", vault: "plain words\n" });
    const { fork, remove } = await forkOf(repo, await save(repo.write({ a: "mine" })));
    expect(filesOf(fork)).toEqual(filesOf(repo));
    await remove();
    expect([repo.exists(".git/git-crypt/keys/default"), allObjects(repo).includes("plain words")]).toEqual([
      true,
      false,
    ]);
  });

  test.each(["post-checkout", "reference-transaction"])("that the %s hook stops names it", async (hook) => {
    const repo = TestRepo.create({ a: "a" });
    const checkpoint = await save(repo);
    repo
      .write({ [`hooks/${hook}`]: "#!/bin/sh\necho no node here >&2\nexit 1\n" })
      .git("config", "core.hooksPath", "hooks");
    chmodSync(repo.path(`hooks/${hook}`), 0o755);
    await expect(forkOf(repo, checkpoint)).rejects.toThrow(new RegExp(`your ${hook} hook failed: no node here`));
  });

  test("that git cannot check out names git and the filter", async () => {
    const repo = TestRepo.create({ a: "a", ".gitattributes": "a filter=odd\n" });
    const checkpoint = await save(repo);
    for (const [key, value] of Object.entries({ smudge: "false", clean: "cat", required: "true" }))
      repo.git("config", `filter.odd.${key}`, value);
    await expect(forkOf(repo, checkpoint)).rejects.toThrow(/git could not check out.*filter odd/);
    expect(repo.git("branch", "--format=%(refname:short)")).toBe("main");
  });
});

describe("comparing and adopting", () => {
  test("count commits and edits since the fork was made, long after its first checkpoint has gone", async () => {
    const { repo, project, checkpoint, fork, found } = await forked();
    expect(await progressOf(project, found)).toEqual({ files: 0, added: 0, removed: 0, checks: [] });
    const there = await openProject(fork.root);
    await deleteCheckpoints(there, listCheckpoints(there));
    await sweepStore({ ...project, now: () => new Date(Date.now() + 400 * 86_400_000) });
    fork.commit("work", { b: lines(20, { 3: "committed" }) });
    fork.write({ c: null, d: "1\n2\n" });
    expect(changes(await compareFork(project, found))).toEqual(["modified b", "deleted c", "added d"]);
    expect(await progressOf(project, found)).toMatchObject({ files: 3, added: 3, removed: 2 });
    const other = await forkOf(repo, checkpoint);
    other.fork.write({ d: "1\n2\n", new: "2\n" });
    expect(changes(await compareForks(project, found, other.found))).toEqual(["modified b", "added c", "modified new"]);
  });

  test("adopting merges with what is here, moves nothing else, and is undone", async () => {
    const { repo, project, fork, adopt } = await forked();
    fork.commit("work", { a: lines(20, { 1: "saved", 10: "fork" }), b: lines(20, { 5: "fork" }), id_rsa: "x" });
    fork.write({ c: null, d: "d\n", ".env": "hush" });
    repo.write({ a: lines(20, { 1: "saved", 20: "here" }), b: lines(20, { 5: "here" }), new: null });
    const [before, theirs] = [stateOf(repo), stateOf(fork)];
    const plan = await adopt();
    expect([plan.conflicts, plan.leftAlone.map(({ path }) => path)]).toEqual([
      [{ path: "b", kind: "marked" }],
      [".env", "id_rsa"],
    ]);
    expect(filesOf(repo)).toEqual({
      ".gitignore": "*.log\n",
      a: lines(20, { 1: "saved", 10: "fork", 20: "here" }),
      b: expect.stringContaining(">>>>>>> work-fork-1"),
      d: "d\n",
    });
    expect([repo.head(), stateOf(repo).index, stateOf(fork)]).toEqual([before.head, before.index, theirs]);
    await undoChanges(project, undefined);
    expect(stateOf(repo)).toEqual(before);
  });

  test("commits that a fork took from here are not adopted again", async () => {
    const repo = TestRepo.create({ a: "a\n", b: "b\n" });
    const { fork, adopt } = await forkOf(repo, await save(repo));
    const taken = repo.commit("first", { a: "first\n", b: "first\n" });
    repo.commit("second", { a: "second\n", b: "b\n" });
    fork.git("merge", "-q", taken);
    fork.write({ new: "1\n" });
    expect((await adopt()).conflicts).toEqual([]);
    expect(filesOf(repo)).toEqual({ a: "second\n", b: "b\n", new: "1\n" });
  });

  test("adopting names an edit that a flag hides", async () => {
    const { fork, adopt } = await forked();
    fork.write({ b: "hidden\n" }).git("update-index", "--assume-unchanged", "b");
    expect((await adopt()).leftAlone).toEqual([{ path: "b", reason: "hidden" }]);
  });

  test("a fork of paused work brings that work too", async () => {
    const repo = TestRepo.create({ a: "a\n" }).write({ a: "paused\n", new: "1\n" });
    await pause(repo);
    const { checkpoint } = await selectCheckpoint(await openProject(repo.root), { purpose: "read" });
    const { fork, adopt } = await forkOf(repo, checkpoint);
    fork.write({ new: "2\n" });
    expect((await adopt()).conflicts).toEqual([]);
    expect(filesOf(repo)).toEqual({ a: "paused\n", new: "2\n" });
  });

  test("a received checkpoint whose branch has diverged forks, and comes home", async () => {
    const { here, there } = twoClones();
    here.commit("unpushed", { "a.txt": lines(9, { 1: "sent" }) });
    await send(here, await save(here.write({ new: "1\n" })));
    const tip = there.commit("diverged", { "b.txt": "mine\n" });
    await receive(there);
    const project = await openProject(there.root);
    const { checkpoint } = await selectCheckpoint(project, {
      query: listCheckpoints(project)[0].id,
      purpose: "change-files",
    });
    await expect(switchTo(there, checkpoint)).rejects.toMatchObject({ code: "diverged" });
    const { fork, adopt } = await forkOf(there, checkpoint);
    expect([fork.head(), filesOf(fork)]).toEqual([here.head(), filesOf(here)]);
    await adopt();
    expect([there.head(), filesOf(there)]).toEqual([tip, { ...filesOf(here), "b.txt": "mine\n" }]);
  });
});

describe("discarding", () => {
  test("commits, index and edits come back from the Trash, also once another fork has the name", async () => {
    const made = await forked();
    const { fork, remove } = made;
    fork.commit("work", { b: "committed\n" });
    fork.write({ c: "staged\n" }).git("add", "c");
    const { files, head, index } = stateOf(fork.write({ c: "working\n", d: "d\n" }));
    const [discarded] = await remove({ discard: true });
    expect((await forkOf(made.repo, made.checkpoint)).found.name).toBe(made.found.name);
    const again = await forkFromTrash(made, discarded);
    expect(stateOf(again.fork)).toMatchObject({ files, head, index });
  });

  test("keeps the commits of a branch that HEAD has left, and of a folder that is gone", async () => {
    const made = await forked();
    const onBranch = made.fork.commit("on the branch");
    made.fork.git("checkout", "-q", "--detach", "HEAD~");
    const detached = made.fork.commit("detached", { d: "d" });
    rmSync(made.fork.root, { recursive: true });
    const heads = [];
    for (const each of await made.remove({ discard: true })) heads.push((await forkFromTrash(made, each)).fork.head());
    expect(heads).toEqual([detached, onBranch]);
  });

  test("is stopped by the commits of a submodule that is no longer checked out, and only by those", async () => {
    const [kit, repo] = [TestRepo.create({ k: "k" }), TestRepo.create({ a: "a" })];
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", kit.root, "vendor/kit");
    repo.commit("kit");
    const checkpoint = await save(repo);
    const [idle, busy] = [await forkOf(repo, checkpoint), await forkOf(repo, checkpoint)];
    busy.fork.git("-C", "vendor/kit", "commit", "--allow-empty", "-m", "only here");
    for (const { fork } of [idle, busy]) {
      fork.git("rm", "-qf", "vendor/kit");
      fork.commit("without the kit");
    }
    await idle.remove({ discard: true });
    await expect(busy.remove({ discard: true })).rejects.toThrow(/submodule \(vendor\/kit\)/);
    rmSync(busy.fork.root, { recursive: true });
    await expect(busy.remove({ discard: true })).rejects.toThrow(/submodule \(vendor\/kit\)/);
  });

  test("refuses by name what it cannot store, and changes nothing", async () => {
    const { repo, fork, remove } = await forked();
    fork.write({ ".env": "hush", b: "hidden", c: "fine" }).git("update-index", "--assume-unchanged", "b");
    const before = [stateOf(fork), repo.git("for-each-ref")];
    await expect(remove({ discard: true, withIgnored: true })).rejects.toThrow(/take \.env \(secret-like\) and b \(/);
    expect([stateOf(fork), repo.git("for-each-ref")]).toEqual(before);
  });
});

test.each([
  ["the repository", "old/shop", "old/store", "old/store"],
  ["the folder of both", "old", "new", "new/shop"],
])(
  "a fork is found, adopted and discarded after %s has moved, and a copy leaves it alone",
  async (_, from, to, root) => {
    const top = temporaryFolder();
    cpSync(TestRepo.create({ a: "a\n" }).root, join(top, "old/shop"), { recursive: true });
    const repo = new TestRepo(join(top, "old/shop"));
    (await forkOf(repo, await save(repo), join(top, "old/tries"))).fork.write({ a: "fork\n" });
    cpSync(repo.root, join(top, "old/copy"), { recursive: true });
    expect(listForks(await openProject(join(top, "old/copy")))).toEqual([]);
    renameSync(join(top, from), join(top, to));
    const project = await openProject(join(top, root));
    const [fork] = listForks(project);
    expect([fork.isMoved, (await describeOtherWorktrees(project)).map(({ root }) => root)]).toEqual([
      true,
      [fork.root],
    ]);
    await applyChange(project, () => planAdoption(project, fork));
    expect(new TestRepo(project.root).read("a")).toBe("fork\n");
    await expect(removeFork(project, fork)).rejects.toMatchObject({ code: "fork-holds-work" });
    await removeFork(project, fork, { discard: true });
    expect([existsSync(fork.root), listForks(project)]).toEqual([false, []]);
  },
);
