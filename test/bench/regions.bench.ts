import assert from "node:assert/strict";
import { CLI } from "../support/cli";
import type { TestRepo } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { writeNotes } from "./support/notes";
import { generatedRepository } from "./support/repositories";

const SHAPE = { files: 2000, commits: 1000, functions: 30 };

/** What verdicts by region add to `list`, where every file has 180 lines and most notes name one that has changed. */
export default async function measure(): Promise<Figure[]> {
  const repo = writeNotes(generatedRepository(SHAPE, "regions"), { notes: 1000, bases: 200, files: SHAPE.files });
  const list = (...args: string[]) => runProgram(repo.root, [process.execPath, CLI, "list", ...args]);
  const by = (staleness: string, ...args: string[]) => ({
    before: (): TestRepo => repo.write({ ".agents/checkpoints.json": JSON.stringify({ staleness }) }),
    run: () => list(...args),
  });
  const stale = (staleness: string) =>
    by(staleness).before() &&
    list()
      .toString()
      .match(/^stale/gm).length;
  assert.ok(stale("regions") < stale("files") / 2);

  const times = await medians(
    {
      regions: by("regions"),
      files: by("files"),
      regionsJson: by("regions", "--json"),
      filesJson: by("files", "--json"),
    },
    5,
  );
  const figure = (name: string, value: number, files: number) => ({
    name,
    value,
    baseline: { name: "by whole files", value: files },
    target: { atMost: 1.5 },
  });
  return [
    figure("list by regions, 1,000 checkpoints", times.regions, times.files),
    figure("list --json by regions", times.regionsJson, times.filesJson),
  ];
}
