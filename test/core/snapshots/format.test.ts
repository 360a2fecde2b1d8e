import { resolve } from "node:path";
import { expect, test } from "vitest";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { putBack } from "../../../src/core/checkpoints/put-back";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { openSnapshot } from "../../../src/core/checkpoints/snapshot-of";
import { taskOf } from "../../../src/core/checkpoints/task";
import { openProject } from "../../../src/core/project/project";
import { readUnsaved } from "../../../src/core/snapshots/open";
import { TestRepo } from "../../support/repo";
import { filesOf, restore, undo } from "./support";

// The bundle stands for what users have stored. It is never made again; a new format gets a bundle of its own.
async function openBundle(name = "format-1") {
  const repo = TestRepo.create();
  repo.git("fetch", "-q", "--update-head-ok", resolve(`test/fixtures/snapshots/${name}.bundle`), "refs/*:refs/*");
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

test("a task of format 1 keeps its ancestors, and its pause comes back with an undo", async () => {
  const { repo, project, recoverable } = await openBundle("format-1-task");
  for (const each of recoverable) if (each.checkpoint.note.words.state !== "Second") await putBack(project, each);
  const all = listCheckpoints(project);
  expect(taskOf(all, all[0]).map(({ note }) => note.words.state)).toEqual(["Paused", "First"]);
  repo.write({ "app.txt": "edited after the restore\n" });
  expect(JSON.stringify(await undo(repo))).toContain("later edits to app.txt");
  expect(listCheckpoints(project)[0].paused).toBe(true);
});
