import { expect, test } from "vitest";
import { planRemoval, removeEverything } from "../../../src/core/actions/doctor";
import { saveCheckpoint } from "../../../src/core/actions/save";
import { setSharing, setSharingOf } from "../../../src/core/actions/share";
import { planPrune } from "../../../src/core/actions/trash";
import { listWithOwners, otherOwnerOf } from "../../../src/core/checkpoints/owner";
import { openProject } from "../../../src/core/project/project";
import { TestRepo } from "../../support/repo";

async function person(name: string, origin?: TestRepo) {
  const repo = origin ? new TestRepo() : TestRepo.create({ "a.txt": "a\n" });
  if (origin) repo.git("clone", "-q", origin.root, ".");
  repo.git("config", "user.name", name);
  repo.git("config", "user.email", `${name}@example.invalid`);
  const project = await openProject(repo.root);
  const save = async (title: string) => (await saveCheckpoint(project, { title })).checkpoint;
  const seenByGit = () => repo.git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean);
  return { repo, project, save, seenByGit };
}

test("a teammate's choice to share is not mine, before or after my first save", async () => {
  const mate = await person("Mate");
  const me = await person("Me", mate.repo);
  await me.save("Refunds");
  for (const title of ["Search", "Ranking"]) await mate.save(title);
  await setSharing(mate.project, true);
  mate.repo.commit("notes");
  me.repo.git("pull", "-q");
  const newcomer = await person("New", mate.repo);
  await newcomer.save("Onboarding");
  expect([me.seenByGit(), newcomer.seenByGit()]).toEqual([[], []]);
  expect((await listWithOwners(me.project)).map((each) => otherOwnerOf(each)?.name)).toEqual([
    "Mate",
    "Mate",
    undefined,
  ]);
  expect((await planPrune(me.project, { keep: 1 })).remove).toEqual([]);
  await removeEverything(me.project, await planRemoval(me.project));
  expect([(await listWithOwners(me.project)).length, me.repo.git("status", "--porcelain")]).toEqual([2, ""]);
});

test("ignore rules that an earlier release committed expose nothing of mine, and I can still share", async () => {
  const mate = await person("Mate");
  const me = await person("Me", mate.repo);
  const mine = await me.save("Refunds");
  const rules = "# Checkpoints are shared. To keep new ones out of git, run: checkpoint unshare\n.checkpoint-*\n";
  mate.repo.commit("share", { ".agents/checkpoints/.gitignore": rules });
  me.repo.git("pull", "-q");
  expect(me.seenByGit()).toEqual([]);
  await setSharing(me.project, true);
  expect(me.repo.git("status", "--porcelain", "-uall")).toBe(`?? ${mine.path}`);
});

test("one checkpoint can be shared, or held back, alone", async () => {
  const me = await person("Me");
  const [first, second] = [await me.save("Refunds"), await me.save("Search")];
  await setSharingOf(me.project, first, true);
  expect(me.seenByGit()).toEqual([first.path]);
  await setSharing(me.project, true);
  await setSharingOf(me.project, first, false);
  expect(me.seenByGit()).toEqual([second.path]);
  await setSharing(me.project, false);
  expect(me.seenByGit()).toEqual([]);
});
