import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { remoteOf } from "../../support/clones";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { apply, edits } from "../snapshots/random-edits";
import { expectSound, save, stateOf, undo } from "../snapshots/support";
import { blobsIn, receive, send, switchTo } from "./support";

const options = {
  seed: Number(process.env.SEED ?? 20260720),
  numRuns: Number(process.env.RUNS ?? 12),
  endOnFailure: true,
};
const trip = fc.record({
  pushed: edits,
  unpushed: edits,
  uncommitted: edits,
  byFile: fc.boolean(),
  onTopic: fc.boolean(),
});

test("any work comes back byte for byte by either route, and only what the plan lists leaves", async () => {
  const property = fc.asyncProperty(trip, async ({ pushed, unpushed, uncommitted, byFile, onTopic }) => {
    const here = apply(TestRepo.create(), pushed);
    here.commit("pushed");
    const { remote, clone } = remoteOf(here);
    const there = clone();
    if (onTopic) here.git("switch", "-qc", "topic");
    if (unpushed.length > 0) apply(here, unpushed).commit("unpushed");
    apply(here, uncommitted);
    const [sender, receiver, blobs] = [stateOf(here), stateOf(there), blobsIn(remote)];

    const route = byFile ? { file: join(temporaryFolder(), "work.bundle") } : {};
    const plan = await send(here, await save(here), route);
    expect(plan.commits).toHaveLength(Math.min(unpushed.length, 1));
    if (!byFile) {
      const own = ["note.md", "manifest.json"].map((name) => `${plan.ref}^2:${name}`);
      const listed = [...blobs, ...plan.blobs.map(({ id }) => id), ...remote.git("rev-parse", ...own).split("\n")];
      expect(blobsIn(remote).filter((id) => !listed.includes(id))).toEqual([]);
    }

    const [received] = await receive(there, route);
    expect([stateOf(here), stateOf(there)]).toEqual([sender, receiver]);
    const { steps, move } = await switchTo(there, received);
    expect(stateOf(there)).toEqual(sender);
    if (move || steps.length > 0) await undo(there);
    expect([stateOf(there), there.git("branch", "--list")]).toEqual([receiver, "* main"]);
    for (const repo of [here, there]) expectSound(repo);
  });
  await fc.assert(property, options);
});
