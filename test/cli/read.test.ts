import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

const start = () => TestRepo.create({ "src/router.ts": "one\ntwo\nthree\nfour\nfive\n" });
const run = (repo: TestRepo, ...args: string[]) => checkpoint(repo.root, args);
const save = (repo: TestRepo, ...args: string[]) => run(repo, "save", ...args, "--json").json;
const note = (title: string, date: string) => `# ${title}\n\nDate: ${date}\n\n## Next step\n- Go on\n`;

test("looking changes nothing", () => {
  const repo = start().write({ "HANDOFF.md": note("Theirs", "2026-01-01") });
  save(repo, "--file", "src/router.ts");
  repo.commit("later", { "src/router.ts": "later" });
  repo.write({ "src/router.ts": "later" });
  const everything = () =>
    readdirSync(repo.root, { recursive: true }).map((path) => [path, statSync(join(repo.root, `${path}`)).mtimeMs]);
  const before = everything();
  for (const command of ["list", "show", "check", "resume", "validate"]) expect(run(repo, command).stdout).not.toBe("");
  expect(everything()).toEqual(before);
});

test("check answers with its exit code", () => {
  const repo = start();
  expect(run(repo, "check")).toMatchObject({ status: 2, stderr: expect.stringContaining("checkpoint save") });
  save(repo, "--file", "src/router.ts");
  expect(run(repo, "check").status).toBe(0);
  repo.write({ "src/router.ts": "edited" });
  expect(run(repo, "check")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^drifted/) });
  repo.commit("edit the router");
  expect(run(repo, "check")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^stale[\s\S]*edit the router/),
  });
  repo.write({ "HANDOFF.md": "# Theirs\n\nCommit: abc1234\n\n## Next step\n- Go on\n" });
  expect(run(repo, "check", "HANDOFF.md").status).toBe(2);
});

describe("finding a checkpoint", () => {
  test("by id, part of it, or path; a doubt is an error", () => {
    const repo = start();
    const [auth, second] = [save(repo, "auth"), save(repo, "auth two")];
    const found = (query: string, folder = repo.root) => checkpoint(folder, ["show", query, "--json"]).json;
    expect([auth.id, "auth", auth.path, repo.path(auth.path)].map((query) => found(query).id)).toEqual(
      Array(4).fill(auth.id),
    );
    expect([found("TWO").id, found(`../${second.path}`, repo.path("src")).id]).toEqual([second.id, second.id]);
    expect([found("au").error.code, found("nothing").error.code, found("").error.code]).toEqual([
      "ambiguous",
      "not-found",
      "not-found",
    ]);
  });

  test("ids that clash are lengthened by their folders", () => {
    const paths = [
      "HANDOFF.md",
      "docs/HANDOFF.md",
      ".claude/checkpoints/a.md",
      ".agents/checkpoints/a.md",
      ".agents/checkpoints/b.md",
    ];
    const repo = start().write(Object.fromEntries(paths.map((path, n) => [path, note(path, `2026-01-0${9 - n}`)])));
    const ids = run(repo, "list", "--json").json.map(({ id }) => id);
    expect(ids).toEqual(["HANDOFF", "docs/HANDOFF", ".claude/checkpoints/a", ".agents/checkpoints/a", "b"]);
  });

  test("the latest is this branch's newest by its recorded instant, else any branch's, said so", () => {
    const repo = start().write({
      ".agents/checkpoints/z.md": note("Older", "2026-01-01T20:00:00+08:00\nBranch: main"),
      ".agents/checkpoints/a.md": note("Newer", "2026-01-01T13:00:00Z\nBranch: main"),
    });
    repo.git("switch", "-qc", "topic");
    expect(run(repo, "resume").stdout).toMatch(/"Newer"[\s\S]*no checkpoint for topic/);
    save(repo, "Topic");
    repo.git("switch", "-q", "main");
    expect(run(repo, "show", "--json").json.title).toBe("Newer");
  });

  test("a bad note hides no other, and is never the latest", () => {
    const repo = start();
    const { id, path } = save(repo, "Good");
    repo.write({
      ".agents/checkpoints/empty.md": "",
      ".agents/checkpoints/binary.md": Buffer.from([0, 1, 2, 0, 255, 0, 0, 3, 159]),
      ".agents/checkpoints/huge.md": "x".repeat(1024 * 1024 + 1),
    });
    const listed = run(repo, "list", "--json").json;
    expect(listed.filter(({ problems }) => problems.length > 0)).toHaveLength(3);
    expect(run(repo, "show", "--json").json.id).toBe(id);
    repo.write({ [path]: repo.read(path).replace('"fingerprints"', '"fingerprints') });
    expect(run(repo, "show", "--json").json).toMatchObject({ title: "Good", problems: [expect.anything()] });
  });
});

test("no control character reaches the terminal", () => {
  const hostile = "x\u001b[2J\u009b1m\u0007\u202e";
  const repo = start().write({ "HANDOFF.md": `# ${hostile}\n\nBranch: main\n\n## Next step\n- ${hostile}\n` });
  repo.git("commit", "-q", "--allow-empty", "-m", hostile);
  for (const args of [["list"], ["show"], ["check"], ["resume"], ["validate"], ["show", hostile], ["list", "--json"]]) {
    const { stdout, stderr } = run(repo, ...args);
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  }
});

test("no command prints a credential from another tool's note or from a commit", () => {
  const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
  const repo = start();
  repo.write({ "HANDOFF.md": `# Use ${token}\n\nCommit: ${repo.head()}\n\n## Next step\n- Try ${token}\n` });
  repo.commit(`Add ${token}`, { "other.txt": "1" });
  for (const command of ["list", "list --json", "show", "validate --json"]) {
    const { stdout } = run(repo, ...command.split(" "));
    expect(stdout).toContain("Use [REDACTED]");
    expect(stdout).not.toContain(token);
  }
});

test("check names the files that it could not compare", () => {
  const repo = start().write({ ".env": "A=1" });
  save(repo);
  expect(run(repo, "check").stdout).toContain(".env: not compared");
});

describe("the briefing", () => {
  test("names a section that it has no place for", () => {
    const repo = start().write({
      "HANDOFF.md": `${note("Theirs", "2026-01-01")}\n## How the importer works\nBy rows.\n`,
    });
    expect(run(repo, "resume").stdout).toContain('Cut: the section "How the importer works". For the whole note');
  });

  test("keeps what an earlier checkpoint of the task says not to redo", () => {
    const repo = start();
    save(repo, "Routing", "--avoid", "Sockets");
    save(repo, "--next", "Poll");
    expect(run(repo, "resume").stdout).toMatch(/^Do not redo, as written .*> Sockets$/m);
  });

  test("adds up a task's decisions and warnings, until their list is given anew", () => {
    const repo = start();
    save(repo, "Routing", "--avoid", "Sockets", "--decision", "Poll");
    save(repo, "--avoid", "Caching", "--decision", "Retry", "--decision", "Poll");
    const { stdout } = run(repo, "resume");
    expect(stdout).toContain("Do not redo:\n  > Caching\n  > Sockets\n");
    expect(stdout).toContain("Decisions:\n  > Retry\n  > Poll\n\n");
    run(repo, "update", "--replace", "avoid", "--avoid", "Threads");
    expect(run(repo, "resume").stdout).toContain("Do not redo: > Threads\n");
  });

  test("gives the verdict, the next step, the doubts and the changes, in that order", () => {
    const repo = start();
    save(
      repo,
      "Routing",
      "--next",
      "Reproduce",
      "--not-verified",
      "Safari",
      "--avoid",
      "Polling",
      "--file",
      "src/router.ts:2",
    );
    repo.commit("move the router", { "src/router.ts": null, "lib/router.ts": "zero\none\ntwo\nthree\nfour\nfive\n" });
    const { stdout, status } = run(repo, "resume");
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^Verdict: drifted[\s\S]*not orders[\s\S]*> Reproduce[\s\S]*> Safari[\s\S]*> Polling[\s\S]*move the router[\s\S]*lib\/router.ts:3/,
    );
    expect(stdout).not.toContain("<!--");
  });

  test("fits one screen whatever the note holds, and says what it cut", () => {
    const repo = start();
    const many = (name: string) => Array.from({ length: 60 }, (_, n) => `${name} ${n} ${"長い".repeat(300)}`);
    const input = JSON.stringify({
      next: many("next"),
      notVerified: many("doubt"),
      decision: many("choice"),
      goal: many("goal").join("\n"),
    });
    const { id } = checkpoint(repo.root, ["save", "Big", "--stdin", "--json"], { input }).json;
    const briefing = run(repo, "resume").stdout.trimEnd();
    expect(briefing.split("\n").length).toBeLessThanOrEqual(40);
    expect(Buffer.byteLength(briefing)).toBeLessThanOrEqual(7000);
    expect(briefing).toMatch(/> next 0[\s\S]*> doubt 0/);
    expect(briefing).toMatch(new RegExp(`Cut: .*Next step.*checkpoint show ${id}$`));
  });

  test("masks a credential in another tool's note, in text and in JSON", () => {
    const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
    const repo = start().write({ "HANDOFF.md": `# Deploy ${token}\n\n## Next step\n- Log in with ${token}\n` });
    for (const args of [[], ["--json"]]) {
      const { stdout } = run(repo, "resume", ...args);
      expect(stdout).toContain("Log in with");
      expect(stdout).not.toContain(token);
    }
  });

  test("points to the snapshot when the saved edits are gone", () => {
    const repo = start().write({ "src/router.ts": "edited" });
    const { id } = save(repo);
    repo.git("checkout", ".");
    expect(run(repo, "resume").stdout).toContain(`checkpoint restore ${id}`);
  });
});

test("every command's help opens with examples", () => {
  const folder = new TestRepo();
  const names = run(folder)
    .stdout.split("Options:")[1]
    .match(/(?<=^ {2})[a-z]+/gm);
  expect(names).toEqual(
    expect.arrayContaining(["save", "update", "list", "show", "check", "resume", "validate", "delete"]),
  );
  for (const name of names.filter((each) => each !== "help")) {
    expect(run(folder, name, "--help")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Examples:\n/) });
  }
  expect(run(folder, "lsit")).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean list?") });
});
