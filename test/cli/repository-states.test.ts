import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

type State = { repo: TestRepo; folder?: string; env?: Record<string, string>; refused?: string[] };

const FILES = { "src/a.txt": "a\n", "docs/b.txt": "b\n" };
// In the order of a day's work, so that each finds what it needs.
const COMMANDS = [
  "save first",
  "list",
  "show",
  "check",
  "resume",
  "validate",
  "update --next onward",
  "diff --stat",
  "restore --yes",
  "undo --yes",
  "fork",
  "unfork first-fork-1 --yes",
  "save --auto",
  "pause second --yes",
  "restore --keep-edits --yes",
  "share",
  "unshare",
  "delete first --yes",
  "recover first",
  "prune 1 --yes",
  "save third",
  "finish --yes",
  "doctor",
  "cleanup --yes",
  "cleanup --all --yes",
];
const HALF_WAY = ["restore", "undo", "pause"];
const NEED_GIT = [
  ...HALF_WAY,
  "check",
  "diff",
  "fork",
  "unfork",
  "save --auto",
  "share",
  "unshare",
  "recover",
  "prune",
  "cleanup --yes",
];

function cloned(...options: string[]) {
  const origin = TestRepo.create(FILES);
  origin.commit("second", { "docs/b.txt": "b2\n" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const repo = new TestRepo(join(temporaryFolder(), "clone"));
  origin.git("clone", "-q", ...options, `file://${origin.root}`, repo.root);
  return repo;
}

function inConflict(operation: string) {
  const repo = TestRepo.create(FILES);
  repo.git("switch", "-qc", "side");
  repo.commit("side", { "docs/b.txt": "side\n" });
  repo.git("switch", "-q", "main");
  repo.commit("main", { "docs/b.txt": "main\n" });
  expect(() => repo.git(operation, "side")).toThrow();
  return { repo, refused: HALF_WAY };
}

const STATES: Record<string, () => State> = {
  "no commits": () => ({ repo: TestRepo.create(), refused: ["fork", "unfork"] }),
  "a detached HEAD": () => {
    const repo = TestRepo.create(FILES);
    repo.git("switch", "-q", "--detach");
    return { repo };
  },
  "a merge in progress": () => inConflict("merge"),
  "a rebase in progress": () => inConflict("rebase"),
  "a shallow clone": () => ({ repo: cloned("--depth=1") }),
  "a partial clone": () => ({ repo: cloned("--filter=blob:none") }),
  "a sparse checkout": () => {
    const repo = TestRepo.create(FILES);
    repo.git("sparse-checkout", "set", "--sparse-index", "src");
    return { repo };
  },
  "SHA-256 ids": () => ({ repo: TestRepo.create(FILES, "--object-format=sha256") }),
  "a subfolder reached through a symlink": () => {
    const [repo, link] = [TestRepo.create(FILES), join(temporaryFolder(), "link")];
    symlinkSync(repo.root, link);
    return { repo, folder: join(link, "src") };
  },
  "a linked worktree": () => ({ repo: TestRepo.create(FILES).addWorktree("side") }),
  "a submodule": () => {
    const outer = TestRepo.create(FILES);
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", TestRepo.create(FILES).root, "inner");
    return { repo: new TestRepo(outer.path("inner")) };
  },
  "dubious ownership": () => {
    const git = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
    const bin = new TestRepo().write({ git: `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "${git}" "$@"\n` });
    chmodSync(bin.path("git"), 0o755);
    return { repo: TestRepo.create(FILES), env: { PATH: bin.root + delimiter + process.env.PATH }, refused: NEED_GIT };
  },
  "no git": () => ({ repo: TestRepo.create(FILES), env: { PATH: "" }, refused: NEED_GIT }),
  "no repository": () => ({ repo: new TestRepo(), refused: NEED_GIT }),
};

test.each(Object.keys(STATES))("with %s, each command works or says why not, and the work survives", (name) => {
  const { repo, folder = repo.root, env, refused = [] } = STATES[name]();
  const work = { "src/a.txt": "edited\n", "src/new.txt": "new\n" };
  repo.write(work);
  const failed: string[] = [];
  for (const command of COMMANDS) {
    if (command === "restore --yes") repo.write({ "src/a.txt": "later\n" });
    const { status, json } = checkpoint(repo.root, ["-C", folder, "--json", ...command.split(" ")], { env });
    if (command === "restore --yes" && status === 0) expect(repo.read("src/a.txt")).toBe("edited\n");
    if (command === "undo --yes") expect(repo.read("src/a.txt")).toBe("later\n");
    if (command === "undo --yes") repo.write(work);
    if (status !== 2) continue;
    failed.push(command);
    if (json.error)
      expect(json.error, command).toMatchObject({
        code: expect.not.stringMatching(/unexpected|git-failed|usage/),
        hint: expect.any(String),
      });
  }
  expect(failed).toEqual(COMMANDS.filter((command) => refused.some((start) => command.startsWith(start))));
  expect(Object.keys(work).map((path) => repo.read(path))).toEqual(Object.values(work));
});
