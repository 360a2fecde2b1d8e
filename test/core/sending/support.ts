import { restoreCheckpoint } from "../../../src/core/actions/restore";
import { receiveCheckpoints, sendCheckpoint } from "../../../src/core/actions/send";
import { openProject } from "../../../src/core/project/project";
import { remoteOf } from "../../support/clones";
import { TestRepo } from "../../support/repo";
import { lines } from "../snapshots/support";

export async function send(repo: TestRepo, checkpoint, request = {}) {
  return (await sendCheckpoint(await openProject(repo.root), checkpoint, { agree: async () => true, ...request })).plan;
}

export async function receive(repo: TestRepo, request = {}) {
  return (await receiveCheckpoints(await openProject(repo.root), request)).added;
}

export async function switchTo(repo: TestRepo, checkpoint, mode = "replace") {
  return (await restoreCheckpoint(await openProject(repo.root), checkpoint, { mode, switches: true })).plan;
}

export function twoClones(files = {}) {
  const here = TestRepo.create({ "a.txt": lines(9), "b.txt": lines(9), ...files });
  const { remote, clone } = remoteOf(here);
  return { here, there: clone(), remote, clone };
}

export function blobsIn(repo: TestRepo) {
  const objects = repo.git("cat-file", "--batch-all-objects", "--batch-check");
  return Array.from(objects.matchAll(/^(\w+) blob/gm), ([, id]) => id);
}
