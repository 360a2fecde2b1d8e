import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, win32 } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { asGitSpells, isRepoPath, relativeInside, resolveInside, toRepoPath } from "../../src/core/base/files/paths";
import { whenLetGo } from "../../src/core/base/files/write";
import { hashFiles, lookUpObjects, readTree } from "../../src/core/git/objects";
import { findGit } from "../../src/core/git/program";
import { readStatus } from "../../src/core/git/status";
import { listWorktrees } from "../../src/core/git/worktrees";
import { openProject, requireRepository } from "../../src/core/project/project";
import { TestRepo, temporaryFolder } from "../support/repo";

const open = async (folder: string) => requireRepository(await openProject(folder));
afterEach(() => vi.unstubAllEnvs());

const ODD_NAMES = ["a b.txt", '"q".txt', "line\nfeed", "-dash", "*.[ch]", "文書.md", "back\\slash", ":(top)x"];

test("odd file names survive status, hashing and look-ups", async () => {
  const folder = TestRepo.create(Object.fromEntries(ODD_NAMES.map((name) => [name, name])));
  const repo = await open(folder.root);
  const tree = await readTree(repo, folder.head(), ODD_NAMES);
  const hashes = await hashFiles(repo, ODD_NAMES);
  const found = await lookUpObjects(repo, ["HEAD:no\nsuch", ...ODD_NAMES.map((name) => `HEAD:${name}`)]);
  expect(found.map((info) => info?.id)).toEqual([undefined, ...hashes.values()]);
  expect(ODD_NAMES.map((name) => tree.get(name)?.id)).toEqual([...hashes.values()]);

  folder.write(Object.fromEntries(ODD_NAMES.map((name) => [name, "changed"])));
  expect((await readStatus(repo)).entries.map((entry) => entry.path).sort()).toEqual([...ODD_NAMES].sort());
});

test("git variables in the environment do not redirect it", async () => {
  const [mine, other] = [TestRepo.create({ a: "1" }), TestRepo.create({ b: "2" })];
  const head = mine.head();
  vi.stubEnv("GIT_DIR", other.path(".git"));
  vi.stubEnv("GIT_INDEX_FILE", other.path(".git/index"));
  vi.stubEnv("GIT_ASKPASS", "askpass");
  vi.stubEnv("EDITOR", "vi");
  expect(await readStatus(await open(mine.root))).toEqual({ head, branch: "main", entries: [] });
});

test("git gets an end to its input, also when there is none, and may leave it unread", async () => {
  const { git } = await open(TestRepo.create({ a: "1" }).root);
  expect(await git.text(["cat-file", "--batch-check"], { input: "" })).toBe("");
  expect(await git.text(["cat-file", "--batch-check"])).toBe("");
  expect(await git.text(["rev-parse", "--is-bare-repository"], { input: Buffer.alloc(2 ** 24) })).toBe("false\n");
});

test.each(["GIT_ASKPASS", "SSH_ASKPASS"])("git never asks for a password through %s", async (variable) => {
  const folder = TestRepo.create({ a: "1" });
  const { git } = await open(folder.root);
  writeFileSync(folder.path("ask"), "#!/bin/sh\necho answer\n", { mode: 0o755 });
  vi.stubEnv(variable, folder.path("ask"));
  const asking = git.run(["credential", "fill"], { input: "protocol=https\nhost=example.invalid\n" });
  await expect(asking).rejects.toThrow(/terminal prompts disabled/);
});

test("a repository that was deleted meanwhile is not taken for a missing git", async () => {
  const repo = await open(TestRepo.create({ a: "1" }).root);
  rmSync(repo.root, { recursive: true });
  await expect(readStatus(repo)).rejects.toMatchObject({ code: "no-folder" });
});

test("a git that is killed has failed, and says by what", async () => {
  const { git } = await open(TestRepo.create({ a: "1" }).root);
  await expect(git.run(["-c", "alias.die=!kill -KILL $PPID", "die"])).rejects.toThrow(/ended by SIGKILL/);
});

test("a cancelled run ends only when git has", async () => {
  const folder = TestRepo.create({ a: "1" });
  const { git } = await open(folder.root);
  const controller = new AbortController();
  const slow = "alias.slow=!trap '' INT; touch begun; sleep 0.3; touch ended";
  const run = git.run(["-c", slow, "slow"], { signal: controller.signal });
  await vi.waitUntil(() => existsSync(folder.path("begun")), { timeout: 10_000 });
  controller.abort();
  await expect(run).rejects.toMatchObject({ code: "cancelled" });
  expect(existsSync(folder.path("ended"))).toBe(true);
});

test("a subfolder reached through a symlink opens its repository", async () => {
  const folder = TestRepo.create({ "src/a": "1" });
  const link = join(temporaryFolder(), "link");
  symlinkSync(folder.path("src"), link);
  expect((await openProject(link)).root).toBe(folder.root);
});

test("a linked worktree knows its main checkout", async () => {
  const main = TestRepo.create({ a: "1" });
  const linked = main.addWorktree("side");
  const repo = await open(linked.root);
  expect(repo.mainRoot).toBe(main.root);
  expect((await listWorktrees(repo)).map(({ root, branch }) => [root, branch])).toEqual([
    [main.root, "main"],
    [linked.root, "side"],
  ]);
});

test("a project without git says why", async () => {
  const folder = TestRepo.create({ "src/a": "1" });
  expect((await openProject(temporaryFolder())).whyNoRepo?.code).toBe("no-repository");
  const runs: unknown[] = [];
  const untrusted = await openProject(folder.path("src"), { mayRunGit: false, onGitRun: (run) => runs.push(run) });
  expect([untrusted.whyNoRepo?.code, untrusted.root, runs]).toEqual(["untrusted", folder.root, []]);
  vi.stubEnv("PATH", temporaryFolder());
  expect((await openProject(folder.root)).whyNoRepo?.code).toBe("no-git");
});

test("a bad setting costs only itself", async () => {
  const folder = TestRepo.create().write({
    ".agents/checkpoints.json": '\ufeff{ // mine\n "folder": "../out", "format": "claude", "keepAutomatic": 0, }',
  });
  const { settings, settingsProblems } = await openProject(folder.root);
  expect(settings).toMatchObject({ folder: ".agents/checkpoints", format: "claude", keepAutomatic: 5 });
  expect(settingsProblems.map((problem) => problem.message)).toEqual([
    expect.stringContaining('"folder" must be a path inside the repository'),
    expect.stringContaining('"keepAutomatic" must be at least 1'),
  ]);
});

test("paths that leave the repository or enter .git are refused", () => {
  for (const path of ["", "/etc/passwd", "../x", "a/../../x", ".git/config", "a/.GIT/x", ".git./x", "git~1/x"]) {
    expect(isRepoPath(path, "linux"), path).toBe(false);
  }
  for (const path of ["C:/x", "a\\..\\..\\x", "a:stream"]) expect(isRepoPath(path, "win32"), path).toBe(false);
  expect(relativeInside("C:\\repo", "c:\\Repo\\src\\a.ts", win32)).toBe("src/a.ts");
  expect(relativeInside("C:\\repo", "D:\\repo\\a.ts", win32)).toBeNull();

  const folder = TestRepo.create({ "..dots": "1" });
  symlinkSync(temporaryFolder(), folder.path("out"));
  expect(resolveInside(folder.root, "out/file")).toBeNull();
  expect(resolveInside(folder.root, "..dots")).toBe(folder.path("..dots"));
});

test("on Windows git comes from the PATH, never from the folder that it runs in", () => {
  const installed = "C:\\Program Files\\Git\\cmd\\git.exe";
  const exists = (path: string) => [installed, "git.exe", "bin\\git.exe"].includes(path);
  expect(findGit("win32", '.;;bin;C:\\Windows;"C:\\Program Files\\Git\\cmd\\"', exists)).toBe(installed);
  expect(findGit("win32", ".;;bin", exists)).toBeNull();
});

test("the stand-in that macOS has for git counts as no git", async () => {
  const bin = temporaryFolder();
  const script = "#!/bin/sh\necho 'xcrun: error: invalid active developer path' >&2\nexit 1\n";
  writeFileSync(join(bin, "git"), script, { mode: 0o755 });
  vi.stubEnv("PATH", bin);
  expect((await openProject(bin)).whyNoRepo?.code).toBe("no-git");
});

test("a file goes by the name that git gives it", () => {
  const decomposed = "cafe\u0301/a.ts";
  expect([asGitSpells(decomposed, "darwin"), asGitSpells(decomposed, "linux")]).toEqual(["caf\u00e9/a.ts", decomposed]);

  const folder = TestRepo.create({ "src/a.ts": "1" });
  symlinkSync("src", folder.path("linked"));
  symlinkSync("a.ts", folder.path("src/link.ts"));
  const names = ["linked/a.ts", "linked/link.ts", "linked/new.ts"].map((path) =>
    toRepoPath(folder.root, folder.path(path)),
  );
  expect(names).toEqual(["src/a.ts", "src/link.ts", "src/new.ts"]);
});

test("on Windows a change waits for a file that is open, and for nothing else", async () => {
  const failingOnce = (code: string) => vi.fn(async () => {}).mockRejectedValueOnce({ code });
  await expect(whenLetGo(failingOnce("EBUSY"), "win32")).resolves.toBeUndefined();
  await expect(whenLetGo(failingOnce("ENOSPC"), "win32")).rejects.toEqual({ code: "ENOSPC" });
  await expect(whenLetGo(failingOnce("EPERM"), "linux")).rejects.toEqual({ code: "EPERM" });
});
