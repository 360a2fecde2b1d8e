import { saveAutomatic } from "../../src/core/actions/automatic/save";
import { openProject } from "../../src/core/project/project";
import { simulateYear } from "../core/history/year";
import type { Figure } from "./support/figure";
import { medians, runProgram } from "./support/measure";
import { generatedPath, generatedRepository } from "./support/repositories";

export default async function measure(): Promise<Figure[]> {
  const repo = generatedRepository({ files: 100_000, commits: 1 });
  const project = await openProject(repo.root);
  const save = () => saveAutomatic(project, { trigger: "timer" });
  let edits = 0;
  const { changed, unchanged, status } = await medians({
    changed: { before: () => repo.write({ [generatedPath(1)]: `edit ${edits++}` }), run: save },
    unchanged: save,
    status: () => runProgram(repo.root, ["git", "status"]),
  });
  const baseline = { name: "git status", value: status };
  const { quarters } = await simulateYear(90);
  return [
    { name: "Automatic save with its limits, 100,000 files", value: changed, baseline },
    { name: "Automatic save that finds nothing changed", value: unchanged, baseline },
    {
      name: "Store after a year of daily saves, as a multiple of its size after three months",
      value: quarters[3].bytes / quarters[0].bytes,
      unit: "",
      target: { atMost: 1.1 },
    },
  ];
}
