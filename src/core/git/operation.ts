import { type Repository, withoutIndex } from "./repository";

export type Operation = "rebase" | "am" | "merge" | "cherry-pick" | "revert" | "bisect";

/** The outermost comes first: a rebase may have stopped in a merge, and anything may happen during a bisect. */
const SENTENCES: readonly (readonly [Operation, RegExp])[] = [
  ["rebase", /^(?:interactive )?rebase in progress|^You are currently (?:rebasing|editing|splitting)/m],
  ["am", /^You are in the middle of an am session/m],
  ["merge", /^You have unmerged paths|^All conflicts fixed but you are still merging/m],
  ["cherry-pick", /^You are currently cherry-picking|^Cherry-pick currently in progress/m],
  ["revert", /^You are currently reverting|^Revert currently in progress/m],
  ["bisect", /^You are currently bisecting/m],
];

/** What `git status` says is in progress. Only its long form says so, and here it is given no file to look at. */
export async function readOperation(repo: Repository): Promise<Operation | null> {
  const plain = ["-c", "color.status=false", "-c", "status.displayCommentPrefix=false", "-c", "core.fsmonitor=false"];
  const nothing = ["--untracked-files=no", "--ignore-submodules=all", "--no-ahead-behind", "--", ".git"];
  const output = await repo.git.text([...plain, "status", "--long", ...nothing], { env: withoutIndex(repo) });
  return SENTENCES.find(([, sentence]) => sentence.test(output))?.[0] ?? null;
}

/** "A rebase is in progress", with no full stop. */
export function describeOperation(operation: Operation): string {
  return `A ${operation === "am" ? "git am session" : operation} is in progress`;
}

export function howToAbort(operation: Operation): string {
  return operation === "bisect" ? "git bisect reset" : `git ${operation} --abort`;
}
