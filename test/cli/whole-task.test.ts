import { describe, expect, test } from "vitest";
import { checkpoint } from "../support/cli";
import { TestRepo } from "../support/repo";

const text = (changes = {}) => `${Array.from({ length: 20 }, (_, at) => changes[at] ?? `line ${at}`).join("\n")}\n`;

function scene() {
  const repo = TestRepo.create({ "src/router.ts": text(), "README.md": "readme\n" });
  const run = (...args: string[]) => checkpoint(repo.root, args);
  const json = (...args: string[]) => run(...args, "--json").json;
  return { repo, run, json };
}

function paused() {
  const made = scene();
  made.repo.write({ "src/router.ts": text({ 18: "paused work" }) });
  return { ...made, id: made.json("pause", "Work", "--yes").id };
}

describe.each([
  ["a commit changes its file", (repo) => repo.commit("Other work", { "src/router.ts": text({ 1: "other" }) })],
  ["its file is edited", (repo) => repo.write({ "src/router.ts": text({ 1: "other" }) })],
  ["a commit renames its file", (repo) => repo.commit("Move", { "src/router.ts": null, "src/routes.ts": text() })],
])("paused work, after %s", (_, change) => {
  test("is still named in the briefing, and no update replaces it", () => {
    const { repo, run, json, id } = paused();
    change(repo);
    const { briefing } = json("resume");
    expect(briefing).toContain("The work is paused: the edits to src/router.ts");
    expect(briefing).toContain(`checkpoint restore ${id} --keep-edits`);
    expect(json("update", "--next", "Later").error.code).toBe("cannot-update");
    expect(run("restore", "--keep-edits", "--yes").status).toBe(0);
    expect(repo.git("diff")).toContain("+paused work");
    expect(run("update", "--next", "Later").status).toBe(0);
  });
});

describe("a pause", () => {
  test("of work that is only staged is named in the briefing, and refuses an update", () => {
    const { repo, json } = scene();
    repo.write({ "README.md": "staged\n" }).git("add", "README.md");
    repo.write({ "README.md": "readme\n" });
    const { id } = json("pause", "Work", "--yes");
    expect(json("resume").briefing).toContain(`checkpoint restore ${id} --keep-edits`);
    expect(json("update").error.code).toBe("cannot-update");
  });

  test("of nothing promises nothing, and may be updated", () => {
    const { run, json } = scene();
    run("pause", "Work", "--yes");
    expect(json("resume").briefing).not.toContain("checkpoint restore");
    expect(json("update").paused).toBe(false);
  });

  test("ends when the chosen paths are all of its work", () => {
    const { run, json } = paused();
    run("restore", "--yes", "--", "src");
    expect(json("show").paused).toBe(false);
  });
});

describe("undo", () => {
  test("of an earlier step leaves a mark that was right, and so does its redo", () => {
    const { repo, run, json } = paused();
    const [ofPause] = json("undo", "--list");
    run("restore", "--yes");
    repo.write({ "src/router.ts": "edited\n" });
    run("undo", ofPause.id, "--yes");
    run("undo", "--yes");
    expect([repo.read("src/router.ts"), json("show").paused]).toEqual(["edited\n", false]);
  });

  test("takes converted line ends for no edit", () => {
    const { repo, run } = scene();
    repo.git("config", "core.autocrlf", "true");
    run("save", "Task");
    repo.commit("Later", { "README.md": "later\r\n" });
    run("restore", "--exact", "--yes");
    expect(repo.read("README.md")).toBe("readme\r\n");
    expect(run("undo", "--dry-run").stdout).not.toContain("later edits");
  });

  test("of a restore pauses the work again, and a redo ends the pause", () => {
    const { run, json } = paused();
    const isPausedAfter = (...args: string[]) => run(...args, "--yes") && json("show").paused;
    expect([isPausedAfter("restore"), isPausedAfter("undo"), isPausedAfter("undo")]).toEqual([false, true, false]);
  });

  test("of a pause ends it, and a redo pauses again", () => {
    const { run, json } = paused();
    const isPausedAfterUndo = () => run("undo", "--yes") && json("show").paused;
    expect([isPausedAfterUndo(), isPausedAfterUndo()]).toEqual([false, true]);
  });

  test("of a restore of chosen files, or of a checkpoint that was never paused, changes no mark", () => {
    const { repo, run, json } = paused();
    repo.write({ "README.md": "edited\n" });
    run("restore", "--yes", "--", "README.md");
    run("undo", "--yes");
    expect(json("show").paused).toBe(true);
    run("save", "Other");
    repo.write({ "README.md": "edited\n" });
    run("restore", "--yes");
    run("undo", "--yes");
    expect(json("show")).toMatchObject({ title: "Other", paused: false });
  });

  test("says so when it would take back edits made after the operation", () => {
    const { repo, run } = paused();
    expect(run("undo", "--dry-run").stdout).not.toContain("later edits");
    run("restore", "--yes");
    expect(run("undo", "--dry-run").stdout).not.toContain("later edits");
    repo.write({ "src/router.ts": "an hour of work\n" });
    expect(run("undo", "--dry-run").stdout).toContain("This also takes back your later edits to src/router.ts.");
  });
});

describe("a path where an id belongs", () => {
  test.each([
    ["README.md", {}],
    ["README.md", { "README.md": null }],
    ["src", {}],
    ["Dockerfile", { Dockerfile: null }],
  ])("%s restores nothing after %j, although a checkpoint's name holds it", (path, change) => {
    const { repo, run } = scene();
    repo.write({ Dockerfile: "new\n" });
    run("save", "Update the readme, src and Dockerfile");
    repo.write({ "new.txt": "work\n", ...change });
    expect(run("restore", path, "--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining("after --") });
    expect(repo.read("new.txt")).toBe("work\n");
  });

  test("names a checkpoint when it is its whole title too, or when paths follow", () => {
    const { run } = scene();
    run("save", "src");
    expect(run("restore", "src", "--yes").status).toBe(0);
    run("save", "Mend the readme");
    expect(run("restore", "README.md", "--yes", "--", "src").status).toBe(0);
  });

  test("names a checkpoint when it is a note's path or name, or a whole title", () => {
    const { run, json } = scene();
    const { id, path } = json("save", "Work on CHANGES.md");
    for (const query of [path, `${id}.md`, "Work on CHANGES.md"]) expect(json("diff", query).from, query).toBe(id);
    expect(run("diff", "--", "src").status).toBe(0);
    expect(run("diff", "--json", "--", "nope").json.error.code).toBe("no-such-path");
  });
});

describe("a task", () => {
  test("stays whole when checkpoints in its middle are deleted", () => {
    const { run, json } = scene();
    const first = json("save", "Task", "--decision", "Use a queue");
    const [second, third] = [json("save", "--state", "Two"), json("save", "--state", "Three")];
    const last = json("save", "--state", "Four");
    for (const { id } of [second, third]) run("delete", id, "--yes");
    expect(json("resume").briefing).toContain("Use a queue");
    expect(json("finish", "--yes").archived).toHaveLength([first, last].length);
    expect(json("list")).toEqual([]);
  });

  test("is warned of the words that a prune would take from it", () => {
    const { run, json } = scene();
    const { id } = json("save", "Task", "--decision", "Use a queue");
    run("save", "--next", "Go on");
    expect(run("prune", "1", "--dry-run").stdout).toContain(`only copy of:\n  the decision "Use a queue", in ${id}`);
    run("save", "--next", "Go on", "--decision", "Use a queue");
    expect(run("prune", "1", "--dry-run").stdout).not.toContain("loses");
  });
});

describe("current.md", () => {
  test("hands on its decisions and what not to redo, within its task", () => {
    const { run, json } = scene();
    run("save", "Task", "--current", "--decision", "Use a queue", "--avoid", "Polling");
    expect(json("save", "--current", "--state", "Later")).toMatchObject({
      decisions: ["Use a queue"],
      avoid: ["Polling"],
    });
    expect(json("save", "Another task", "--current")).toMatchObject({ decisions: [], avoid: [] });
  });

  test("hands them on also across an ordinary save", () => {
    const { run, json } = scene();
    run("save", "Task", "--current", "--decision", "Use a queue");
    run("save", "--next", "Go on");
    expect(json("save", "--current").decisions).toEqual(["Use a queue"]);
  });

  test("of a later task is no part of the task that continued the earlier one", () => {
    const { run, json } = scene();
    run("save", "Task", "--current");
    const { id } = json("save", "--next", "Go on");
    run("save", "Other", "--current", "--decision", "Not ours");
    expect(json("resume", id).briefing).not.toContain("Not ours");
    expect(json("finish", id, "--dry-run").archived).toHaveLength(1);
  });

  test("stays when it is pinned, unless a pinned save continues it", () => {
    const { run, json } = scene();
    run("save", "Keep", "--current", "--named");
    expect(json("save", "--current", "--named").id).toBe("current");
    const next = json("save", "--current");
    expect(next).toMatchObject({ continues: "current", notices: [{ code: "current-kept" }] });
    expect(json("list")).toMatchObject([{ id: next.id }, { id: "current", pinned: true }]);
  });

  test("is the only note that update --current changes", () => {
    const { run, json } = scene();
    run("save", "Concurrent login");
    expect(json("update", "--current", "--next", "Wrong").error.code).toBe("not-found");
    run("save", "Rolling", "--current");
    expect(json("update", "--current", "--next", "Right").id).toBe("current");
  });
});

test("a credential in a title is printed by no command", () => {
  const { repo, run } = scene();
  const token = `ghp_${"a1B2".repeat(9)}`;
  repo.write({ "HANDOFF.md": `# Handoff for ${token}\n\n## Next steps\n\n- Go on\n` });
  const commands = ["finish -n --json", "delete HANDOFF -n", "delete HANDOFF -y", "recover", "recover --json"];
  for (const command of [...commands, "recover HANDOFF"]) {
    const { status, stdout, stderr } = run(...command.split(" "));
    expect([command, status, (stdout + stderr).includes(token)]).toEqual([command, 0, false]);
  }
});

test("a title with a credential continues its own task", () => {
  const { json } = scene();
  const title = `Rotate ghp_${"a1B2".repeat(9)}`;
  const { id } = json("save", title);
  expect(json("save", title).continues).toBe(id);
});

test("options that contradict each other are refused", () => {
  const { repo, run, json } = scene();
  run("save", "Task");
  expect(json("save", "--new-task", "--continues", "task").error.code).toBe("usage");
  expect(json("save", "--named", "--expires-in", "3").error.code).toBe("usage");
  const piped = checkpoint(repo.root, ["update", "--stdin", "--json"], { input: '{"newTask": true}' });
  expect(piped.json.error.code).toBe("usage");
});

test("a replaced version is put back by the id that its hint gives", () => {
  const { run, json } = scene();
  const { snapshot } = json("save", "Task", "--next", "One");
  for (const next of ["Two", "Three"]) run("update", "--next", next);
  expect(run("show", snapshot).stderr).toContain(`checkpoint recover ${snapshot}`);
  expect(json("show", json("recover", snapshot).path).nextStep).toBe("One");
});
