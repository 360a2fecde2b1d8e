import assert from "node:assert/strict";
import { listCheckpoints } from "../../src/core/checkpoints/catalog";
import { survey, whileGitRuns } from "../../src/core/checkpoints/survey";
import { readStatus } from "../../src/core/git/status";
import { openProject, type Project } from "../../src/core/project/project";
import type { TestRepo } from "../support/repo";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

const FILES = 100_000;
const NOTE = "# Cart\n\n## Done\n- Added coupons.\n\n## Next steps\n1. Round once.\n";
const NOTES = ["HANDOVER.md", "memory-bank/activeContext.md", "packages/p3/SESSION_NOTES.md"];

/** What a listing waits for, with and without the search by habit. The notes have no date, so git is asked their age. */
export default async function measure(): Promise<Figure[]> {
  const pages = Array.from({ length: FILES / 50 }, (_, index) => generatedPath(index * 50).replace(/ts$/, "md"));
  const packages = Array.from({ length: 2000 }, (_, index) => `node_modules/p${index}/HANDOFF.md`);
  const repo = generatedRepository({ files: FILES }, "finding");
  const holding = (paths: string[], text: string) => Object.fromEntries(paths.map((path) => [path, text]));
  repo.commit("Add pages", { ...holding([...pages, ...packages], NOTE), ".gitignore": "node_modules/\n" });
  repo.commit("Add notes", holding(NOTES, NOTE));
  const alone = await costOfFinding(repo);
  repo.commit("Change pages and notes", holding([...pages, ...NOTES], `${NOTE}2. Ship.\n`));
  return [
    { name: "Finding notes, added to list in 100,000 files", ...alone },
    { name: "The same when their last commit changed 2,000 files", ...(await costOfFinding(repo)) },
  ];
}

async function costOfFinding(repo: TestRepo) {
  let project: Project;
  // A project that was just opened remembers nothing, as on the command line.
  const before = async () => {
    project = await openProject(repo.root);
  };
  await before();
  assert.deepEqual((await survey(project)).all.map(({ path }) => path).sort(), NOTES);

  const times = await medians(
    {
      finding: { before, run: () => survey(project) },
      without: {
        before,
        run: () => Promise.all([readStatus(project.repo), whileGitRuns(() => listCheckpoints(project))]),
      },
      status: () => runProgram(repo.root, ["git", "status"]),
    },
    15,
  );
  const baseline = { name: "git status", value: times.status };
  return { value: Math.max(0, times.finding - times.without), baseline, target: { atMost: 0.33 } };
}
