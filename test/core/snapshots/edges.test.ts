import { spawnSync } from "node:child_process";
import { chmodSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readStatus } from "../../../src/core/git/status";
import { openProject } from "../../../src/core/project/project";
import { newSnapshotId, takeSnapshot } from "../../../src/core/snapshots/take";
import { CLI } from "../../support/cli";
import { TestRepo } from "../../support/repo";
import {
  allObjects,
  discardEdits,
  filesOf,
  refsOf,
  restore,
  SETTINGS,
  save,
  saveWithNotices,
  withUnsaved,
} from "./support";

function manifestIn(repo: TestRepo, id = refsOf(repo, "saved")[0].split("/").at(-1)) {
  return JSON.parse(repo.git("show", `refs/checkpoints/saved/${id}^2:manifest.json`));
}

async function heldBy(repo: TestRepo) {
  return manifestIn(repo, (await save(repo)).note.state.snapshot).files.map(({ path }) => path);
}

describe("a note that somebody else wrote is work", () => {
  test.each([
    "docs/checkpoint.md",
    "HANDOFF.md",
    "plans/today.md",
    ".claude/checkpoints/by-hand.md",
    "thoughts/shared/handoffs/diagram.svg",
  ])("%s is held, tracked or not", async (path) => {
    const settings = { [SETTINGS]: '{ "extraLocations": ["plans"] }' };
    const edit = { [path]: "# Handoff\n\n## Next\n- edited\n" };
    expect(await heldBy(TestRepo.create({ ...settings, [path]: "old" }).write(edit))).toEqual([path]);
    expect(await heldBy(TestRepo.create(settings).write(edit))).toEqual([path]);
  });

  test("where our notes lie among pages, the pages are held and the notes are not", async () => {
    const repo = TestRepo.create({ [SETTINGS]: '{ "folder": "docs" }', "docs/a.md": "1", "docs/b.md": "1" });
    repo.git("add", "--force", (await save(repo)).path);
    expect(await heldBy(repo.write({ "docs/a.md": "2", "docs/b.md": null }))).toEqual(["docs/a.md", "docs/b.md"]);
  });
});

test("folders that cannot be read are named, and a restore spares them", () => {
  const files = { "a.txt": "1", "locked/tracked": "1", "unlisted/tracked": "1", "closed/tracked": "1" };
  const repo = TestRepo.create(files).write({ "a.txt": "2", "locked/new": "2", "it's: new/deep/file": "2" });
  repo.write({ "locked/tracked": "2", "unlisted/new": "2", "closed/tracked": "2" });
  const modes = { locked: 0, "it's: new": 0, unlisted: 0o100, closed: 0o400 };
  for (const [folder, mode] of Object.entries(modes)) chmodSync(repo.path(folder), mode);
  // Root reads everything, unless it gives up the right to.
  const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program, ...args] = [...asUser, process.execPath, CLI];
  const saved = spawnSync(program, [...args, "save"], { cwd: repo.root, encoding: "utf8" });
  for (const folder of Object.keys(modes)) {
    chmodSync(repo.path(folder), 0o755);
    expect(saved.stderr).toMatch(new RegExp(`as unreadable: .*${folder}`));
    expect(manifestIn(repo).leftOut).toContainEqual({ path: folder, reason: "unreadable" });
  }
  repo.write({ "a.txt": "3" });
  spawnSync(program, [...args, "restore", "--yes"], { cwd: repo.root });
  const spared = ["a.txt", "locked/new", "locked/tracked", "it's: new/deep/file", "unlisted/new", "closed/tracked"];
  expect(spared.map((path) => repo.read(path))).toEqual(spared.map(() => "2"));
});

describe("a file that git encrypts", () => {
  const withFilter = (name: string, clean: string | null, required = false) => {
    const repo = TestRepo.create({ ".gitattributes": `live/** filter=${name}\n`, "live/a": "1", "live/b": "1" });
    if (clean) repo.git("config", `filter.${name}.clean`, clean);
    repo.git("config", `filter.${name}.required`, String(required));
    return repo;
  };

  test.each([
    ["git-crypt-team", "base64"],
    ["git-crypt", null],
    ["mine", "base64"],
    ["mine", "tr a-z n-za-m"],
    ["values", "sed -e 's/hush/ENC/' -e 's/: \"[a-z]*\"/: \"ENC\"/'"],
  ])("with the filter %s (%s) reaches no object, and is named", async (name, clean) => {
    const repo = withFilter(name, clean);
    if (clean) repo.write({ "live/a": "hush-1" }).git("add", "live/a");
    repo.write({ "live/a": "hush-2", "live/new": "hush-3", open: "held" });
    const { notices } = await saveWithNotices(repo, withUnsaved({ path: "live/b", text: "hush-4" }));
    expect(allObjects(repo)).not.toContain("hush-");
    const said = notices.find(({ code }) => code === "left-out-encrypted")?.message;
    for (const path of ["live/a", "live/b", "live/new"]) expect(said).toContain(path);
    expect(manifestIn(repo).files.map(({ path }) => path)).toEqual(["open"]);
  });

  test("also once the rule's own file is deleted, as git still applies it", async () => {
    const repo = withFilter("mine", "base64").write({ ".gitattributes": null, "live/a": "hush" });
    await save(repo);
    expect(allObjects(repo)).not.toContain("hush");
  });

  test.each([
    ["lfs", "git hash-object --stdin", false],
    ["tabs", "expand", false],
    ["notebook", "grep cell", true],
  ])("is not one with the filter %s", async (name, clean, required) => {
    const repo = withFilter(name, clean, required).write({ "live/a": "cell 2", "live/b": "cell 3" });
    expect(await heldBy(repo)).toEqual(["live/a", "live/b"]);
  });
});

test.each([0o600, 0o700, 0o640, 0o400])("a file of mode %d comes back no more open", async (mode) => {
  const repo = TestRepo.create({ a: "1" }).write({ small: "x", large: Buffer.alloc(5_000_000) });
  for (const path of ["small", "large"]) chmodSync(repo.path(path), mode);
  const checkpoint = await save(repo);
  discardEdits(repo);
  await restore(repo, checkpoint);
  expect(["small", "large"].map((path) => statSync(repo.path(path)).mode & 0o777)).toEqual([mode, mode]);
});

test("tracked edits can be stored first, and the rest after them under the same id", async () => {
  const repo = TestRepo.create({ a: "1" }).write({ a: "2", "new/b": "2" });
  const project = await openProject(repo.root);
  const note = { path: "n.md", bytes: Buffer.from("n") };
  const request = { id: newSnapshotId(), status: await readStatus(project.repo), unsaved: [], note };
  const status = { ...request.status, entries: request.status.entries.slice(0, 1), postponed: ["new/b"] };
  const { notices } = await takeSnapshot(project, { ...request, status });
  expect(notices).toEqual([{ code: "left-out-no-time", message: expect.stringContaining("new/b") }]);
  expect(manifestIn(repo)).toMatchObject({ files: [{ path: "a" }], leftOut: [{ path: "new/b", reason: "no-time" }] });
  await takeSnapshot(project, request);
  expect(manifestIn(repo)).toMatchObject({ files: [{ path: "a" }, { path: "new/b" }], leftOut: [] });
});

test("a crowd of files is spread over folders, and comes back whole", async () => {
  const files = Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`new/${index}`, `${index}\n`]));
  const repo = TestRepo.create({ a: "1\n" }).write(files);
  const checkpoint = await save(repo);
  const top = repo.git("ls-tree", "--name-only", `refs/checkpoints/saved/${checkpoint.note.state?.snapshot}^2`);
  expect(top.split("\n").length).toBeLessThanOrEqual(258);
  discardEdits(repo);
  repo.git("gc", "-q", "--prune=now");
  await restore(repo, checkpoint);
  expect(filesOf(repo)).toEqual({ a: "1\n", ...files });
});

test.each(["--assume-unchanged", "--skip-worktree"])(
  "an edit under %s is named, and a restore spares it",
  async (flag) => {
    const repo = TestRepo.create({ a: "1", local: "1", same: "1" });
    await save(repo);
    repo.git("update-index", flag, "local", "same");
    const { checkpoint, notices } = await saveWithNotices(repo.write({ a: "2", local: "hush" }));
    expect(notices).toEqual([{ code: "left-out-hidden", message: expect.stringMatching(/: local\.$/) }]);
    expect(allObjects(repo)).not.toContain("hush");
    repo.git("update-index", flag.replace("--", "--no-"), "local");
    await restore(repo.write({ a: "3" }), checkpoint);
    expect([repo.read("a"), repo.read("local")]).toEqual(["2", "hush"]);
  },
);
