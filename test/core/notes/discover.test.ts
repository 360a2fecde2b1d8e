import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { discoverNotes } from "../../../src/core/notes/discover";
import { isNotePath } from "../../../src/core/notes/locations";
import { openProject } from "../../../src/core/project/project";
import { DEFAULT_SETTINGS } from "../../../src/core/project/settings";
import { TestRepo } from "../../support/repo";

const NOTES = [
  ...[".agents/checkpoints/a.md", ".agents/checkpoints/current.MD", ".agents/checkpoints/auto/b.md"],
  ...[".agents/checkpoints/20260109-101500-email-template.md", ".memory/checkpoints/c.md", ".private/memory.md"],
  ...[
    ".claude/checkpoints/cp-1.md",
    ".claude/checkpoint.md",
    ".claude/session-state.md",
    ".planning/.continue-here.md",
  ],
  ...["thoughts/shared/handoffs/a.md", "thoughts/shared/handoffs/ENG-1/deep/b.md"],
  ...["HANDOFF.md", "Checkpoint.md", "docs/session_handoff.md", ".agents/HANDOFF.md", ".memory/handoff.MD"],
];
const BESIDE_NOTES = [
  ...[".agents/checkpoints/README.md", ".agents/checkpoints/.gitignore", ".agents/checkpoints/checkpoint-template.md"],
  ...[".agents/checkpoints/._a.md", ".agents/checkpoints/archive/old.md", ".agents/checkpoints/memory/fact.md"],
  ...[".memory/archive/old.md", ".private/archive/old.md", ".claude/checkpoints/cp-2.md.partial"],
];
const WORK = [
  "README.md",
  "src/HANDOFF.md",
  "docs/guide.md",
  "docs/HANDOFF.template.md",
  ".private/key.txt",
  ".claude/CLAUDE.md",
  ".agents/checkpoints.json",
];

const filesAt = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, "Next: go"]));
const found = async (repo: TestRepo) => discoverNotes(await openProject(repo.root));
const pathsIn = async (repo: TestRepo) => (await found(repo)).map(({ path }) => path).sort();

test("finds notes in every usual place, ignored or not, and nothing else", async () => {
  const repo = TestRepo.create().write({ ...filesAt([...NOTES, ...BESIDE_NOTES, ...WORK]), ".gitignore": ".*\n" });
  expect(await pathsIn(repo)).toEqual(NOTES.toSorted());
  expect((await found(repo)).filter(({ automatic }) => automatic)).toMatchObject([{ path: NOTES[2], size: 8 }]);
});

test("notes and what lies beside them are not work", () => {
  const isWork = (path: string) => !isNotePath(DEFAULT_SETTINGS, path);
  expect([...NOTES, ...BESIDE_NOTES, ...WORK].filter(isWork)).toEqual(WORK);
});

test("a notes' folder that holds other things keeps them as work", () => {
  const settings = { ...DEFAULT_SETTINGS, folder: "docs" };
  const paths = ["docs/a.md", "docs/auto/b.md", "docs/logo.png", "docs/api/c.md", "docs/README.md"];
  expect(paths.filter((path) => isNotePath(settings, path))).toEqual(paths.slice(0, 2));
});

test("settings add a folder of notes, a file, a folder and a tree, and none is found twice", async () => {
  const notes = [".agents/checkpoints/old.md", "HANDOFF.md", "STATUS.md", "log/a.md", "notes/a.md", "wiki/x/y/a.md"];
  const settings = { folder: "notes", extraLocations: ["STATUS.md", "log", "wiki/**", "HANDOFF.md", "notes"] };
  const repo = TestRepo.create().write({
    ...filesAt([...notes, "log/below/a.md", "wiki/node_modules/a.md", "wiki/archive/a.md"]),
    ".agents/checkpoints.json": JSON.stringify(settings),
  });
  expect(await pathsIn(repo)).toEqual(notes);
});

test("a linked worktree also sees the main checkout's private folder, and only that", async () => {
  const main = TestRepo.create({ "a.txt": "" }).write(filesAt([".private/topic.md", "HANDOFF.md"]));
  expect(await found(main.addWorktree("side"))).toMatchObject([
    { path: ".private/topic.md", absolutePath: main.path(".private/topic.md"), inMainCheckout: true },
  ]);
});

test("links that lead out, loop or dangle, a pipe and a folder named like a note hide no note", async () => {
  const outside = new TestRepo().write(filesAt(["secret.md"]));
  const repo = TestRepo.create().write(
    filesAt([".agents/checkpoints/a.md", ".agents/checkpoints/folder.md/b.md", "thoughts/shared/handoffs/c.md"]),
  );
  const link = (target: string, path: string) => symlinkSync(target, repo.path(path));
  link(outside.path("secret.md"), "HANDOFF.md");
  link(outside.root, ".private");
  link(".git/config", "CHECKPOINT.md");
  link("loop.md", ".agents/checkpoints/loop.md");
  link("gone.md", ".agents/checkpoints/dangling.md");
  link("..", "thoughts/shared/handoffs/again");
  execFileSync("mkfifo", [repo.path(".agents/checkpoints/pipe.md")]);
  expect(await pathsIn(repo)).toEqual([".agents/checkpoints/a.md", "thoughts/shared/handoffs/c.md"]);
});

test("a link inside the repository is followed, but a note with two names is found once", async () => {
  const repo = TestRepo.create().write(filesAt([".agents/checkpoints/z.md", "wiki/status.md"]));
  symlinkSync("z.md", repo.path(".agents/checkpoints/latest.md"));
  symlinkSync("wiki/status.md", repo.path("HANDOFF.md"));
  expect(await pathsIn(repo)).toEqual([".agents/checkpoints/z.md", "HANDOFF.md"]);
});
