import { chmodSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listMatching } from "../../src/core/actions/list/list";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { pinCheckpoint, renameCheckpoint, updateCheckpoint } from "../../src/core/actions/save/update";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { judgeCheckpoints } from "../../src/core/freshness/check";
import { openProject } from "../../src/core/project/project";
import { TestRepo, temporaryFolder } from "../support/repo";

const lines = (name: string, last = "") =>
  `${Array.from({ length: 30 }, (_, n) => `${name} ${n}`).join("\n")}\n${last}`;
const start = (...options: string[]) =>
  TestRepo.create({ "src/a.ts": lines("a"), "src/b.ts": lines("b"), "other.txt": "other\n" }, ...options);

async function save(repo: TestRepo, paths = ["src/a.ts"], more = {}) {
  const files = paths.map((path) => ({ path, line: null }));
  return (await saveCheckpoint(await openProject(repo.root), { files, snapshot: false, ...more })).checkpoint;
}

async function judged(repo: TestRepo, options = {}) {
  const project = await openProject(repo.root, options);
  const [checkpoint] = await judgeCheckpoints(project, listCheckpoints(project));
  const { verdict, reasons, files, commitsSince, summary, madeHere } = checkpoint.freshness;
  const changes = Object.fromEntries(
    files.map((file) => [file.path, [file.change, file.renamedTo].filter(Boolean).join(" ")]),
  );
  const codes = reasons.map(({ code }) => code);
  return { verdict, codes, changes, commitsSince, summary, madeHere, base: checkpoint.basis.baseCommit };
}

describe("a file in play", () => {
  const edited = lines("a", "edit\n");
  const cases: [string, boolean, (repo: TestRepo) => unknown, string, string][] = [
    ["untouched", false, () => {}, "unchanged", "fresh"],
    ["still holding the saved edit", true, () => {}, "unchanged", "fresh"],
    ["staged since", true, (repo) => repo.git("add", "-A"), "unchanged", "fresh"],
    ["committed as saved", true, (repo) => repo.commit("done"), "unchanged", "drifted"],
    [
      "beside a commit to another file",
      false,
      (repo) => repo.commit("x", { "other.txt": "2" }),
      "unchanged",
      "drifted",
    ],
    ["edited", false, (repo) => repo.write({ "src/a.ts": edited }), "edited", "drifted"],
    [
      "committed as saved, then edited",
      true,
      (repo) => repo.commit("done") && repo.write({ "src/a.ts": "x" }),
      "edited",
      "drifted",
    ],
    ["changed by a commit", false, (repo) => repo.commit("x", { "src/a.ts": edited }), "modified", "stale"],
    [
      "changed and changed back",
      false,
      (repo) => repo.commit("x", { "src/a.ts": edited }) && repo.git("revert", "--no-edit", "HEAD"),
      "unchanged",
      "drifted",
    ],
    ["deleted by a commit", false, (repo) => repo.commit("x", { "src/a.ts": null }), "deleted", "stale"],
    ["deleted on disk", false, (repo) => repo.write({ "src/a.ts": null }), "deleted", "stale"],
    ["replaced by a folder", false, (repo) => repo.write({ "src/a.ts": null, "src/a.ts/x": "x" }), "deleted", "stale"],
    ["stashed", true, (repo) => repo.git("stash"), "work-missing", "stale"],
    ["moved on disk", true, (repo) => renameSync(repo.path("src/a.ts"), repo.path("c.ts")), "renamed c.ts", "drifted"],
    [
      "renamed by a commit",
      false,
      (repo) => repo.git("mv", "src/a.ts", "c.ts") + repo.commit("x"),
      "renamed c.ts",
      "drifted",
    ],
    [
      "renamed twice and changed",
      false,
      (repo) =>
        repo.commit("x", { "src/a.ts": null, "c.ts": edited }) && repo.commit("y", { "c.ts": null, "d.ts": edited }),
      "renamed d.ts",
      "stale",
    ],
    [
      "edited under assume-unchanged",
      false,
      (repo) => repo.git("update-index", "--assume-unchanged", "src/a.ts") + repo.write({ "src/a.ts": edited }),
      "edited",
      "drifted",
    ],
    [
      "edited under skip-worktree",
      false,
      (repo) => repo.git("update-index", "--skip-worktree", "src/a.ts") + repo.write({ "src/a.ts": edited }),
      "edited",
      "drifted",
    ],
    [
      "left out of a sparse checkout",
      false,
      (repo) => repo.git("sparse-checkout", "set", "docs", ".agents"),
      "unchanged",
      "fresh",
    ],
    ["made executable", false, (repo) => chmodSync(repo.path("src/a.ts"), 0o755), "unchanged", "fresh"],
    [
      "given CRLF that git converts",
      true,
      (repo) =>
        repo.git("config", "core.autocrlf", "true") + repo.write({ "src/a.ts": edited.replaceAll("\n", "\r\n") }),
      "unchanged",
      "fresh",
    ],
  ];
  test.each(cases)("%s", async (_, wasDirty, act, change, verdict) => {
    const repo = start();
    // Settings that must not change an answer.
    for (const setting of [
      "diff.renames=false",
      "status.showUntrackedFiles=no",
      "log.showRoot=false",
      "color.ui=always",
    ]) {
      repo.git("config", ...setting.split("="));
    }
    if (wasDirty) repo.write({ "src/a.ts": edited });
    await save(repo);
    act(repo);
    expect(await judged(repo)).toMatchObject({ verdict, changes: { "src/a.ts": change } });
  });

  test("a new file that was lost is missing work, and a saved deletion that stands is unchanged", async () => {
    const repo = start().write({ "new.ts": "new", "src/b.ts": null });
    await save(repo, []);
    repo.write({ "new.ts": null });
    expect(await judged(repo)).toMatchObject({
      verdict: "stale",
      changes: { "new.ts": "work-missing", "src/b.ts": "unchanged" },
    });
  });

  test("saved work is recognised when git commits it with the CRLF that the file always had", async () => {
    const repo = TestRepo.create({ "a.txt": "one\r\n" }).write({ "a.txt": "one\r\ntwo\r\n" });
    repo.git("config", "core.autocrlf", "true");
    await save(repo, []);
    repo.commit("as saved");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", changes: { "a.txt": "unchanged" } });
    repo.commit("more", { "a.txt": "one\r\nthree\r\n" });
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("an empty file is not taken for another empty one", async () => {
    const repo = TestRepo.create({ "a/__init__.py": "" });
    await save(repo, ["a/__init__.py"]);
    repo.write({ "a/__init__.py": null, "unrelated.txt": "" });
    expect((await judged(repo)).changes).toEqual({ "a/__init__.py": "deleted" });
  });

  test("ignored and secret-like files have no fingerprint and decide nothing", async () => {
    const repo = TestRepo.create({ ".gitignore": "out/\n", "a.ts": "a" }).write({ "out/x.js": "1", ".env": "A=1" });
    const checkpoint = await save(repo, ["a.ts", "out/x.js"]);
    expect(checkpoint.note.state?.fingerprints?.map(({ path }) => path)).toEqual(["a.ts"]);
    repo.write({ "out/x.js": "2", ".env": "A=2" });
    expect(await judged(repo)).toMatchObject({
      verdict: "fresh",
      changes: { "out/x.js": "unknown", ".env": "unknown" },
    });
  });

  test("one that has outgrown the limit cannot be called fresh", async () => {
    const repo = TestRepo.create({ ".agents/checkpoints.json": '{"maxFileMegabytes": 0.001}' }).write({
      "log.txt": "1",
    });
    await save(repo, []);
    repo.write({ "log.txt": "1".repeat(2000) });
    expect(await judged(repo)).toMatchObject({ verdict: "unknown", codes: ["cannot-tell"] });
  });

  test("a symlink is compared by its target, and nothing is read through one", async () => {
    const outside = new TestRepo().write({ "a.ts": lines("a") });
    const repo = start();
    symlinkSync("other.txt", repo.path("link"));
    await save(repo);
    repo.write({ src: null });
    symlinkSync(outside.root, repo.path("src"));
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": "deleted", link: "unchanged" });
  });

  test("odd names are followed exactly", async () => {
    const names = ["a b.ts", 'q"uote.ts', "-dash.ts", "*.ts", "日本語.ts", "line\nfeed.ts", ":colon.ts"];
    const repo = TestRepo.create(Object.fromEntries(names.map((name) => [name, lines(name)])));
    await save(repo, names);
    repo.commit(
      "x",
      Object.fromEntries(
        names.flatMap((name) => [
          [name, null],
          [`to/${name}`, lines(name, "x")],
        ]),
      ),
    );
    expect((await judged(repo)).changes).toEqual(Object.fromEntries(names.map((name) => [name, `renamed to/${name}`])));
  });
});

describe("the verdict", () => {
  test("counts commits, but not those that touch only notes", async () => {
    const repo = start();
    const { path } = await save(repo, []);
    repo.git("add", "-f", path);
    repo.commit("keep the note");
    expect(await judged(repo)).toMatchObject({ verdict: "fresh", commitsSince: 0, summary: "" });
    repo.commit("work", { "other.txt": "2" });
    expect(await judged(repo)).toMatchObject({
      verdict: "stale",
      commitsSince: 1,
      codes: ["head-moved"],
      madeHere: true,
    });
  });

  test("tells pulled commits from those made here", async () => {
    const origin = start();
    const repo = cloneOf(origin);
    await save(repo);
    for (const n of [1, 2, 3]) origin.commit(`work ${n}`, { "src/a.ts": lines("a", `${n}`) });
    repo.git("pull", "-q");
    expect(await judged(repo)).toMatchObject({ madeHere: false, summary: "3 commits since · a.ts changed" });
  });

  test("lets content decide after an amend or a rebase", async () => {
    const repo = start();
    repo.git("switch", "-qc", "topic");
    repo.commit("topic", { "src/a.ts": "topic" });
    await save(repo);
    repo.git("switch", "-q", "main");
    repo.commit("main", { "other.txt": "2" });
    repo.git("rebase", "-q", "main", "topic");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", codes: ["head-moved", "history-rewritten"] });
    repo.write({ "src/a.ts": "amended" }).git("commit", "-qa", "--amend", "--no-edit");
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("a reworded commit does not make a note with no files stale", async () => {
    const repo = start();
    await save(repo, []);
    repo.git("commit", "-q", "--amend", "-m", "better words");
    expect((await judged(repo)).verdict).toBe("drifted");
  });

  test("a reset is a move too", async () => {
    const repo = start();
    repo.commit("second", { "other.txt": "2" });
    await save(repo, []);
    repo.git("reset", "-q", "--hard", "HEAD~");
    expect(await judged(repo)).toMatchObject({ verdict: "stale", commitsSince: 0, summary: "HEAD moved back" });
  });

  test("is elsewhere only while the branch exists unmerged", async () => {
    const repo = start();
    repo.git("switch", "-qc", "topic");
    repo.commit("topic", { "src/a.ts": "topic" });
    await save(repo);
    repo.git("switch", "-q", "main");
    expect(await judged(repo)).toMatchObject({ verdict: "elsewhere", codes: ["branch-mismatch"], summary: "on topic" });
    repo.git("merge", "-q", "topic");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", codes: ["branch-mismatch"] });
    repo.git("reset", "-q", "--hard", "HEAD~");
    repo.git("branch", "-qD", "topic");
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("expires, unless pinned", async () => {
    const later = { now: () => new Date(Date.now() + 31 * 86_400_000) };
    const [plain, pinned] = [start(), start()];
    await save(plain);
    await save(pinned, undefined, { pinned: true });
    expect(await judged(plain, later)).toMatchObject({ verdict: "stale", codes: ["expired"] });
    expect((await judged(pinned, later)).verdict).toBe("fresh");
  });

  test("paused work is not stale for being put away", async () => {
    const repo = start().write({ "src/a.ts": "edit" });
    await save(repo, [], { paused: true });
    repo.git("checkout", ".");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", codes: ["work-missing"] });
  });

  test.each([1, 150])("a search that finds %i earlier checkpoints still knows of the pause", async (amount) => {
    const repo = start().write({ "src/a.ts": "edit" });
    const { path } = await save(repo, [], { title: "Coupons" });
    for (let copy = 1; copy < amount; copy++) repo.write({ [path.replace(/\.md$/, `-${copy}.md`)]: repo.read(path) });
    const pause = await save(repo, [], { title: "Lunch", paused: true });
    repo.git("checkout", ".");
    const { checkpoints } = await listMatching(await openProject(repo.root), { search: "Coupons" });
    expect(checkpoints.map(({ freshness }) => [freshness.verdict, freshness.pausedIn])).toEqual(
      Array(amount).fill(["drifted", pause.id]),
    );
  });

  test("goes by fingerprints in a clone that lacks the base", async () => {
    const origin = start();
    const { path } = await save(origin);
    origin.git("add", "-f", path);
    origin.commit("note");
    const repo = cloneOf(origin, "--depth=1");
    expect(await judged(repo)).toMatchObject({
      verdict: "drifted",
      commitsSince: null,
      codes: ["head-moved", "base-commit-missing"],
    });
    repo.commit("move", { "src/a.ts": null, "c.ts": lines("a") });
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", changes: { "src/a.ts": "renamed c.ts" } });
    repo.commit("x", { "src/a.ts": "x" });
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("works before the first commit, and with SHA-256 ids", async () => {
    const repo = TestRepo.create(undefined, "--object-format=sha256").write({ "a.ts": "a" });
    await save(repo, []);
    expect((await judged(repo)).verdict).toBe("fresh");
    repo.commit("first");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", commitsSince: 1 });
    repo.commit("second", { "a.ts": "b" });
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test("is unknown with no repository, and where git may not run", async () => {
    const folder = new TestRepo().write({ "src/a.ts": "a" });
    await save(folder);
    expect(await judged(folder)).toMatchObject({
      verdict: "unknown",
      codes: ["cannot-tell"],
      changes: { "src/a.ts": "unknown" },
    });
    const repo = start();
    await save(repo);
    const runs: unknown[] = [];
    expect((await judged(repo, { mayRunGit: false, onGitRun: (run) => runs.push(run) })).verdict).toBe("unknown");
    expect(runs).toEqual([]);
  });

  test("takes as many git processes for many notes and bases as for a few", async () => {
    const repo = start();
    const processes = async () => {
      let runs = 0;
      await judged(repo, { onGitRun: () => runs++ });
      return runs;
    };
    const grow = async (notes: number) => {
      for (let n = 0; n < notes; n++) {
        await save(repo);
        repo.write({
          [`.claude/checkpoints/${notes}-${n}.md`]: `# Note\n\nCommit: ${repo.head()}\n\n## Next\n- Edit src/b.ts\n`,
        });
        repo.commit("work", { "src/a.ts": lines("a", `${notes} ${n}`) });
      }
    };
    await grow(3);
    const few = await processes();
    await grow(12);
    expect(await processes()).toBe(few);
  });
});

describe("another tool's note", () => {
  const note = (head: string, files = "- `src/a.ts`") =>
    `# Handoff\n\n${head}\n\n## Files\n${files}\n\n## Next steps\n- Go on\n`;
  const past = (repo: TestRepo, path: string, date: string) =>
    utimesSync(repo.path(path), new Date(date), new Date(date));
  const dated = () => {
    const repo = TestRepo.create();
    const first = repo.commit("one", { "src/a.ts": lines("a") }, "2026-01-01T12:00:00Z");
    const second = repo.commit("two", { "other.txt": "1" }, "2026-02-01T12:00:00Z");
    return { repo, first, second };
  };

  test("is judged from the commit that it names", async () => {
    const repo = start();
    const base = repo.head();
    repo.write({ "HANDOFF.md": note(`Commit: ${base.slice(0, 7)}`) });
    expect(await judged(repo)).toMatchObject({ verdict: "fresh", base, codes: [] });
    repo.commit("x", { "src/a.ts": null, "lib/a.ts": lines("a", "more") });
    expect(await judged(repo)).toMatchObject({ verdict: "stale", changes: { "src/a.ts": "renamed lib/a.ts" } });
  });

  test("is unknown when git does not have that commit", async () => {
    const repo = start().write({ "HANDOFF.md": note("Commit: abc1234") });
    expect(await judged(repo)).toMatchObject({ verdict: "unknown", codes: ["base-commit-missing"] });
  });

  test("takes the commit that brought it, also in a fresh clone", async () => {
    const origin = start();
    const base = origin.commit("hand off", { "HANDOFF.md": note(""), "src/a.ts": "with the note" });
    expect(await judged(cloneOf(origin))).toMatchObject({ verdict: "fresh", base, codes: ["base-inferred"] });
    origin.commit("later", { "src/a.ts": "later" });
    expect(await judged(cloneOf(origin))).toMatchObject({ verdict: "stale", base });
    expect((await judged(cloneOf(origin, "--depth=1"))).verdict).toBe("unknown");
    origin.git("config", "uploadpack.allowFilter", "true");
    expect(await judged(cloneOf(origin, "--filter=blob:none"))).toMatchObject({
      verdict: "stale",
      changes: { "src/a.ts": "modified" },
    });
  });

  test("takes the last commit before it was written, even within one second", async () => {
    const repo = start();
    const base = repo.head();
    repo.write({ "HANDOFF.md": note(""), "src/a.ts": "later" }).git("commit", "-qam", "later");
    expect(await judged(repo)).toMatchObject({ verdict: "stale", base });
  });

  test("its date beats a later modification time and a later commit", async () => {
    const { repo, first } = dated();
    repo.write({ "HANDOFF.md": note("Date: 2026-01-15") });
    expect(await judged(repo)).toMatchObject({ base: first, commitsSince: 1 });
    repo.commit("add the note", {}, "2026-03-01T12:00:00Z");
    expect(await judged(repo)).toMatchObject({ base: first, commitsSince: 1 });
  });

  test("has no base when it is older than every commit", async () => {
    const { repo } = dated();
    repo.write({ "HANDOFF.md": note("Date: 2025-06-01") });
    expect(await judged(repo)).toMatchObject({ verdict: "unknown", base: null });
  });

  test("follows a file that it calls uncommitted", async () => {
    const { repo, second } = dated();
    repo.write({ "src/a.ts": "half done", "HANDOFF.md": note(`Commit: ${second}\nUncommitted: src/a.ts`) });
    past(repo, "src/a.ts", "2026-02-02");
    past(repo, "HANDOFF.md", "2026-02-03");
    expect((await judged(repo)).verdict).toBe("fresh");
    repo.git("stash");
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": "work-missing" });
    repo.git("stash", "pop");
    repo.git("commit", "-qam", "finish it");
    expect(await judged(repo)).toMatchObject({ verdict: "drifted", changes: { "src/a.ts": "unchanged" } });
    repo.write({ "src/a.ts": "rewritten" }).git("commit", "-qam", "rewrite it");
    expect((await judged(repo)).verdict).toBe("stale");
  });

  test.each(["names", "omits"])(
    "misses its author's uncommitted work after a pull, if it %s its commit",
    async (how) => {
      const origin = start();
      const repo = cloneOf(origin);
      const commit = how === "names" ? `Commit: ${origin.head()}\n` : "";
      origin.write({ "src/a.ts": "half done" }).write({ "HANDOFF.md": note(`${commit}Uncommitted: src/a.ts`) });
      origin.git("add", "HANDOFF.md");
      origin.git("commit", "-qm", "hand off");
      repo.git("pull", "-q");
      expect((await judged(origin)).verdict).toBe("fresh");
      expect(await judged(repo)).toMatchObject({ verdict: "stale", changes: { "src/a.ts": "work-missing" } });
    },
  );

  test.each([
    ["src/a.ts", "2026-02-04", "deleted"],
    ["src/a.ts", "2026-02-02", "unchanged"],
    ["src/a.ts (deleted)", "2026-02-04", "unchanged"],
  ])("with %s uncommitted and gone since %s, finds it %s", async (words, gone, change) => {
    const repo = start();
    repo.write({ "src/a.ts": null, "HANDOFF.md": note(`Commit: ${repo.head()}\nUncommitted: ${words}`) });
    past(repo, "HANDOFF.md", "2026-02-03");
    past(repo, "src", gone);
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": change });
  });

  test("does not take a rebased earlier commit for its uncommitted work", async () => {
    const repo = start();
    repo.git("switch", "-qc", "topic");
    const base = repo.commit("topic", { "src/a.ts": "topic" });
    repo.git("switch", "-q", "main");
    repo.commit("main", { "other.txt": "2" });
    repo.git("rebase", "-q", "main", "topic");
    repo.write({ "HANDOFF.md": note(`Commit: ${base}\nUncommitted: src/a.ts`) });
    past(repo, "HANDOFF.md", "2026-02-03");
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": "work-missing" });
    repo.commit("the work", { "src/a.ts": "done" });
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": "unchanged" });
  });

  test.each(["committed", "untracked"])("a pin or a new title does not make an old %s one fresh", async (kind) => {
    const { repo } = dated();
    repo.write({ "HANDOFF.md": note("") });
    if (kind === "committed") repo.commit("hand off", {}, "2026-02-03T12:00:00Z");
    repo.write({ "src/a.ts": "later" }).gitWith({ GIT_COMMITTER_DATE: "2026-03-01T12:00:00Z" }, "commit", "-qam", "x");
    past(repo, "HANDOFF.md", kind === "committed" ? "2026-04-01" : "2026-02-03");
    const project = await openProject(repo.root);
    await pinCheckpoint(project, listCheckpoints(project)[0], true);
    await renameCheckpoint(project, listCheckpoints(project)[0], "Renamed");
    expect(await judged(repo)).toMatchObject({ verdict: "stale", commitsSince: 1 });
  });

  test("is judged by its new words when its tool rewrites it around our comment", async () => {
    const repo = start();
    const first = repo.head();
    repo.write({ "HANDOFF.md": note(`Commit: ${first}`) });
    const project = await openProject(repo.root);
    await updateCheckpoint(project, (await judgeCheckpoints(project, listCheckpoints(project)))[0]);
    const rewrite = (from: string, to: string) =>
      repo.write({ "HANDOFF.md": repo.read("HANDOFF.md").replace(from, to) });
    rewrite("Go on", "Mend src/b.ts");
    repo.commit("b", { "src/b.ts": "b" });
    expect((await judged(repo)).changes).toEqual({ "src/a.ts": "unchanged", "src/b.ts": "modified" });
    rewrite(first, repo.commit("a", { "src/a.ts": "a" }));
    expect((await judged(repo)).verdict).toBe("fresh");
  });

  test("an empty one is unknown", async () => {
    const repo = start().write({ ".agents/checkpoints/empty.md": "" });
    expect((await judged(repo)).verdict).toBe("unknown");
  });
});

function cloneOf(origin: TestRepo, ...options: string[]) {
  const folder = join(temporaryFolder(), "clone");
  origin.git("clone", "-q", ...options, `file://${origin.root}`, folder);
  return new TestRepo(folder);
}

test("a file that git has lost from its history costs only the renames", async () => {
  const repo = start();
  await save(repo);
  const lost = repo.git("rev-parse", "HEAD:src/b.ts");
  repo.commit("Move and edit", { "src/b.ts": null, "src/c.ts": lines("b", "more\n"), "src/a.ts": lines("new") });
  rmSync(repo.path(`.git/objects/${lost.slice(0, 2)}/${lost.slice(2)}`));
  expect(await judged(repo)).toMatchObject({ verdict: "stale", commitsSince: 1 });
});
