import { resolve } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../../src/core/project";
import { openSnapshot, readUnsaved } from "../../../src/core/snapshots/open";
import { listRecoverable } from "../../../src/core/snapshots/recoverable";
import { TestRepo } from "../../support/repo";
import { filesOf, restore, undo } from "./support";

// The bundle stands for what users have stored. It is never made again; a new format gets a bundle of its own.
async function openBundle() {
  const repo = TestRepo.create();
  repo.git("fetch", "-q", "--update-head-ok", resolve("test/fixtures/snapshots/format-1.bundle"), "refs/*:refs/*");
  repo.git("reset", "-q", "--hard");
  const project = await openProject(repo.root);
  return { repo, project, recoverable: await listRecoverable(project, []) };
}

test("a snapshot of format 1 opens and restores", async () => {
  const { repo, project, recoverable } = await openBundle();
  expect(recoverable.map(({ why, checkpoint }) => [why, checkpoint.title])).toEqual([
    ["lost", "Format one"],
    ["deleted", "Deleted"],
  ]);
  const [{ checkpoint }] = recoverable;
  const { unsaved } = await restore(repo, checkpoint);
  expect(filesOf(repo)).toEqual({
    "app.txt": "working\r\n",
    "intended.txt": "intended\n",
    link: "link to app.txt",
    "new/é.bin": "\0\xff",
    "run.sh": "executable true\n",
  });
  expect([repo.git("show", ":app.txt"), repo.git("status", "--short", "intended.txt")]).toEqual([
    "staged",
    " A intended.txt",
  ]);
  expect(await readUnsaved(project.repo, unsaved)).toMatchObject([{ path: null, text: "unsaved" }]);
  expect((await openSnapshot(project, checkpoint)).manifest.leftOut).toEqual([{ path: ".env", reason: "secret" }]);
});

test("a safety snapshot of format 1 can be returned to", async () => {
  const { repo } = await openBundle();
  await undo(repo);
  expect(repo.read("app.txt")).toBe("before the restore\n");
});
