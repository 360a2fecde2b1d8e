import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTextOrNull } from "../../base/files/read";
import { type Project, requireRepository } from "../../project/project";
import type { CreatedFork } from "./create";
import { projectAt } from "./marker";

/** In a fork's own git folder, since the window that made the fork cannot speak to the one that will open it. */
const ARRIVAL = "checkpoint-resume-on-open";

export function resumeWhenOpened(project: Project, { root, notePath }: CreatedFork): void {
  writeFileSync(join(requireRepository(projectAt(project, root)).gitDir, ARRIVAL), notePath);
}

/** The path of the note that this fork's first window is to resume. Only the first caller gets it. */
export function claimArrival({ repo }: Project): string | null {
  if (!repo || repo.gitDir === repo.commonDir) return null;
  const notePath = readTextOrNull(join(repo.gitDir, ARRIVAL));
  if (notePath !== null) rmSync(join(repo.gitDir, ARRIVAL), { force: true });
  return notePath;
}
