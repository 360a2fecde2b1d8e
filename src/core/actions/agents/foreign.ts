import { join } from "node:path";
import { CheckpointError } from "../../base/errors";
import { relativeInside } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import type { Repository } from "../../git/repository";
import type { Project } from "../../project/project";

const SETTING_THAT_RUNS =
  /^(?:local|worktree)\t(?:core\.fsmonitor$|filter\.|hook\.|gpg\.|.*\.promisor$|extensions\.partialclone$)/m;
const HOOKS_OF_A_SAVE = ["reference-transaction", "post-index-change"];

/**
 * Hooks and MCP tools run outside an agent's sandbox, and the agent can make a repository and then name it. So one
 * that the agent was not started in is used only if git would run no program on that repository's word.
 */
export async function refuseForeignCode({ repo }: Project, own: readonly Project[]): Promise<void> {
  // The settings of a worktree or a submodule lie in the git folder of its owner, which a sandbox protects.
  const isPartOf = (owner: Project): boolean =>
    repo !== null && owner.repo !== null && relativeInside(owner.repo.commonDir, repo.commonDir) !== null;
  if (!repo || own.some(isPartOf) || !(await mayRunCode(repo))) return;
  throw new CheckpointError(
    "foreign-repository",
    `${repo.root} is not the repository that the agent was started in, and its git settings or submodules could run programs.`,
    "Run checkpoint in that folder from the shell, or start the agent there.",
  );
}

async function mayRunCode({ git }: Repository): Promise<boolean> {
  if (SETTING_THAT_RUNS.test(await git.text(["config", "--list", "--show-scope", "--name-only"]))) return true;
  const hooks = (await git.text(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])).replace(/\n$/, "");
  if (HOOKS_OF_A_SAVE.some((name) => lstatOrNull(join(hooks, name)))) return true;
  // A status descends into each submodule, which has settings of its own.
  return /^160000$/m.test(await git.text(["ls-files", "--format=%(objectmode)"]));
}
