import { resolve } from "node:path";
import type { Command } from "commander";
import {
  createForks,
  describeProgress,
  type Fork,
  type ForkProgress,
  findFork,
  holdingsOf,
  listForks,
  planAdoption,
  planFork,
  planForkRemoval,
  progressOf,
  removeFork,
  requireRemovable,
} from "../../core/actions/forks";
import { applyChange, changedPaths, type Planner } from "../../core/actions/restore";
import { CheckpointError, describeFailure } from "../../core/base/errors";
import { count, formatBytes, nameSome, oneLine, shellWord, shortCommit } from "../../core/base/text/words";
import { checkJson, describeCheckStatus } from "../../core/checkpoints/checks";
import { type Project, requireRepository } from "../../core/project/project";
import { addCommand, type ConfirmOptions, confirm, type Outcome, select, wholeNumber } from "../command";
import { say, styled } from "../output";
import { planOutcome, settlePlan, watchProgress } from "../plans";

export function addForkCommands(program: Command): void {
  addCommand<ConfirmOptions & { count?: number; into?: string; list?: boolean }>(program, {
    usage: "fork [id]",
    summary: "Restore a checkpoint into a new worktree, on a new branch",
    details:
      "This worktree is left alone, so it asks nothing. It prints each fork's path on a line of its own. Ignored files that .worktreeinclude names are copied.",
    examples: [
      'cd "$(checkpoint fork chat-routing)"',
      "checkpoint fork --count 4    # identical ones, for parallel agents",
      "checkpoint fork --list",
    ],
    confirms: true,
    addOptions: (command) =>
      command
        .option("--count <n>", "how many to make, up to 16", wholeNumber)
        .option("--into <dir>", "the folder to make them in; by default REPOSITORY.worktrees, beside the repository")
        .option("--list", "list the forks, with their changes and checks"),
    run: async (call) => {
      const { project, args, folder, options } = call;
      requireRepository(project);
      if (options.list) return describeForks(project);
      const { checkpoint } = await select(call, "change-files", args[0]);
      const into = options.into === undefined ? undefined : resolve(folder, options.into);
      const plan = await planFork(project, checkpoint, { count: options.count, into });
      const forks = options.dryRun ? plan.sites : await createForks(project, plan, watchProgress());
      const copies =
        plan.included.length > 0 ? `, with ${count(plan.included.length, "file")} from .worktreeinclude` : "";
      const what = `${count(forks.length, "fork")} of ${checkpoint.id} at ${shortCommit(plan.base)}${copies}`;
      if (!options.json) {
        say(
          options.dryRun
            ? `Would make ${what}, about ${formatBytes(plan.bytes)}:`
            : `Made ${what}. To remove one: checkpoint unfork PATH`,
        );
      }
      return {
        json: () => ({
          id: checkpoint.id,
          applied: !options.dryRun,
          baseCommit: plan.base,
          forks: forks.map(({ root, ...rest }) => ({ path: root, ...rest })),
        }),
        text: () => forks.map(({ root }) => root).join("\n"),
        notices: plan.notices,
      };
    },
  });

  addCommand<ConfirmOptions>(program, {
    usage: "adopt <fork>",
    summary: "Bring what a fork changed into this worktree",
    details:
      "Its commits and its uncommitted work arrive as edits, merged with yours. HEAD and the fork stay as they are, and undo takes it back. Exits with 1 if there are conflicts.",
    examples: ["checkpoint adopt chat-routing-fork-2 --dry-run", "checkpoint adopt chat-routing-fork-2"],
    confirms: true,
    run: async ({ project, args: [query = ""], folder, options }) => {
      const fork = findFork(project, query, folder);
      const planner: Planner = (signal) => planAdoption(project, fork, signal);
      const application = await settlePlan(project, options, planner, (applying) =>
        applyChange(project, planner, applying),
      );
      return planOutcome(project, application, {
        done: `Adopted ${count(changedPaths(application.plan).length, "file")} from ${fork.branch}. To take this back: checkpoint undo`,
        nothing: `Nothing to adopt from ${fork.branch}.`,
        json: { path: fork.root, branch: fork.branch },
      });
    },
  });

  addCommand<ConfirmOptions & { withIgnored?: boolean; discard?: boolean }>(program, {
    usage: "unfork <fork>",
    summary: "Remove a fork and its branch",
    details:
      "Name it by its branch or its path. One that holds work is kept, unless you discard that. Its checkpoints go to the Trash.",
    examples: ["checkpoint unfork chat-routing-fork-2", "checkpoint unfork chat-routing-fork-3 --discard"],
    confirms: true,
    addOptions: (command) =>
      command
        .option("--discard", "first save its edits and commits to the Trash")
        .option("--with-ignored", "delete its ignored files too, which cannot be undone"),
    run: async ({ project, args: [query = ""], folder, options }) => {
      const fork = findFork(project, query, folder);
      const removal = await planForkRemoval(project, fork);
      requireRemovable(removal, options);
      const ignored = removal.ignored.length > 0 ? `, with its ignored files (${nameSome(removal.ignored, 8)})` : "";
      const what = `${fork.root} and the branch ${fork.branch}${ignored}`;
      const days = count(project.settings.recoverableDays, "day");
      const trash = removal.work.length > 0 ? ` The Trash keeps ${nameSome(removal.work)} for ${days}.` : "";
      if (!options.dryRun) await confirm(options, `This removes ${what}.${trash}`, "Remove the fork?");
      const discarded = (options.dryRun ? [] : await removeFork(project, fork, options)).map(({ id }) => id);
      const waysBack = discarded
        .map(shellWord)
        .map((id) => `To get it back: checkpoint recover ${id} && checkpoint fork ${id}`);
      return {
        json: () => ({
          applied: !options.dryRun,
          path: fork.root,
          branch: fork.branch,
          ignored: removal.ignored,
          work: removal.work,
          discarded,
        }),
        text: () => [`${options.dryRun ? "Would remove" : "Removed"} ${what}.${trash}`, ...waysBack].join("\n"),
      };
    },
  });
}

type Listed = { readonly fork: Fork; readonly work: readonly string[]; readonly progress: ForkProgress | null };

async function describeForks(project: Project): Promise<Outcome> {
  const forks: Listed[] = [];
  for (const fork of listForks(project)) forks.push(await lookInto(project, fork));
  const moved = forks.flatMap(({ fork }) => (fork.isMoved ? [shellWord(fork.root)] : []));
  const message = `The repository has moved. Before you run git in a fork, run here: git worktree repair ${moved.join(" ")}`;
  return {
    json: () =>
      forks.map(({ fork, work, progress }) => ({
        path: fork.root,
        branch: fork.branch,
        gone: fork.isGone,
        moved: fork.isMoved,
        work,
        changes: progress && { files: progress.files, added: progress.added, removed: progress.removed },
        checks: progress?.checks.map(checkJson) ?? [],
      })),
    text: () => forks.flatMap(linesOf).join("\n") || "No forks. Run checkpoint fork to make one.",
    notices: moved.length > 0 ? [{ code: "fork-moved", message }] : [],
  };
}

/** One that cannot be read does not hide the others. */
async function lookInto(project: Project, fork: Fork): Promise<Listed> {
  try {
    const [{ work }, progress] = await Promise.all([holdingsOf(project, fork), progressOf(project, fork)]);
    return { fork, work, progress };
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    return { fork, work: [`what cannot be read (${describeFailure(error)})`], progress: null };
  }
}

function linesOf({ fork, work, progress }: Listed): string[] {
  const state = progress ? describeProgress(progress) : fork.isUnfinished ? "unfinished" : "unreadable";
  return [
    `${styled("bold", fork.branch)}  ${state}`,
    ...(progress?.checks.map((check) => `  ${oneLine(check.command)}: ${describeCheckStatus(check)}`) ?? []),
    `  ${work.length > 0 ? `holds ${nameSome(work)}` : "holds no work"}`,
    `  ${styled("dim", fork.root)}${fork.isGone ? " (deleted)" : ""}`,
  ];
}
