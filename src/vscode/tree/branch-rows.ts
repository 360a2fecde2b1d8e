import { basename } from "node:path";
import { describeProgress, type ForkProgress } from "../../core/actions/forks";
import { describeAge } from "../../core/base/text/time";
import { describeCheckStatus } from "../../core/checkpoints/checks";
import type { OpenProject, ProjectState } from "../host";
import { asPlain } from "../shell/inert";
import { textTooltip } from "../shell/tooltip";
import { joinFacts } from "../shell/verdicts";
import { workRows } from "./checkpoint-rows";
import type { Loaded, OtherWorktree } from "./extras";
import { type BranchGroup, groupByBranch } from "./groups";
import { briefAge, folder, itemOf, type Look, type Row } from "./row";

/** A branch that has checkpoints here, a worktree of its own, or both. */
type OtherBranch = BranchGroup & { readonly worktree?: OtherWorktree };

/** This branch's work, then one row for all the others. A plain list where git cannot name the branch. */
export function branchRows(open: OpenProject, state: ProjectState, loaded: Loaded): Row[] {
  const { worktrees } = loaded;
  const [current, ...groups] = groupByBranch(state);
  if (!current) return [];
  if (!state.status) return workRows(open, current, state, loaded);
  const { root } = open.project;
  const item = itemOf({
    // The id changes with a checkout, so that the new branch opens whatever became of the old one's row.
    id: `${root}/current/${current.branch}`,
    label: current.branch ?? "Detached HEAD",
    icon: "git-branch",
    folded: false,
  });
  const children = (): Row[] => {
    const rows = workRows(open, current, state, loaded);
    return rows.length > 0 ? rows : [invitationRow(root)];
  };
  const others: OtherBranch[] = [
    ...worktrees.map((worktree) => {
      const { branch } = worktree;
      return { branch, worktree, checkpoints: groups.find((group) => group.branch === branch)?.checkpoints ?? [] };
    }),
    ...groups.filter((group) => !worktrees.some(({ branch }) => branch === group.branch)),
  ];
  const look: Look = { id: `${root}/branches`, label: "Other branches", icon: "list-tree" };
  return [
    { root, item, children },
    ...folder(root, look, others, (other) => otherBranchRow(open, other, state, loaded)),
  ];
}

export function invitationRow(root: string): Row {
  const click = ["checkpoints.save", { root }] as const;
  const item = itemOf({ id: `${root}/save`, label: "Save a checkpoint…", icon: "add", click });
  return { root, item, tooltip: () => textTooltip("No checkpoints here yet.") };
}

function otherBranchRow(open: OpenProject, other: OtherBranch, state: ProjectState, loaded: Loaded): Row {
  const { root, now } = open.project;
  const { branch, checkpoints, worktree } = other;
  const children = checkpoints.length > 0 ? (): Row[] => workRows(open, other, state, loaded) : undefined;
  if (!worktree) {
    const id = `${root}/branch/${branch}`;
    const description = checkpoints[0] && briefAge(checkpoints[0].instant, now());
    return {
      root,
      children,
      item: itemOf({ id, label: String(branch), description, icon: "git-branch", folded: true }),
    };
  }
  const { latest, isFork } = worktree;
  const argument = { root, worktree: worktree.root };
  const progress = isFork ? loaded.forks.get(worktree.root) : null;
  const checks = progress?.checks.map((check) => `${asPlain(check.command)}: ${describeCheckStatus(check)}`) ?? [];
  const since = progress ? [`Since it was made: ${describeProgress(progress)}`, ...checks] : [];
  const item = itemOf({
    id: `${root}/worktree/${worktree.root}`,
    // Forks of one checkpoint differ only in their number, and the whole name would leave no room for the figures.
    label: (isFork && siblingName(worktree, loaded.worktrees)) || (branch ?? basename(worktree.root)),
    description: joinFacts(isFork ? "fork" : "worktree", latest && briefAge(latest.instant, now())),
    icon: isFork ? "repo-forked" : "window",
    ...(progress && lookOfFork(progress)),
    traits: ["worktree", isFork && "fork"],
    ...(children ? { folded: true } : { click: ["checkpoints.openWorktree", argument] }),
  });
  return { ...argument, item, children, tooltip: () => textTooltip(...since, ...describeWorktree(worktree, now())) };
}

/** "fork-2", while all the forks share the rest of their names. */
function siblingName({ branch }: OtherWorktree, all: readonly OtherWorktree[]): string | undefined {
  const [, stem, name] = /^(.+-)(fork-\d+)$/.exec(branch ?? "") ?? [];
  const forks = all.filter(({ isFork }) => isFork);
  return forks.length > 1 && forks.every((fork) => fork.branch?.replace(/fork-\d+$/, "") === stem) ? name : undefined;
}

function lookOfFork(progress: ForkProgress): Partial<Look> {
  const { checks } = progress;
  const failed = checks.some(({ status }) => status === "failed");
  const passed = checks.length > 0 && checks.every(({ status }) => status === "passed");
  const verdict = failed ? "failed" : passed ? "passed" : checks.some(({ run }) => run) ? "outdated" : undefined;
  const color = failed ? "testing.iconFailed" : passed ? "testing.iconPassed" : undefined;
  return { description: joinFacts(describeProgress(progress), verdict), color };
}

function describeWorktree({ root, latest }: OtherWorktree, now: Date): (string | undefined)[] {
  if (!latest) return [root];
  const { author, words } = latest.note;
  const saved = `${latest.title}, saved ${describeAge(latest.instant, now)}${author ? ` by ${author}` : ""}`;
  return [saved, words.next[0] && `Next: ${asPlain(words.next[0])}`, root];
}
