import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Git, preferGit } from "../../src/core/git/gateway";
import { TestRepo, temporaryFolder } from "../support/repo";

const REAL_GIT = execFileSync("sh", ["-c", "command -v git"]).toString().trim();

afterEach(() => {
  vi.unstubAllEnvs();
  preferGit([]);
});

/** The answer or the failure, which must be the same through every door. */
async function throughAll(folder: string, ...args: string[]) {
  const git = new Git(folder);
  const doors = [() => git.text(args), () => git.porcelain((door) => door.raw(args)), async () => git.textNow(args)];
  const [first, ...rest] = await Promise.all(
    doors.map((door) => door().catch(({ name, code, message, hint }) => ({ name, code, message, hint }))),
  );
  expect(rest).toEqual([first, first]);
  return first;
}

/** A program named git, in a folder with a space in its name. */
function wrapper(script: string) {
  const folder = new TestRepo().write({ "my tools/git": `#!/bin/sh\n${script}\n` });
  chmodSync(folder.path("my tools/git"), 0o755);
  return { folder: folder.path("my tools"), program: folder.path("my tools/git") };
}

function distrustEveryRepository() {
  const { folder } = wrapper(`GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "${REAL_GIT}" "$@"`);
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
}

test.each<[string, string, (repo: TestRepo) => unknown, string[]]>([
  ["no-repository", "there is no repository", (repo) => repo.write({ ".git": null }), ["status"]],
  ["no-folder", "the folder is gone", (repo) => rmSync(repo.root, { recursive: true }), ["status"]],
  ["no-git", "there is no git", () => vi.stubEnv("PATH", temporaryFolder()), ["status"]],
  ["dubious-ownership", "another user owns it", distrustEveryRepository, ["status"]],
  ["git-locked", "the index is locked", (repo) => repo.write({ ".git/index.lock": "" }), ["add", "a"]],
  [
    "git-locked",
    "a ref is locked",
    (repo) =>
      repo.write({ [repo.exists(".git/reftable") ? ".git/reftable/tables.list.lock" : ".git/refs/heads/b.lock"]: "" }),
    ["branch", "b"],
  ],
  ["git-failed", "git gives a reason", () => {}, ["branch", "main"]],
  ["git-failed", "git gives none", () => {}, ["config", "--get", "no.such"]],
])("every door fails with %s when %s", async (code, _, arrange, args) => {
  const repo = TestRepo.create({ a: "1" });
  arrange(repo);
  expect(await throughAll(repo.root, ...args)).toMatchObject({ name: "CheckpointError", code });
});

test.each<[string, (root: string) => Record<string, string>]>([
  ["a count", (root) => ({ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "safe.directory", GIT_CONFIG_VALUE_0: root })],
  ["git -c", (root) => ({ GIT_CONFIG_PARAMETERS: `'safe.directory'='${root}'` })],
  [
    "a file",
    (root) => ({ GIT_CONFIG_GLOBAL: new TestRepo().write({ config: `[safe]\ndirectory = ${root}\n` }).path("config") }),
  ],
])("every door takes the user's settings from the environment, given as %s", async (_, variables) => {
  const repo = TestRepo.create({ a: "1" });
  distrustEveryRepository();
  for (const [name, value] of Object.entries(variables(repo.root))) vi.stubEnv(name, value);
  expect(await throughAll(repo.root, "branch", "--show-current")).toBe("main\n");
});

test("no door takes a git that was killed for a success", async () => {
  const git = new Git(temporaryFolder());
  preferGit([wrapper("kill -KILL $$").program]);
  const killed = /git status failed: it was ended by/;
  await expect(git.text(["status"])).rejects.toThrow(killed);
  await expect(git.porcelain((door) => door.raw("status"))).rejects.toThrow(killed);
  expect(() => git.textNow(["status"])).toThrow(killed);
});

test("a caller with a settings file of its own gets none of those settings", async () => {
  const repo = TestRepo.create().write({ own: "" });
  vi.stubEnv("GIT_CONFIG_PARAMETERS", "'core.autocrlf'='true'");
  const options = { env: { GIT_CONFIG_GLOBAL: repo.path("own") }, allowExit: [1] };
  expect(await new Git(repo.root).text(["config", "core.autocrlf"], options)).toBe("");
});

test("every door starts the first preferred git that exists, and else the one on the PATH", async () => {
  const repo = TestRepo.create();
  const { folder, program } = wrapper("echo chosen");
  preferGit(["/no/such/git", folder, "git", program]);
  expect(await throughAll(repo.root, "branch", "--show-current")).toBe("chosen\n");
  preferGit(["/no/such/git"]);
  expect(await throughAll(repo.root, "branch", "--show-current")).toBe("main\n");
});
