import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

const start = () => TestRepo.create({ "src/router.ts": "one\ntwo\nthree\n", "README.md": "hello\n" });
const run = (repo: TestRepo, ...args: string[]) => checkpoint(repo.root, args);
const save = (repo: TestRepo, ...args: string[]) => run(repo, "save", ...args, "--json").json;
const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");

describe("save", () => {
  test("records every field, and touches nothing of git's", () => {
    const repo = start().write({ "README.md": "edited\n" });
    const before = [
      repo.git("status", "--porcelain"),
      readFileSync(repo.path(".git/index")),
      repo.git("stash", "list"),
    ];
    const options = {
      goal: "Route chats",
      state: "Half done",
      context: "See the design",
      next: "Reproduce",
      verified: "Unit tests pass",
    };
    const more = {
      "not-verified": "Safari",
      decision: "Use a map",
      open: "Who owns it?",
      avoid: "Polling",
      agent: "codex",
    };
    const flags = Object.entries({ ...options, ...more }).flatMap(([name, value]) => [`--${name}`, value]);
    const saved = checkpoint(repo.path("src"), [
      "save",
      "Chat routing",
      ...flags,
      "--next",
      "Ship",
      "--file",
      "router.ts:2",
      "--json",
    ]).json;
    expect(saved).toMatchObject({
      id: expect.stringMatching(/^\d{8}-\d{6}-chat-routing$/),
      path: `.agents/checkpoints/${saved.id}.md`,
      title: "Chat routing",
      branch: "main",
      baseCommit: repo.head(),
      author: "codex",
      goal: "Route chats",
      state: "Half done",
      context: "See the design",
      nextStep: "Reproduce",
      next: ["Reproduce", "Ship"],
      verified: ["Unit tests pass"],
      notVerified: ["Safari"],
      decisions: ["Use a map"],
      open: ["Who owns it?"],
      avoid: ["Polling"],
      files: [
        { path: "src/router.ts", line: 2 },
        { path: "README.md", line: null },
      ],
      problems: [],
      freshness: { verdict: "fresh", commitsSince: 0 },
    });
    expect([
      repo.git("status", "--porcelain"),
      readFileSync(repo.path(".git/index")),
      repo.git("stash", "list"),
    ]).toEqual(before);
    const { notices: _, ...listed } = saved;
    expect(run(repo, "list", "--json").json).toEqual([listed]);
  });

  test("with no typing is valid, names the work and claims nothing", () => {
    const repo = start().write({ "src/router.ts": "edited" });
    expect(save(repo)).toMatchObject({ title: "Work on router.ts", nextStep: null, verified: [] });
    expect(run(repo, "validate", "--strict").status).toBe(0);
  });

  test("takes a file that the next step names into play", () => {
    expect(save(start(), "--next", "Fix `src/router.ts:3`, and/or ask.").files).toEqual([
      { path: "src/router.ts", line: 3 },
    ]);
  });

  test("reads JSON from standard input, under either name of a field", () => {
    const fields = {
      title: "Piped",
      next: "One",
      not_verified: ["Two"],
      decisions: ["Three"],
      files: [{ path: "README.md", line: 1 }],
    };
    const input = Buffer.from(`\ufeff${JSON.stringify(fields)}`, "utf16le");
    expect(checkpoint(start().root, ["save", "--stdin", "--json"], { input }).json).toMatchObject({
      title: "Piped",
      nextStep: "One",
      notVerified: ["Two"],
      decisions: ["Three"],
      files: fields.files,
    });
  });

  test.each([
    [["--stdin"], "{", /not JSON/],
    [["--stdin"], '{"nxet": "x"}', /"nxet" is not a field/],
    [["--stdin"], '{"next": 3}', /"next" must be/],
    [["--expires-in", "-1"], "", /cannot expire/],
    [["--file", "../outside.txt"], "", /outside the repository/],
    [["--file", ".git/config"], "", /outside the repository/],
    [["--file", "src"], "", /is a folder/],
    [["--format", "yaml"], "", /agent-handoff/],
    [["--nxet", "x"], "", /Did you mean --next/],
    [["-C", "nowhere"], "", /no folder/],
  ])("refuses %j %s, and writes nothing", (args, input, message) => {
    const repo = start();
    const { status, stdout, stderr } = checkpoint(repo.root, ["save", ...args], { input });
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).toContain("Hint:");
    expect(repo.exists(".agents")).toBe(false);
  });

  test("keeps a hard title whole, under a short and legal name", () => {
    const repo = start();
    for (const title of ["CON", "a/b\\c: 🎉 <x>?", "long ".repeat(200).trim(), "ルーティング"]) {
      const saved = save(repo, title);
      expect(saved.title).toBe(title);
      expect(saved.id).toMatch(/^[\p{L}\p{N}-]{1,100}$/u);
    }
  });

  test("lets no credential from a commit subject or a remote reach the note", () => {
    const repo = start();
    repo.git("remote", "add", "origin", `https://me:${token}@example.invalid/x.git`);
    repo.commit(`use ${token}`);
    expect(repo.read(save(repo).path)).not.toContain(token);
  });

  test("uses the folder's repository whatever GIT_DIR says", () => {
    const [repo, other] = [start(), TestRepo.create({ x: "x" })];
    const env = { GIT_DIR: other.path(".git"), GIT_INDEX_FILE: other.path(".git/index"), GIT_WORK_TREE: other.root };
    expect(checkpoint(other.root, ["-C", repo.root, "save", "--json"], { env }).json.baseCommit).toBe(repo.head());
    expect([other.git("for-each-ref", "refs/checkpoints"), other.exists(".agents")]).toEqual(["", false]);
  });

  test("dozens at once each get a whole note and snapshot", async () => {
    const repo = start().write({ "README.md": "edited" });
    const steps = Array.from({ length: 24 }, (_, n) => `step ${n}`);
    await Promise.all(
      steps.map((step) =>
        promisify(execFile)(process.execPath, [CLI, "save", "Same", "--next", step], { cwd: repo.root }),
      ),
    );
    const listed = run(repo, "list", "--json").json;
    expect(listed.map(({ nextStep }) => nextStep).sort()).toEqual(steps.sort());
    const refs = repo.git("for-each-ref", "refs/checkpoints");
    expect(listed.filter(({ snapshot }) => !refs.includes(snapshot))).toEqual([]);
    expect(repo.git("status", "--porcelain")).toBe(" M README.md");
  });

  test("works on a detached HEAD, in a merge, with no commit, no repository and no git", () => {
    const repo = start();
    repo.git("switch", "-qc", "side");
    repo.commit("side", { "README.md": "side" });
    repo.git("switch", "-q", "--detach", "main");
    repo.commit("detached", { "README.md": "detached" });
    expect(() => repo.git("merge", "side")).toThrow();
    const merging = save(repo);
    expect(merging).toMatchObject({ branch: null, freshness: { verdict: "fresh" } });
    expect(repo.read(merging.path)).toContain("A merge is in progress, with 1 file in conflict.");
    expect(save(TestRepo.create().write({ "a.txt": "a" }))).toMatchObject({ branch: "main", baseCommit: null });
    expect(save(new TestRepo())).toMatchObject({
      freshness: { verdict: "unknown" },
      notices: [{ code: "no-repository" }],
    });
    const withoutGit = checkpoint(start().root, ["save"], { env: { PATH: "" } });
    expect([withoutGit.status, withoutGit.stderr]).toEqual([0, expect.stringContaining("Git was not found")]);
  });

  test("hands typed words back when it cannot write", () => {
    const [repo, temporary] = [start().write({ ".agents": "a file" }), new TestRepo()];
    const env = { TMPDIR: temporary.root, TEMP: temporary.root };
    const { status, stderr } = checkpoint(repo.root, ["save", "Title", "--next", "Precious words"], { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining("a file stands where a folder is needed")]);
    expect(readFileSync(/kept in (.*)/.exec(stderr)[1], "utf8")).toContain("Precious words");
  });

  test("writes nothing through a link that leaves the repository", () => {
    const [repo, outside] = [start(), new TestRepo()];
    symlinkSync(outside.root, repo.path(".agents"));
    expect(run(repo, "save").stderr).toContain("leads out of the repository");
    expect(readdirSync(outside.root)).toEqual([]);
  });

  test("keeps the note when only the snapshot cannot be stored", () => {
    const repo = start().write({ ".git/refs/checkpoints": "in the way" });
    expect(save(repo, "--next", "Kept")).toMatchObject({
      nextStep: "Kept",
      snapshot: null,
      notices: expect.arrayContaining([expect.objectContaining({ code: "snapshot-failed" })]),
    });
  });
});

describe("where notes go", () => {
  test("they are private until shared, and say so once", () => {
    const repo = start();
    expect(run(repo, "save").stderr).toContain("checkpoint share");
    expect(run(repo, "save").stderr).toBe("");
    const untracked = () =>
      repo
        .git("status", "--porcelain", "-uall")
        .split("\n")
        .filter((line) => line.endsWith(".md")).length;
    expect(untracked()).toBe(0);
    expect(run(repo, "share").status).toBe(0);
    expect(untracked()).toBe(2);
    expect(save(repo).files).toEqual([]);
    run(repo, "unshare");
    expect(untracked()).toBe(0);
  });

  test("sharing says what still stands in the way", () => {
    const repo = start();
    run(repo, "share");
    run(repo, "save");
    repo.commit("notes");
    expect(run(repo, "unshare").stderr).toContain("git rm -r --cached");
    repo.write({ ".gitignore": ".agents/\n" });
    expect(run(repo, "share").stderr).toContain("Another ignore rule");
  });

  test("a folder that exists is left as it is", () => {
    const repo = start().write({ ".agents/checkpoints/README.md": "ours" });
    run(repo, "save");
    expect(repo.exists(".agents/checkpoints/.gitignore")).toBe(false);
  });

  test("current.md is replaced, and another tool's is moved aside", () => {
    const theirs = "# Theirs\n\n## Next step\n- Keep me\n";
    const repo = start().write({ ".agents/checkpoints/current.md": theirs });
    save(repo, "One", "--current");
    expect(save(repo, "Two", "--current").id).toBe("current");
    const listed = run(repo, "list", "--json").json;
    expect(listed.map(({ title }) => title)).toEqual(["Two", "Theirs"]);
    expect(repo.read(listed[1].path)).toBe(theirs);
  });

  test("a private note is ignored, lives in the main checkout, and replaces only our own", () => {
    const repo = start().write({ ".private/topic.md": "Somebody's scratch pad\n" });
    const linked = repo.addWorktree("side");
    save(linked, "Topic", "--format", "private", "--next", "One");
    save(linked, "Topic", "--format", "private", "--next", "Two");
    expect(repo.read(".private/topic.md")).toBe("Somebody's scratch pad\n");
    expect(run(linked, "list", "--json").json).toMatchObject([{ id: "topic-2", nextStep: "Two", branch: "side" }]);
    expect(repo.git("status", "--porcelain", "-uall")).toBe("?? .private/topic.md");
  });

  test("a topic's note hands on what lasts, and keeps its place when a save has no next step", () => {
    const repo = start();
    const topic = (...args: string[]) => save(repo, "Topic", "--format", "private", ...args);
    topic("--next", "One", "--decision", "Poll", "--avoid", "Sockets", "--verified", "Lint");
    expect(topic("--next", "Two", "--decision", "Cache")).toMatchObject({
      id: "topic",
      decisions: ["Poll", "Cache"],
      avoid: ["Sockets"],
      verified: [],
    });
    topic();
    expect(run(repo, "resume").stdout).toMatch(/^Next step, as written .*> Two$/m);
  });

  test("the repository's settings choose the folder and the format", () => {
    const repo = start().write({
      ".agents/checkpoints.json": '{ "folder": "notes/checkpoints", "expiresInDays": 0, "snapshots": false }',
    });
    expect(save(repo)).toMatchObject({
      path: expect.stringMatching(/^notes\//),
      expiresAt: "never",
      pinned: false,
      snapshot: null,
    });
    repo.write({ ".agents/checkpoints.json": '{ "format": "claude" }' });
    expect(save(repo).path).toMatch(/^\.claude\/checkpoints\//);
  });
});

test("a title cut from a goal holds no part of a credential", () => {
  const repo = start();
  const { path } = save(repo, "--goal", `Rotate the deploy credential for the staging box now ${token}`);
  expect(path + repo.read(path)).not.toContain("ghp");
});

test("an update without git leaves the note and its snapshot as they were", () => {
  const repo = start().write({ "README.md": "edited\n" });
  const { path } = save(repo);
  const before = repo.read(path);
  const result = checkpoint(repo.root, ["update", "--next", "Later", "--json"], { env: { PATH: repo.root } });
  expect(result.json.error).toMatchObject({ code: "no-git", hint: expect.stringContaining("What you typed") });
  expect(repo.read(path)).toBe(before);
});

describe("a task", () => {
  test("goes on until the title or the goal changes, and old next steps are never passed off as new", () => {
    const repo = start();
    const first = save(repo, "Routing", "--goal", "Route chats", "--next", "Old step");
    const second = save(repo);
    expect(second).toMatchObject({ continues: first.id, title: "Routing", goal: "Route chats", nextStep: null });
    expect(run(repo, "resume").stdout).toMatch(/as written in an earlier checkpoint: > Old step/);
    expect(save(repo, "Something else")).toMatchObject({ continues: null, goal: null });
    expect(save(repo, "Back again", "--continues", second.id).continues).toBe(second.id);
    expect(save(repo, "--new-task").continues).toBeNull();
  });
});

describe("update", () => {
  test("makes it fresh, keeps every word, follows renames, and dates old checks", () => {
    const repo = start();
    const saved = save(repo, "Routing", "--next", "Old step", "--verified", "Tests pass", "--file", "src/router.ts:2");
    repo.write({
      [saved.path]: repo.read(saved.path).replace("## Next Step", "## Mine\n\nTyped by hand.\n\n## Next Step"),
    });
    repo.commit("move", { "src/router.ts": null, "lib/router.ts": "zero\none\ntwo\nthree\n" });
    const updated = run(repo, "update", "--next", "New step", "--json").json;
    expect(updated).toMatchObject({
      id: saved.id,
      baseCommit: repo.head(),
      nextStep: "New step",
      files: [{ path: "lib/router.ts", line: 3 }],
      verified: [expect.stringContaining(saved.baseCommit.slice(0, 7))],
      freshness: { verdict: "fresh" },
    });
    expect(repo.read(saved.path)).toMatch(/Old step[\s\S]*Typed by hand/);
    expect(updated.snapshot).not.toBe(saved.snapshot);
  });

  test("never falls on another branch's checkpoint", () => {
    const repo = start();
    repo.git("switch", "-qc", "topic");
    repo.commit("topic");
    const { id, path } = save(repo);
    const before = repo.read(path);
    repo.git("switch", "-q", "main");
    expect([run(repo, "update").status, run(repo, "update", id).status]).toEqual([2, 2]);
    expect(repo.read(path)).toBe(before);
  });

  test("several at once lose no word", async () => {
    const repo = start();
    save(repo);
    const decisions = ["one", "two", "three", "four", "five", "six"];
    await Promise.all(
      decisions.map((text) =>
        promisify(execFile)(process.execPath, [CLI, "update", "--decision", text], { cwd: repo.root }),
      ),
    );
    expect(run(repo, "show", "--json").json.decisions.sort()).toEqual(decisions.sort());
  });

  test("of a note that is gone says so", () => {
    const repo = start();
    const { id, path } = save(repo);
    rmSync(repo.path(path));
    expect(run(repo, "update", id).status).toBe(2);
    expect(repo.exists(path)).toBe(false);
  });
});
