import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { saveAutomatic } from "../../src/core/actions/automatic/save";
import { saveCheckpoint } from "../../src/core/actions/save/save";
import { clockedProject } from "../core/history/support";
import { CLI, checkpoint } from "../support/cli";
import { TestRepo, temporaryFolder } from "../support/repo";

const FOLDER = ".agents/checkpoints";
const ANOTHER_TOOLS_REF = "refs/checkpoints/thread-1/turn-2";
const theirs = (date: string) => `# Theirs ${date}\n\nDate: ${date}\n\n## Next step\nGo on\n`;

async function start(settings?: object) {
  const clocked = await clockedProject(settings);
  const { repo, project, pass, all } = clocked;
  const env = { HOME: temporaryFolder() };
  return {
    ...clocked,
    run: (...args: string[]) => checkpoint(repo.root, args, { env }),
    save: async (title: string, request = {}) => {
      pass(1000);
      return (await saveCheckpoint(project, { title, ...request })).checkpoint;
    },
    titles: () => all().map(({ title }) => title),
    /** Every file outside .git, and every ref. */
    picture: () => [
      readdirSync(repo.root, { recursive: true })
        .filter((path) => !/^\.git(?:$|[\\/])/.test(path))
        .sort(),
      repo.git("for-each-ref"),
    ],
  };
}

describe("prune", () => {
  test("it keeps the newest of each branch, spares what it must, and can be taken back", async () => {
    const { repo, run, save, titles, picture, edit, refs } = await start();
    repo.write({ "HANDOFF.md": theirs("2020-01-02"), [`${FOLDER}/old.md`]: theirs("2020-01-01") });
    edit();
    await save("Pinned", { pinned: true });
    await save("Paused", { paused: true });
    await save("Current", { current: true });
    const oldest = await save("Main 1");
    for (const title of ["Main 2", "Main 3"]) await save(title);
    repo.git("switch", "-qc", "topic");
    for (const title of ["Topic 1", "Topic 2"]) await save(title);
    const before = picture();

    expect(run("prune").stdout).toContain("Nothing to prune");
    expect(run("prune", "2", "--dry-run").stdout).toMatch(/removes 1 checkpoint:\n.*main-1 \(main\)\n.*14 days/);
    expect(run("prune", "2")).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
    expect(picture()).toEqual(before);

    expect(run("prune", "1", "--yes", "--json").json.removed).toHaveLength(3);
    expect(titles()).toEqual([
      "Topic 2",
      "Main 3",
      "Current",
      "Paused",
      "Pinned",
      "Theirs 2020-01-02",
      "Theirs 2020-01-01",
    ]);
    expect([(await refs("saved")).length, (await refs("trash")).length]).toEqual([5, 3]);
    expect(run("recover", oldest.id).status).toBe(0);
    expect(titles()).toContain("Main 1");
  });

  test("another tool's notes go only when their folder is named", async () => {
    const { repo, run, titles } = await start();
    repo.write({ ".claude/checkpoints/a.md": theirs("2020-01-01"), ".claude/checkpoints/b.md": theirs("2020-01-02") });
    repo.write({ "HANDOFF.md": theirs("2019-01-01") });
    expect(run("prune", "1", "--yes").stderr).toMatch(/: checkpoint prune 1 --folder .claude.checkpoints\n/);
    expect(titles()).toHaveLength(3);
    expect(run("prune", "1", "--yes", "--folder", "nowhere").status).toBe(2);
    checkpoint(repo.path(".claude"), ["prune", "1", "--yes", "--folder", "checkpoints/"]);
    expect(titles()).toEqual(["Theirs 2020-01-02", "Theirs 2019-01-01"]);
  });

  test.each(["0", "-1", "1.5", "all"])("it refuses to keep %s", async (count) => {
    const { run } = await start();
    expect(run("prune", count, "--yes")).toMatchObject({ status: 2, stderr: expect.stringMatching(/keep.*\n/) });
  });
});

test("finish shows its plan and the lessons, acts on a yes, and leaves resume the memory", async () => {
  const { repo, run, save, picture } = await start();
  await save("Coupons", { words: { decisions: ["Percent comes first"], avoid: ["A second discount path"] } });
  const before = picture();
  expect(run("finish", "--dry-run").stdout).toContain("2. Do not redo: A second discount path");
  expect(run("finish").status).toBe(2);
  expect(run("finish", "--yes", "--remember", "3").stderr).toContain("no lesson 3");
  expect(picture()).toEqual(before);
  const { json } = run("finish", "--yes", "--remember", "2", "--outcome", "Merged", "--json");
  expect(json).toMatchObject({ applied: true, memories: [`${FOLDER}/memory/a-second-discount-path.md`] });
  expect(repo.read(json.summary)).toContain("Merged");
  expect(run("resume").stdout).toMatch(/No checkpoint was found.*A second discount path/s);
});

describe("doctor and cleanup", () => {
  const levels = (json) => json.findings.filter(({ level }) => level !== "ok").map(({ code }) => code);

  test("a healthy repository is reported on and left as it was", async () => {
    const { repo, run, save, picture } = await start();
    const bare = picture();
    expect(run("doctor").status).toBe(0);
    expect(picture()).toEqual(bare);
    await save("One");
    repo.commit("handoff", { "HANDOFF.md": theirs("2020-01-01") });
    const { stdout } = run("doctor");
    expect(stdout).toMatch(/Git \d.*Can write.*free on the disk.*store takes [1-9].*1 snapshot/s);
    expect(stdout).toContain(`Notes in ${FOLDER}: 1 ignored.`);
    expect(stdout).toContain("Notes in the root: 1 tracked.");
  });

  test("what keeps saves from working is a problem, with its fix", async () => {
    const { repo, run } = await start();
    repo.write({ ".agents": "a file in the way" });
    expect(run("doctor")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/problem.*a file stands.*\n *Fix: /),
    });
    expect(levels(checkpoint(temporaryFolder(), ["doctor", "--json"]).json)).toEqual(["repository"]);
    expect(checkpoint(repo.root, ["doctor"], { env: { PATH: "" } }).stdout).toContain("Git was not found");
  });

  test("cleanup mends what doctor finds, and keeps whatever may be an only copy", async () => {
    const { repo, run, save, edit, picture, refs } = await start();
    edit();
    const lost = await save("Lost");
    await save("Kept");
    const [idle, busy] = run("fork", "--count", "2", "--into", temporaryFolder(), "--json").json.forks;
    new TestRepo(busy.path).write({ "work.ts": "only here" });
    const [old, young, partial] = ["0123456789ab.tmp", "ba9876543210.tmp", "0123456789ab.partial.txt"].map(
      (name) => `${FOLDER}/.checkpoint-${name}`,
    );
    repo.write({ [lost.path]: null, [old]: "", [young]: "", [partial]: "typed" });
    for (const path of [old, partial]) utimesSync(repo.path(path), new Date(0), new Date(0));
    repo.git("update-ref", "refs/checkpoints/saved/junk", "HEAD");
    repo.git("update-ref", ANOTHER_TOOLS_REF, "HEAD");

    const { json } = run("doctor", "--json");
    expect(levels(json)).toEqual(["orphaned-refs", "damaged-refs", "idle-forks", "temporary-files", "partial-files"]);
    expect(json.findings.filter(({ level, fix }) => level !== "ok" && !fix)).toEqual([]);
    const before = picture();
    expect(run("cleanup", "--dry-run").stdout).toMatch(/Keeps:\n.*work\.ts/);
    expect(run("cleanup").status).toBe(2);
    expect(picture()).toEqual(before);

    expect(run("cleanup", "--yes").stdout).toMatch(
      /Removed 1 temporary file, 1 ref and 1 fork.\nKept the fork .*work\.ts/,
    );
    expect([idle.path, busy.path, ...[old, young, partial].map((path) => repo.path(path))].map(existsSync)).toEqual([
      false,
      true,
      false,
      true,
      true,
    ]);
    expect(levels(run("doctor", "--json").json)).toEqual(["orphaned-refs", "partial-files"]);
    run("cleanup", "--lost", "--yes");
    expect(await refs("trash")).toContainEqual(
      expect.objectContaining({ id: lost.note.state.snapshot, cause: "deleted" }),
    );
    expect(repo.git("rev-parse", ANOTHER_TOOLS_REF)).toBe(repo.head());
  });

  test("--all leaves the repository as if we had never been there", async () => {
    const { repo, project, run, save, edit, picture } = await start();
    repo.commit("memory", { ".memory/MEMORY.md": "- [Mine](mine.md)\n", ".memory/mine.md": "mine" });
    const side = repo.addWorktree("side");
    edit();
    const before = [picture(), repo.git("status", "--porcelain", "--ignored"), repo.git("worktree", "list")];
    for (const format of ["memory", "private", "claude", "agent-handoff"])
      await save(format, { format, words: { decisions: ["Why"] } });
    run("finish", "--yes", "--remember", "all");
    await saveAutomatic(project, { trigger: "destructive" });
    repo.write({ "b.ts": "changed", ".agents/checkpoints.json": "{}" });
    for (const args of [
      ["restore", "--yes"],
      ["fork", "--into", temporaryFolder()],
      ["setup", "claude-code", "--yes"],
    ]) {
      expect(run(...args)).toMatchObject({ status: 0 });
    }
    repo.write({ ".agents/checkpoints.json": "{}" });
    checkpoint(side.root, ["save", "Side"]);

    expect(run("cleanup", "--all")).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be undone") });
    expect(run("cleanup", "--all", "--yes").stdout).toContain("Removed everything");
    expect([picture(), repo.git("status", "--porcelain", "--ignored"), repo.git("worktree", "list")]).toEqual(before);
    expect([side.exists(".agents"), repo.exists(".git/checkpoints")]).toEqual([false, false]);
    expect(run("cleanup", "--all").stdout).toContain("nothing to remove");
  });

  test("--all keeps paused work and others' notes, archived or not, and says so", async () => {
    const { repo, run, save, edit, titles, refs } = await start();
    repo.write({ ".private/mine.txt": "mine" });
    await save("Ours");
    await save("Private", { format: "private" });
    repo.write({ [`${FOLDER}/theirs.md`]: theirs("2020-01-01"), [`${FOLDER}/done.md`]: theirs("2020-01-02") });
    const { summary } = run("finish", "done", "--yes", "--json").json;
    edit();
    const paused = await save("Paused", { paused: true });
    const status = repo.git("status", "--porcelain");
    expect(run("cleanup", "--all", "--yes").stdout).toMatch(/Kept .*paused.*\nKept .*theirs\.md/);
    expect(titles()).toEqual(["Paused", "Theirs 2020-01-01"]);
    expect(readdirSync(repo.path(".private"))).toEqual(["mine.txt"]);
    expect(repo.read(summary.replace(/\.md$/, "/done.md"))).toBe(theirs("2020-01-02"));
    expect((await refs()).map(({ id }) => id)).toEqual([paused.note.state.snapshot]);
    expect(repo.git("status", "--porcelain")).toBe(status);
  });

  test("--all --with-paused names the work that it loses, also where the note is gone", async () => {
    const { repo, run, save, edit, picture } = await start();
    const before = picture();
    edit();
    await save("Held", { paused: true });
    repo.write({ [(await save("Lost", { paused: true })).path]: null });
    expect(run("cleanup", "--all", "--yes").stderr).toContain("--with-paused");
    expect(run("cleanup", "--all", "--with-paused", "--dry-run").stdout).toMatch(
      /uncommitted code in 2 snapshots.*\nPaused work, of which there is no other copy:\n.*"Held".*\n.*"Lost"/,
    );
    expect(run("cleanup", "--all", "--with-paused", "--yes").stdout).toContain("Removed everything");
    expect(picture()).toEqual(before);
  });

  test("--all names a fork's notes, and spares another tool's ref and a fork with its note", async () => {
    const { repo, run, save } = await start();
    await save("Source");
    repo.git("update-ref", ANOTHER_TOOLS_REF, "HEAD");
    const [ours, mixed] = run("fork", "--count", "2", "--into", temporaryFolder(), "--json").json.forks;
    checkpoint(ours.path, ["save", "Findings"]);
    const fork = new TestRepo(mixed.path).write({ "HANDOFF.md": theirs("2020-01-01") });
    expect(run("cleanup", "--all", "--dry-run").stdout).toContain("-findings.md");
    expect(run("cleanup", "--all", "--yes").stdout).toMatch(/Kept the fork .*HANDOFF\.md/);
    expect([existsSync(ours.path), fork.exists("HANDOFF.md")]).toEqual([false, true]);
    expect(repo.git("for-each-ref", "--format=%(refname)", "refs/checkpoints")).toBe(ANOTHER_TOOLS_REF);
  });

  test("automatic checkpoints past their limits are recoverable, and listed apart", async () => {
    const { repo, project, run, pass, edit } = await start();
    const ids = [];
    for (let round = 0; round < 2; round++) {
      pass(-1000);
      edit();
      ids.push((await saveAutomatic(project, { trigger: "timer" })).checkpoint.id);
    }
    repo.write({ ".agents/checkpoints.json": '{ "keepAutomatic": 1 }' });
    run("cleanup", "--yes");
    expect(run("recover")).toMatchObject({
      stdout: "No checkpoint is lost or deleted.\n",
      stderr: expect.stringContaining("1 older automatic checkpoint"),
    });
    expect(run("recover", "--automatic", "--json").json).toMatchObject([{ id: ids[1], why: "replaced" }]);
  });
});

test("two watchers save once after work, after a commit and as they end", async () => {
  const { repo, edit, all } = await start();
  const triggers = () =>
    all()
      .map(({ note }) => note.state.automatic.trigger)
      .reverse();
  const watchers = [1, 2].map(() => spawn(process.execPath, [CLI, "watch", "--every", "0.02"], { cwd: repo.root }));
  onTestFinished(() => {
    for (const watcher of watchers) watcher.kill("SIGKILL");
  });
  await Promise.all(watchers.map((watcher) => once(watcher.stderr, "data")));
  expect(repo.exists(".agents")).toBe(false);
  const settled = () => (readdirSync(repo.path(".git/checkpoints")).length === 0 ? triggers() : null);
  edit();
  await expect.poll(settled, { timeout: 60_000 }).toEqual(["timer"]);
  repo.commit("work");
  await expect.poll(() => triggers().length, { timeout: 60_000 }).toBe(2);
  edit();
  const exits = watchers.map((watcher) => once(watcher, "exit"));
  for (const watcher of watchers) watcher.kill("SIGINT");
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual([0, 0]);
  expect(triggers()).toHaveLength(3);
});
