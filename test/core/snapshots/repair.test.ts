import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { applyCleanup, planCleanup, planRemoval, removeEverything, runDoctor } from "../../../src/core/actions/doctor";
import { survey } from "../../../src/core/checkpoints/survey";
import { openProject, requireRepository } from "../../../src/core/project/project";
import { findHarm } from "../../../src/core/snapshots/broken";
import { listSnapshotRefs } from "../../../src/core/snapshots/refs";
import { keepBlobs } from "../../../src/core/turns/keep";
import { TestRepo } from "../../support/repo";
import { discardEdits, refsOf, restore, save } from "./support";

async function warnings(repo: TestRepo) {
  return (await runDoctor(await openProject(repo.root))).filter(({ level }) => level !== "ok").map(({ code }) => code);
}

async function cleanUp(repo: TestRepo) {
  const project = await openProject(repo.root);
  await applyCleanup(project, await planCleanup(project, await survey(project)), {});
}

function lose(repo: TestRepo, name: string, { leavingEmptyFile = false } = {}) {
  const path = repo.git("rev-parse", name).replace(/^../, ".git/objects/$&/");
  rmSync(repo.path(path));
  if (leavingEmptyFile) repo.write({ [path]: "" });
}

async function keepForTurn(repo: TestRepo) {
  const holdings = new Map([["turn", [repo.git("hash-object", "-w", "a")]]]);
  await keepBlobs(requireRepository(await openProject(repo.root)), holdings, Date.now());
  return "refs/checkpoints/turns/main";
}

test.each<[string, (repo: TestRepo, ref: string) => unknown]>([
  ["has lost its commit", (repo, ref) => lose(repo, ref)],
  ["has an empty file for its commit", (repo, ref) => lose(repo, ref, { leavingEmptyFile: true })],
  ["has lost its contents", (repo, ref) => lose(repo, `${ref}^2`)],
  ["has lost its tree", (repo, ref) => lose(repo, `${ref}^2^{tree}`)],
  ["of the turns has lost its commit", async (repo) => lose(repo, await keepForTurn(repo))],
  [
    "is an empty file, or in a reftable points at no snapshot",
    (repo, ref) =>
      repo.exists(".git/reftable") ? repo.git("update-ref", ref, "HEAD") : repo.write({ [`.git/${ref}`]: "" }),
  ],
])("doctor finds a ref that %s, and after cleanup git fetches again", async (_, harm) => {
  const origin = TestRepo.create({ a: "1\n" });
  const repo = new TestRepo();
  repo.git("clone", "-q", origin.root, ".");
  const sound = await save(repo.write({ a: "sound\n" }));
  const harmed = await save(repo.write({ a: "harmed\n" }));
  await harm(repo, `refs/checkpoints/saved/${harmed.note.state?.snapshot}`);
  origin.commit("news");

  const listed = await listSnapshotRefs(requireRepository(await openProject(repo.root)));
  expect(listed.map(({ id }) => id)).toContain(sound.note.state?.snapshot);
  expect(await warnings(repo)).toEqual(["damaged-refs"]);
  await cleanUp(repo);
  expect(await warnings(repo)).toEqual([]);
  repo.git("fetch", "-q");
  repo.git("repack", "-adq");
  await restore(repo, sound);
  expect(repo.read("a")).toBe("sound\n");
});

test.each([0, 1, 2])("an empty file for the commit of ref %i of three leaves the other two listed", async (place) => {
  const repo = TestRepo.create({ a: "1\n" });
  for (const a of ["one\n", "two\n", "three\n"]) await save(repo.write({ a }));
  const names = refsOf(repo, "saved");
  lose(repo, names[place], { leavingEmptyFile: true });

  const listed = await listSnapshotRefs(requireRepository(await openProject(repo.root)));
  expect(listed.map(({ name }) => name).sort()).toEqual(names.filter((name) => name !== names[place]));
  expect(await warnings(repo)).toEqual(["damaged-refs"]);
});

test.each([false, true])("a snapshot that lost a file (left empty: %s) keeps the rest", async (leavingEmptyFile) => {
  const repo = TestRepo.create({ a: "1\n", b: "1\n" });
  const checkpoint = await save(repo.write({ a: "lost\n", b: "kept\n" }));
  lose(repo, repo.git("hash-object", "a"), { leavingEmptyFile });
  discardEdits(repo);
  expect(await warnings(repo)).toEqual(["incomplete-snapshots"]);
  await cleanUp(repo);
  expect(await warnings(repo)).toEqual([]);
  repo.git("repack", "-adq");
  await restore(repo, checkpoint, "replace", ["b"]);
  expect(repo.read("b")).toBe("kept\n");
});

test("cleanup removes what a failed fast-import leaves, but not a pack that is being written", async () => {
  const repo = TestRepo.create({ a: "1\n" });
  const leftovers = () =>
    [".git", ".git/objects/pack"]
      .flatMap((folder) => readdirSync(repo.path(folder)))
      .filter((name) => /crash|tmp_/.test(name));
  spawnSync("git", ["fast-import", "--done"], { cwd: repo.root, input: "blob\ndata 1\na\n" });
  repo.write({ ".git/objects/pack/tmp_pack_half": "PACK" });
  expect(await warnings(repo)).toEqual(["temporary-files"]);
  await cleanUp(repo);
  expect(leftovers()).toEqual([]);

  await cleanUp(repo.write({ ".git/objects/pack/tmp_pack_live": "PACK" }));
  expect(leftovers()).toEqual(["tmp_pack_live"]);
});

test("the turns' ref is no damage, and goes when everything is removed", async () => {
  const repo = TestRepo.create({ a: "1\n" });
  await keepForTurn(repo);
  expect(await warnings(repo)).toEqual([]);
  const project = await openProject(repo.root);
  await removeEverything(project, await planRemoval(project));
  expect(refsOf(repo)).toEqual([]);
});

test("a snapshot that is saved while doctor looks is no damage", async () => {
  const repo = TestRepo.create({ a: "1\n" });
  const opened = requireRepository(await openProject(repo.root));
  const listed = await listSnapshotRefs(opened);
  await save(repo.write({ a: "2\n" }));
  expect(await findHarm(opened, ["refs/checkpoints/"], listed)).toEqual({ broken: [], incomplete: [] });
});
