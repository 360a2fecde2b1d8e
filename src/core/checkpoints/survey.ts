import type { Problem } from "../base/errors";
import { readStatus, type Status } from "../git/status";
import type { Project } from "../project/project";
import { Catalog } from "./catalog";
import type { Checkpoint } from "./model";
import { readPeople, withPeople } from "./owner";

/** The notes and git's state, as of one moment. */
export type Survey = {
  readonly all: readonly Checkpoint[];
  readonly status: Status | null;
  readonly notices: readonly Problem[];
};

/** Holds back work that blocks until the git processes that were just asked for have started. */
export async function whileGitRuns<T>(work: () => T): Promise<T> {
  await new Promise((next) => setImmediate(next));
  return work();
}

export async function survey(project: Project, known?: Status, catalog = new Catalog(project)): Promise<Survey> {
  const reading = known ?? (project.repo && readStatus(project.repo));
  const [status, all] = await Promise.all([
    reading,
    catalog.listYielding(reading).then(async (all) => withPeople(all, await readPeople(project, all))),
  ]);
  return { all, status, notices: catalog.notices };
}
