import { describeFailure } from "../../base/errors";
import { isFolder } from "../../base/files/read";
import { nameSome } from "../../base/text/words";
import { findWorktreeRoot } from "../../git/worktree-root";
import { openProject, type Project, requireRepository } from "../../project/project";
import { refuseForeignCode } from "../agents/foreign";
import { repositoriesBelow } from "../agents/repositories-below";

const MOST_BELOW = 16;

export type SessionProjects = {
  readonly projects: readonly Project[];
  /** For each repository that the session may work in and that is not saved, why. */
  readonly refusals: readonly string[];
};

/** The projects of the folders that the agent was started in. */
export async function openOwn(folders: readonly string[]): Promise<Project[]> {
  // The agent may have deleted the folder that it stood in, and one root of a workspace may be gone.
  return distinct(await Promise.all(folders.filter(isFolder).map((folder) => openProject(folder))));
}

/** Those, and for a folder that is in no repository, the repositories below it. */
export async function projectsOf(folders: readonly string[]): Promise<SessionProjects> {
  const own = await openOwn(folders);
  const roots = own.flatMap(({ whyNoRepo, root }) =>
    whyNoRepo?.code === "no-repository" ? repositoriesBelow(root) : [],
  );
  const below = await Promise.allSettled(roots.slice(0, MOST_BELOW).map(openBelow));
  const beyond = roots.slice(MOST_BELOW);
  const unsaved = (where: string, why: string): string => `Work in ${where} is not saved. ${why}`;
  return {
    projects: distinct([...own, ...below.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []))]),
    refusals: [
      ...own.flatMap(({ root, whyNoRepo }) =>
        whyNoRepo && findWorktreeRoot(root) && whyNoRepo.code !== "no-repository"
          ? [unsaved(root, describeFailure(whyNoRepo))]
          : [],
      ),
      ...below.flatMap((each, at) =>
        each.status === "rejected" ? [unsaved(roots[at] ?? "", describeFailure(each.reason))] : [],
      ),
      ...(beyond.length > 0
        ? [
            unsaved(
              nameSome(beyond),
              `A session follows ${MOST_BELOW} repositories at most. Start the agent in one of them.`,
            ),
          ]
        : []),
    ],
  };
}

async function openBelow(root: string): Promise<Project> {
  const project = await openProject(root);
  requireRepository(project);
  await refuseForeignCode(project, []);
  return project;
}

function distinct(projects: readonly Project[]): Project[] {
  return projects.filter(({ root }, index) => projects.findIndex((each) => each.root === root) === index);
}
