import { copyFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { updateCheckpoint } from "../../../src/core/actions/save/update";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { putBack } from "../../../src/core/checkpoints/put-back";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { deleteCheckpoints } from "../../../src/core/checkpoints/trash";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";
import { discardEdits, expectSound, refsOf, restore, save } from "./support";

async function look(repo: TestRepo) {
  const project = await openProject(repo.root);
  const live = listCheckpoints(project);
  return { project, live, recoverable: await listRecoverable(project, live) };
}

test("a note lost to git clean can be read, restored and put back, as private as it was", async () => {
  const repo = TestRepo.create({ a: "0" });
  const saved = await save(repo.write({ new: "work" }), { words: { next: ["Carry on"] } });
  const bytes = readFileSync(saved.absolutePath);
  repo.git("clean", "-xfdq");
  const { project, recoverable } = await look(repo);
  expect(recoverable.map(({ why, checkpoint }) => [why, checkpoint.id, checkpoint.note.words.next])).toEqual([
    ["lost", saved.id, ["Carry on"]],
  ]);
  await restore(repo, recoverable[0].checkpoint);
  expect(await putBack(project, recoverable[0])).toBe(saved.path);
  expect([readFileSync(saved.absolutePath), repo.git("status", "--short"), (await look(repo)).recoverable]).toEqual([
    bytes,
    "?? new",
    [],
  ]);
});

test("a lost note shows in its own worktree, and in any once that is gone", async () => {
  const main = TestRepo.create({ a: "0" });
  const linked = main.addWorktree("side");
  await save(linked.write({ a: "1" }));
  linked.git("clean", "-xfdq");
  const amounts = async (...repos: TestRepo[]) =>
    Promise.all(repos.map(async (repo) => (await look(repo)).recoverable.length));
  expect(await amounts(main, linked)).toEqual([0, 1]);
  main.git("worktree", "remove", "--force", linked.root);
  expect(await amounts(main)).toEqual([1]);
});

test("a deleted note comes back with its hand edits and its snapshot, also after gc", async () => {
  const repo = TestRepo.create({ a: "0" });
  const saved = await save(repo.write({ a: "1" }));
  const edited = repo.read(saved.path).replace("# Work", "# Work\n\nTyped by hand.");
  repo.write({ [saved.path]: edited, "HANDOFF.md": "# Handoff\r\n\r\n## Next steps\r\n- Ship\r\n" });
  const before = await look(repo);
  await deleteCheckpoints(before.project, before.live);
  discardEdits(repo);
  repo.git("gc", "-q", "--prune=now");
  const { project, live, recoverable } = await look(repo);
  expect([live, refsOf(repo, "saved"), recoverable.map(({ why }) => why)]).toEqual([[], [], ["deleted", "deleted"]]);
  for (const item of recoverable) await putBack(project, item);
  expect([repo.read(saved.path), repo.read("HANDOFF.md")]).toEqual([
    edited,
    "# Handoff\r\n\r\n## Next steps\r\n- Ship\r\n",
  ]);
  expect([refsOf(repo, "saved").length, refsOf(repo, "trash")]).toEqual([1, []]);
  await restore(repo, saved);
  expect(repo.read("a")).toBe("1");
  expectSound(repo);
});

test("the snapshot that an update replaced comes back beside the updated note", async () => {
  const repo = TestRepo.create({ a: "0" });
  const saved = await save(repo.write({ a: "first" }));
  await updateCheckpoint(await openProject(repo.write({ a: "second" }).root), saved);
  const { project, recoverable } = await look(repo);
  expect(recoverable.map(({ why }) => why)).toEqual(["replaced"]);
  const path = await putBack(project, recoverable[0]);
  const { live } = await look(repo);
  expect(live.map((each) => each.path).sort()).toEqual([path, saved.path].sort());
  await restore(
    repo,
    live.find((each) => each.path === path),
  );
  expect(repo.read("a")).toBe("first");
});

test("deleting a copy of a note leaves the original its snapshot", async () => {
  const repo = TestRepo.create({ a: "0" });
  const saved = await save(repo.write({ a: "1" }));
  copyFileSync(saved.absolutePath, repo.path(".agents/checkpoints/copy.md"));
  const { project, live } = await look(repo);
  await deleteCheckpoints(
    project,
    live.filter(({ id }) => id === "copy"),
  );
  expect(refsOf(repo, "saved")).toEqual([`refs/checkpoints/saved/${saved.note.state.snapshot}`]);
});
