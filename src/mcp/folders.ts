import { resolve } from "node:path";
import { refuseForeignCode } from "../core/actions/agents";
import { CheckpointError } from "../core/base/errors";
import { realPathOf, relativeInside } from "../core/base/files/paths";
import { isFolder } from "../core/base/files/read";
import { openProject, type Project } from "../core/project/project";

export type Workplace = { readonly project: Project; readonly folder: string };

/**
 * Where a call works: in the folder that it names, else where the server was started, unless the client's roots say
 * that the work is elsewhere. Some clients start every server in the home folder.
 */
export async function findWorkplace(launched: string, offered: readonly string[], named?: string): Promise<Workplace> {
  const roots = offered.filter(isFolder).map(realPathOf);
  const start = realPathOf(launched);
  const usual = roots.some((root) => isInside(root, start)) ? start : (roots[0] ?? start);
  const project = await openProject(usual);
  if (named === undefined) return { project, folder: usual };

  const folder = realPathOf(resolve(usual, named));
  const own = [project, ...(await Promise.all(roots.map((root) => openProject(root))))];
  const wanted = await openProject(folder);
  const isWithinReach = own.some(
    ({ root, repo }) => isInside(root, wanted.root) || (repo !== null && repo.commonDir === wanted.repo?.commonDir),
  );
  if (!isWithinReach) {
    const hint = `Name a folder in ${project.root}, in one of its worktrees, or in one of the client's roots.`;
    throw new CheckpointError("outside-workspace", `${named} is outside the workspace.`, hint);
  }
  await refuseForeignCode(wanted, own);
  return { project: wanted, folder };
}

function isInside(root: string, path: string): boolean {
  return relativeInside(root, path) !== null;
}
