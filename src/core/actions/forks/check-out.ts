import { cp } from "node:fs/promises";
import { join } from "node:path";
import { CheckpointError } from "../../base/errors";
import { isFolder } from "../../base/files/read";
import { oneLine, shorten } from "../../base/text/words";
import { GitFailure } from "../../git/failures";
import type { Repository } from "../../git/repository";
import type { ForkPlan } from "./plan";
import { checkOutSubmodules } from "./submodules";

/** git-crypt looks for its keys in each worktree's own git folder. */
const KEYS = "git-crypt";
/** With -1 for a hook that was killed. */
const ANY_EXIT = Array.from({ length: 257 }, (_, index) => index - 1);

/** Fills an empty worktree in the steps of `git worktree add`, taken apart so that a failure has one author. */
export async function checkOutFork(
  here: Repository,
  fork: Repository,
  { base, submodules }: ForkPlan,
  signal?: AbortSignal,
): Promise<void> {
  // A copy, since `git-crypt lock` in the fork would delete the only key through a link.
  const keys = [here.gitDir, here.commonDir].map((folder) => join(folder, KEYS)).find(isFolder);
  if (keys) await cp(keys, join(fork.gitDir, KEYS), { recursive: true, dereference: true });
  await fork.git.porcelain((git) => git.raw("reset", "--hard", "--no-recurse-submodules"), { signal });
  await checkOutSubmodules(fork, submodules, signal);

  // A relative hooks folder, such as Husky's, may exist only here.
  const hooks = (await here.git.text(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])).trim();
  const hook = ["hook", "run", "--ignore-missing", "post-checkout", "--", "0".repeat(base.length), base, "1"];
  const options = { signal, allowExit: ANY_EXIT, env: { GIT_LITERAL_PATHSPECS: "0" } };
  const { exitCode, stderr } = await fork.git.run(["-c", `core.hooksPath=${hooks}`, ...hook], options);
  if (exitCode !== 0) throw hookFailed("post-checkout", lastWords(stderr) || `exit code ${exitCode}`);
}

/** Says whether git or one of the user's hooks stopped a fork. Any other error stays as it is. */
export function blame(error: unknown): unknown {
  if (!(error instanceof GitFailure) || error.code !== "git-failed") return error;
  const said = lastWords(error.stderr);
  if (/aborted by .*hook/.test(error.stderr)) return hookFailed("reference-transaction", said);
  const filter = /smudge filter (\S+) failed/.exec(error.stderr)?.[1];
  if (filter === undefined) return error;
  const hint = `Check that the ${filter} filter works in a new worktree, and has its key if it needs one.`;
  return new CheckpointError(
    "git-failed",
    `No fork was made, because git could not check out its files: ${said}`,
    hint,
    { cause: error },
  );
}

function hookFailed(name: string, said: string): CheckpointError {
  return new CheckpointError(
    "hook-failed",
    `No fork was made, because your ${name} hook failed: ${said}`,
    "Mend the hook, and try again.",
  );
}

function lastWords(output: string): string {
  return shorten(oneLine(output.trim().split("\n").slice(-3).join("\n")), 300);
}
