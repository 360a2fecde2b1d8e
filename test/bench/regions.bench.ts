import assert from "node:assert/strict";
import { CLI } from "../support/cli";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { writeNotes } from "./support/notes";
import { generatedPath, generatedRepository } from "./support/repositories";

const SHAPE = { files: 2000, commits: 1000, functions: 30 };

/** What verdicts by region add to `list`, where every file has 180 lines and most notes name one that has changed. */
export default async function measure(): Promise<Figure[]> {
  const repo = writeNotes(generatedRepository(SHAPE, "regions"), { notes: 1000, bases: 200, files: SHAPE.files });
  const stale: Record<string, number> = {};
  const by = (staleness: string) => ({
    before: () => repo.write({ ".agents/checkpoints.json": JSON.stringify({ staleness }) }),
    run: () => {
      stale[staleness] = runProgram(repo.root, [process.execPath, CLI, "list"])
        .toString()
        .match(/^stale/gm).length;
    },
  });
  const times = await medians({ regions: by("regions"), files: by("files") }, 5);
  assert.ok(stale.regions < stale.files / 2);
  const everyFile = Array.from({ length: SHAPE.files }, (_, index) => [generatedPath(index), "rewritten\n"]);
  repo.commit("Rewrite every file", Object.fromEntries(everyFile));
  const rewritten = await medians({ regions: by("regions"), files: by("files") }, 3);
  return [
    {
      name: "list by regions, 1,000 checkpoints, 700 with a changed file",
      value: times.regions,
      baseline: { name: "by whole files", value: times.files },
      target: { atMost: 1.5 },
    },
    {
      name: "The same after a commit that rewrites every file",
      value: rewritten.regions,
      baseline: { name: "by whole files", value: rewritten.files },
    },
  ];
}
