import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  discardEdits,
  filesOf,
  gitWithInput,
  lines,
  refsOf,
  save,
  stateOf,
  withUnsaved,
} from "../core/snapshots/support";
import { checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

async function savedThenChanged() {
  const repo = TestRepo.create({ "src/a": "0\n", b: "0\n" });
  const { id } = await save(repo.write({ "src/a": "saved\n", "src/new": "saved\n" }));
  repo.write({ "src/a": "later\n", "src/new": null, later: "later\n" });
  return { repo, id, run: (...args: string[]) => checkpoint(repo.root, args) };
}

test("restore shows its plan, and changes nothing without a yes", async () => {
  const { repo, id, run } = await savedThenChanged();
  const before = stateOf(repo);
  const plan = "  overwrite  src/a\n  create     src/new\n  delete     later\n";
  expect(run("restore", "--dry-run")).toMatchObject({ status: 0, stdout: expect.stringContaining(plan) });
  expect(run("restore")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(plan) });
  expect([stateOf(repo), refsOf(repo, "safety")]).toEqual([before, []]);
  expect(run("restore", "--yes", "--json").json).toMatchObject({
    id,
    applied: true,
    overwritten: ["src/a"],
    created: ["src/new"],
    deleted: ["later"],
    conflicts: [],
  });
  expect(run("restore")).toMatchObject({ status: 0, stdout: `Nothing to restore from ${id}.\n` });
  expect(run("undo", "--list", "--json").json).toMatchObject([{ before: `restore of ${id}`, files: 3 }]);
  expect(run("undo", "--yes").status).toBe(0);
  expect(stateOf(repo)).toEqual(before);
});

test("paths are read from the folder that the user stands in", async () => {
  const { repo } = await savedThenChanged();
  expect(checkpoint(repo.path("src"), ["restore", "--yes", "--", "new", "../later"]).status).toBe(0);
  expect(filesOf(repo)).toEqual({ "src/a": "later\n", "src/new": "saved\n", b: "0\n" });
});

test.each([
  [["restore", "--yes", "--", "../outside"], "bad-file"],
  [["restore", "--yes", "--", ""], "bad-file"],
  [["restore", "--yes", "work", "src/a"], "usage"],
  [["restore", "--yes", "--exact", "--keep-edits"], "usage"],
  [["undo", "--yes"], "nothing-to-undo"],
  [["fork", "--count", "17"], "bad-count"],
])("%j is refused", async ([command, ...rest], code) => {
  const { repo, run } = await savedThenChanged();
  const before = stateOf(repo);
  const { status, json } = run(command, "--json", ...rest);
  expect([status, json.error.code, stateOf(repo)]).toEqual([2, code, before]);
});

test("a conflict is listed, and exits with 1", async () => {
  const { repo, run } = await savedThenChanged();
  repo.commit("later");
  expect(run("restore", "--yes")).toMatchObject({ status: 1, stdout: expect.stringMatching(/conflict +src\/a/) });
});

test("git variables in the environment do not redirect a save or a restore", async () => {
  const other = TestRepo.create({ other: "0" });
  const untouched = filesOf(new TestRepo(other.path(".git")));
  const env = { GIT_DIR: other.path(".git"), GIT_INDEX_FILE: other.path(".git/index"), GIT_WORK_TREE: other.root };
  const repo = TestRepo.create({ a: "0" });
  repo.write({ a: "1" }).git("add", "a");
  const saved = stateOf(repo);
  checkpoint(repo.root, ["save"], { env });
  discardEdits(repo);
  checkpoint(repo.root, ["restore", "--yes"], { env });
  expect([stateOf(repo), filesOf(new TestRepo(other.path(".git")))]).toEqual([saved, untouched]);
});

test("diff counts commits and uncommitted work, under any name, and shows no secret", async () => {
  const odd = '-é "x"\n*';
  const repo = TestRepo.create({ a: lines(3), committed: "0\n", same: "0\n", binary: "\0" });
  const first = await save(repo.write({ same: "1\n", [odd]: "1\n" }), { title: "First" });
  repo.commit("later", { committed: "1\n" });
  const second = await save(repo.write({ a: lines(4, { 1: "x" }), [odd]: null, binary: "\0\0", ".env": "hush" }), {
    title: "Second",
  });
  const files = [
    { path: odd, change: "deleted", added: 0, removed: 1 },
    { path: "a", change: "modified", added: 2, removed: 1 },
    { path: "binary", change: "modified", added: null, removed: null },
    { path: "committed", change: "modified", added: 1, removed: 1 },
  ];
  const objects = repo.git("count-objects");
  expect(checkpoint(repo.root, ["diff", first.id, "--stat", "--json"]).json.files).toEqual(files);
  expect(checkpoint(repo.root, ["diff", first.id, second.id, "--json"]).json.files).toEqual(files);
  expect(checkpoint(repo.root, ["diff", first.id]).stdout).not.toContain("hush");
  expect(checkpoint(repo.root, ["diff", second.id])).toMatchObject({ status: 0, stdout: "" });
  expect(repo.git("count-objects")).toBe(objects);
});

test("a piped diff is a patch that git applies, whatever the user's diff settings", async () => {
  const repo = TestRepo.create({ "dos file": "0\r\n", gone: "0\n" });
  await save(repo);
  const saved = filesOf(repo);
  const config = new TestRepo().write({
    config: "[diff]\nexternal = false\n[color]\nui = always\n[core]\nautocrlf = input\n",
  });
  repo.write({ "dos file": "1\r\n", gone: null, "new/é": "1" });
  const { stdout } = checkpoint(repo.root, ["diff"], { env: { GIT_CONFIG_GLOBAL: config.path("config") } });
  gitWithInput(repo, stdout, "apply", "--reverse", "--whitespace=nowarn");
  expect(filesOf(repo)).toEqual(saved);
});

test("unsaved text is named by restore, and printed by diff", async () => {
  const repo = TestRepo.create({ a: "0" });
  await save(repo, withUnsaved({ path: null, text: "typed" }));
  expect(checkpoint(repo.root, ["restore"]).stderr).toContain("--unsaved");
  expect(checkpoint(repo.root, ["diff", "--unsaved"]).stdout).toBe("==> Untitled-1 <==\ntyped\n");
});

test("pause prints the command that brings the work back", async () => {
  const { repo, run } = await savedThenChanged();
  const before = stateOf(repo);
  expect([run("pause").status, run("pause", "--dry-run").status, stateOf(repo), refsOf(repo).length]).toEqual([
    2,
    0,
    before,
    1,
  ]);
  const [, command] = /: checkpoint (restore .*)/.exec(run("pause", "Side quest", "--yes").stdout);
  expect(repo.git("status", "--short")).toBe("");
  run(...command.split(" "), "--yes");
  expect(stateOf(repo)).toEqual(before);
});

test("fork prints only paths, and unfork keeps the one that holds work", async () => {
  const { run } = await savedThenChanged();
  const forks = run("fork", "--count", "2", "--into", temporaryFolder()).stdout.trim().split("\n");
  expect(forks.map((root) => new TestRepo(root).read("src/a"))).toEqual(["saved\n", "saved\n"]);
  new TestRepo(forks[0]).write({ b: "work" });
  expect(run("unfork", forks[0], "--yes")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("uncommitted changes (b)"),
  });
  expect(run("unfork", "work-fork-2", "--yes").status).toBe(0);
  expect([forks.map((root) => existsSync(root)), run("fork", "--list", "--json").json.length]).toEqual([
    [true, false],
    1,
  ]);
});

test("a note lost to git clean is listed, shown, restored and put back by its id", async () => {
  const { repo, id, run } = await savedThenChanged();
  repo.git("clean", "-xfdq");
  expect(run("recover", "--json").json).toMatchObject([{ id, why: "lost" }]);
  expect(run("show", id, "--json").json.title).toBe("Work");
  expect([run("restore", id, "--yes").status, repo.read("src/new")]).toEqual([0, "saved\n"]);
  expect([run("recover", id).status, run("list", "--json").json[0].id]).toEqual([0, id]);
});

test("delete asks first, and says how to take it back", async () => {
  const { id, run } = await savedThenChanged();
  expect([run("delete", id).status, run("delete", id, "--dry-run").status, run("list", "--json").json.length]).toEqual([
    2, 0, 1,
  ]);
  const [, command] = /: checkpoint (recover .*)/.exec(run("delete", id, "--yes").stdout);
  expect(run("list", "--json").json).toEqual([]);
  run(...command.split(" "));
  expect(run("list", "--json").json).toHaveLength(1);
});

test("outside a repository, delete says that it is for good", () => {
  const { root } = new TestRepo();
  const { id } = checkpoint(root, ["save", "Plain", "--json"]).json;
  expect(checkpoint(root, ["delete", id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot be recovered"),
  });
  expect([checkpoint(root, ["delete", id, "--yes"]).status, checkpoint(root, ["list", "--json"]).json]).toEqual([
    0,
    [],
  ]);
});
