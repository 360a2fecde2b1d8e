import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, utimesSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { expect, test } from "vitest";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { putBack } from "../../src/core/checkpoints/put-back";
import { listRecoverable } from "../../src/core/checkpoints/recoverable";
import { openProject } from "../../src/core/project/project";
import { discardEdits, expectSound, refsOf, restore, save, stateOf, undo } from "../core/snapshots/support";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

function withWork() {
  const repo = TestRepo.create({ a: "0", b: "0", gone: "0" });
  repo.write({ a: "staged" }).git("add", "a");
  return repo.write({ a: "working", gone: null, "new/file": "1" });
}

/** Runs the command on a copy for each of its steps, killed at that step, until one run gets through. */
async function killAtEachStep(original: TestRepo, args: string[], check: (repo: TestRepo) => Promise<void>) {
  for (let step = 1; ; step++) {
    const repo = new TestRepo();
    cpSync(original.root, repo.root, { recursive: true });
    const child = spawn(process.execPath, ["--require", resolve("test/support/kill-at-step.cjs"), CLI, ...args], {
      cwd: repo.root,
      env: { ...process.env, KILL_AT_STEP: String(step) },
      stdio: ["ignore", "pipe", "ignore"],
    });
    child.stdout.resume();
    const [code, signal] = await once(child, "close");
    await check(repo);
    expectSound(repo);
    if (signal === null) return expect([code, step > 5]).toEqual([0, true]);
  }
}

async function listed(repo: TestRepo) {
  return listCheckpoints(await openProject(repo.root));
}

test("a save killed at any step changes no work and lists no half-written note", async () => {
  const original = withWork();
  const before = stateOf(original);
  await killAtEachStep(original, ["save", "Killed", "--next", "Carry on"], async (repo) => {
    // The notes' folder is made under a temporary name, which ignores itself from its first file on.
    const { files, ...rest } = stateOf(repo);
    expect({
      ...rest,
      files: Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith(".agents/"))),
    }).toEqual(before);
    for (const { note } of await listed(repo)) expect([note.words.next, note.problems]).toEqual([["Carry on"], []]);
    await save(repo);
  });
});

test("after a restore killed at any step, undo brings back the state before", async () => {
  const original = withWork();
  await save(original);
  discardEdits(original);
  original.write({ a: "later", b: "later", "other/file": "later" }).git("add", "b");
  const before = stateOf(original);
  await killAtEachStep(original, ["restore", "--yes"], async (repo) => {
    if (refsOf(repo, "safety").length > 0) await undo(repo);
    expect(stateOf(repo)).toEqual(before);
  });
});

test("after a pause killed at any step, the work is in the tree or comes back from its checkpoint", async () => {
  const original = withWork();
  await save(original, { snapshot: false, title: "Earlier" });
  const before = stateOf(original);
  await killAtEachStep(original, ["pause", "Killed", "--yes"], async (repo) => {
    const paused = (await listed(repo)).find(({ title }) => title === "Killed");
    if (refsOf(repo, "saved").length > 0) await restore(repo, paused, "keep-edits");
    expect(stateOf(repo)).toEqual(before);
  });
});

test("after a delete killed at any step, the checkpoint is there or can be put back", async () => {
  const original = withWork();
  const { id } = await save(original);
  const saved = stateOf(original);
  discardEdits(original);
  await killAtEachStep(original, ["delete", id, "--yes"], async (repo) => {
    const project = await openProject(repo.root);
    if (listCheckpoints(project).length === 0) await putBack(project, (await listRecoverable(project, []))[0]);
    await restore(repo, (await listed(repo))[0]);
    expect(stateOf(repo)).toEqual(saved);
  });
});

test("the index lock of a git that was killed with us does not block undo", async () => {
  const repo = withWork();
  await save(repo);
  discardEdits(repo);
  const before = stateOf(repo);
  const git = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  const bin = new TestRepo().write({
    git: `#!/bin/sh\nif [ "$1" = update-index ] && [ -z "$GIT_INDEX_FILE" ]; then : > .git/index.lock; kill -9 $PPID; exit 1; fi\nexec "${git}" "$@"\n`,
  });
  chmodSync(bin.path("git"), 0o755);
  expect(
    checkpoint(repo.root, ["restore", "--yes"], { env: { PATH: bin.root + delimiter + process.env.PATH } }).status,
  ).toBeNull();
  expect(repo.exists(".git/index.lock")).toBe(true);
  await undo(repo);
  expect(stateOf(repo)).toEqual(before);
});

test("the ref locks of a killed deletion do not block the next", async () => {
  const repo = withWork();
  const { id } = await save(repo);
  for (const lock of [`.git/${refsOf(repo)[0]}.lock`, ".git/packed-refs.lock"]) {
    utimesSync(repo.write({ [lock]: "" }).path(lock), 1000, 1000);
  }
  expect(checkpoint(repo.root, ["delete", id, "--yes"]).status).toBe(0);
  expect([refsOf(repo, "saved"), repo.exists(".git/packed-refs.lock")]).toEqual([[], false]);
});

test.each([
  ["its checkout", "filter.die.smudge"],
  ["its restore", "core.hooksPath"],
])("a fork killed before the end of %s is found by cleanup, which keeps it if it holds work", async (_, setting) => {
  const repo = withWork();
  await save(repo);
  repo.write({ ".git/info/attributes": "gone filter=die\n", ".git/die/post-checkout": "#!/bin/sh\nkill -KILL 0\n" });
  chmodSync(repo.path(".git/die/post-checkout"), 0o755);
  repo.git("config", setting, repo.path(setting === "core.hooksPath" ? ".git/die" : ".git/die/post-checkout"));
  const into = temporaryFolder();
  // In a process group of its own, which the script kills whole.
  const child = spawn(process.execPath, [CLI, "fork", "--into", into], {
    cwd: repo.root,
    detached: true,
    stdio: "ignore",
  });
  expect((await once(child, "close"))[1]).toBe("SIGKILL");
  repo.git("config", "--unset", setting);

  const fork = new TestRepo(resolve(into, "work-fork-1")).write({ b: "typed there" });
  expect(checkpoint(repo.root, ["cleanup", "--yes"]).stdout).toContain("uncommitted changes (b)");
  fork.write({ b: "0" });
  checkpoint(repo.root, ["cleanup", "--yes"]);
  expect([fork.exists("."), repo.git("branch", "--format=%(refname:short)")]).toEqual([false, "main"]);
});
