import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createForks } from "../../../src/core/actions/forks/create";
import { findFork, listForks } from "../../../src/core/actions/forks/find";
import { planFork } from "../../../src/core/actions/forks/plan";
import { removeFork } from "../../../src/core/actions/forks/remove";
import { describeOtherWorktrees } from "../../../src/core/actions/forks/worktrees";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { openProject } from "../../../src/core/project/project";
import { selectCheckpoint } from "../../../src/core/select/select";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { expectSound, filesOf, gitWithInput, pause, refsOf, SETTINGS, save, stateOf } from "./support";

async function saved() {
  const repo = TestRepo.create({ a: "0", b: "0", ".gitignore": "*.log\n" });
  repo.write({ a: "staged" }).git("add", "a");
  const checkpoint = await save(repo.write({ a: "working", new: "1" }), {
    title: "Chat routing",
    words: { next: ["Test it"] },
  });
  return { repo, checkpoint, project: await openProject(repo.root), into: join(temporaryFolder(), "forks") };
}

async function forked() {
  const { repo, checkpoint, project, into } = await saved();
  const [{ root, branch }] = await createForks(project, await planFork(project, checkpoint, { into }));
  return {
    repo,
    project,
    fork: new TestRepo(root),
    remove: (options?) => removeFork(project, findFork(project, branch), options),
  };
}

const footprint = (repo: TestRepo) => [repo.git("for-each-ref"), repo.git("worktree", "list"), stateOf(repo)];

describe("forking", () => {
  test("makes identical worktrees as saved, each with a fresh note of its own, and leaves this one alone", async () => {
    const { repo, checkpoint, project, into } = await saved();
    const { files, index } = stateOf(repo);
    repo.commit("later", { b: "landed" });
    repo.git("branch", "chat-routing-fork-2");
    const before = stateOf(repo);
    const forks = await createForks(project, await planFork(project, checkpoint, { count: 2, into }));
    expect(forks.map(({ branch }) => branch)).toEqual(["chat-routing-fork-1", "chat-routing-fork-3"]);
    for (const { root, branch } of forks) {
      expect(stateOf(new TestRepo(root))).toMatchObject({ files, index });
      const { checkpoint: latest, isFromOtherBranch } = await selectCheckpoint(await openProject(root), {
        purpose: "read",
      });
      expect([latest.branch, latest.freshness.verdict, isFromOtherBranch]).toEqual([branch, "fresh", false]);
    }
    expect([stateOf(repo), refsOf(repo, "saved").length, refsOf(repo, "safety")]).toEqual([before, 3, []]);
    expect(
      (await describeOtherWorktrees(project)).map(({ branch, isFork, latest }) => [
        branch,
        isFork,
        latest?.note.words.next,
      ]),
    ).toEqual(forks.map(({ branch }) => [branch, true, ["Test it"]]));
    expectSound(repo);
  });

  test("a failure half-way leaves no debris", async () => {
    const { repo, checkpoint, project, into } = await saved();
    repo.write({ ".git/hooks/post-checkout": '#!/bin/sh\ncase "$PWD" in *-3) exit 1;; esac\n' });
    chmodSync(repo.path(".git/hooks/post-checkout"), 0o755);
    const before = footprint(repo);
    await expect(createForks(project, await planFork(project, checkpoint, { count: 4, into }))).rejects.toThrow();
    expect([footprint(repo), existsSync(into)]).toEqual([before, false]);
  });

  test("so does cancelling", async () => {
    const { repo, checkpoint, project, into } = await saved();
    const before = footprint(repo);
    const controller = new AbortController();
    const progress = {
      signal: controller.signal,
      onProgress: (step: string) => step.endsWith("-2") && controller.abort(),
    };
    await expect(
      createForks(project, await planFork(project, checkpoint, { count: 2, into }), progress),
    ).rejects.toMatchObject({ code: "cancelled" });
    expect([footprint(repo), existsSync(into)]).toEqual([before, false]);
  });

  test("a folder that appears after the plan is neither used nor removed", async () => {
    const { checkpoint, project, into } = await saved();
    const plan = await planFork(project, checkpoint, { into });
    const theirs = new TestRepo(plan.sites[0].root).write({ file: "precious" });
    expect((await createForks(project, plan)).map(({ branch }) => branch)).toEqual(["chat-routing-fork-2"]);
    expect(readdirSync(theirs.root)).toEqual(["file"]);
  });

  test("two calls at once each get a fork of their own", async () => {
    const { checkpoint, project, into } = await saved();
    const plan = await planFork(project, checkpoint, { into });
    const forks = (await Promise.all([createForks(project, plan), createForks(project, plan)])).flat();
    expect(forks.map(({ branch }) => branch).sort()).toEqual(["chat-routing-fork-1", "chat-routing-fork-2"]);
  });

  test("holds every saved file, also one ignored since and an edit of the settings", async () => {
    const repo = TestRepo.create({ [SETTINGS]: "{}" }).write({ [SETTINGS]: '{ "recoverableDays": 9 }', new: "1" });
    const [checkpoint, files] = [await save(repo), filesOf(repo)];
    const project = await openProject(repo.write({ ".git/info/exclude": "new\n" }).root);
    const [{ root }] = await createForks(project, await planFork(project, checkpoint, { into: temporaryFolder() }));
    expect(filesOf(new TestRepo(root))).toEqual(files);
  });

  test("the count has limits", async () => {
    const { checkpoint, project, into } = await saved();
    expect((await planFork(project, checkpoint, { count: 16, into })).sites).toHaveLength(16);
    for (const count of [0, 17])
      await expect(planFork(project, checkpoint, { count, into })).rejects.toMatchObject({ code: "bad-count" });
  });

  test("a checkout larger than the disk is refused before anything is made", async () => {
    const { repo, project, into } = await saved();
    // Nested trees make terabytes out of one blob.
    const treeOf = (entry: string) =>
      gitWithInput(repo, Array.from({ length: 300 }, (_, name) => `${entry}\t${name}\n`).join(""), "mktree");
    const blob = gitWithInput(repo, Buffer.alloc(64 * 1024 * 1024), "hash-object", "-w", "--stdin");
    const base = repo.git("commit-tree", "-m", "vast", treeOf(`040000 tree ${treeOf(`100644 blob ${blob}`)}`));
    const checkpoint = await save(repo, { snapshot: false });
    const vast = checkpoint.with({ basis: { ...checkpoint.basis, baseCommit: base }, freshness: checkpoint.freshness });
    await expect(planFork(project, vast, { count: 16, into })).rejects.toMatchObject({ code: "disk-full" });
  });
});

describe("removing a fork", () => {
  test("one that is as it was made goes with its branch, and its checkpoint stays recoverable", async () => {
    const { repo, project, fork, remove } = await forked();
    await remove();
    expect([existsSync(fork.root), listForks(project), repo.git("branch", "--format=%(refname:short)")]).toEqual([
      false,
      [],
      "main",
    ]);
    expect((await listRecoverable(project, listCheckpoints(project))).map(({ why }) => why)).toEqual(["deleted"]);
  });

  test.each([
    ["an edit", (fork) => fork.write({ new: "2" })],
    ["a staged version", (fork) => fork.git("add", "a")],
    ["a new secret", (fork) => fork.write({ ".env": "hush" })],
    ["a hidden edit", (fork) => fork.write({ b: "hidden" }).git("update-index", "--assume-unchanged", "b")],
    ["a commit", (fork) => fork.commit("work")],
    ["a commit on a detached HEAD", (fork) => [fork.git("checkout", "-q", "--detach"), fork.commit("work")]],
    ["a lock", (fork) => fork.git("worktree", "lock", ".")],
    ["paused work", (fork) => pause(fork.write({ b: "2" }))],
  ])("one that holds %s is kept", async (_, work) => {
    const { fork, remove } = await forked();
    await work(fork);
    const before = filesOf(fork);
    await expect(remove({ withIgnored: true })).rejects.toMatchObject({ code: "fork-holds-work" });
    expect(filesOf(fork)).toEqual(before);
  });

  test("ignored files go only when that is asked for", async () => {
    const { fork, remove } = await forked();
    fork.write({ "run.log": "x" });
    await expect(remove()).rejects.toMatchObject({
      code: "fork-holds-ignored",
      message: expect.stringContaining("run.log"),
    });
    await remove({ withIgnored: true });
    expect(existsSync(fork.root)).toBe(false);
  });

  test("one whose commits were merged, and whose folder was deleted by hand, can go", async () => {
    const { repo, project, fork, remove } = await forked();
    const commit = fork.commit("work");
    rmSync(fork.root, { recursive: true });
    await expect(remove()).rejects.toMatchObject({ code: "fork-holds-work" });
    repo.git("branch", "merged", commit);
    await remove();
    expect(listForks(project)).toEqual([]);
  });

  test("one whose commits were squashed into HEAD can go, but not with a commit after them", async () => {
    const { repo, project, fork, remove } = await forked();
    fork.commit("work");
    fork.commit("more", { b: "more" });
    repo.git("reset", "-q", "--hard");
    repo.git("clean", "-fdq");
    repo.git("merge", "--squash", "chat-routing-fork-1");
    repo.commit("squashed");
    fork.commit("afterwards", { c: "only here" });
    await expect(remove()).rejects.toMatchObject({ code: "fork-holds-work" });
    fork.git("reset", "-q", "--hard", "HEAD~");
    await remove();
    expect(listForks(project)).toEqual([]);
  });

  test("a worktree that we did not make is never removed", async () => {
    const { repo, project } = await saved();
    const { root } = repo.addWorktree("theirs");
    expect(() => findFork(project, root)).toThrow(/not a fork/);
  });
});
