import { resolve } from "node:path";
import type { Command } from "commander";
import {
  createForks,
  findFork,
  holdingsOf,
  listForks,
  planFork,
  planForkRemoval,
  removeFork,
  requireRemovable,
} from "../../core/actions/forks";
import { count, formatBytes, nameSome, shortCommit } from "../../core/base/text/words";
import { type Project, requireRepository } from "../../core/project/project";
import { addCommand, type ConfirmOptions, confirm, type Outcome, select, wholeNumber } from "../command";
import { say } from "../output";
import { watchProgress } from "../plans";

export function addForkCommands(program: Command): void {
  addCommand<ConfirmOptions & { count?: number; into?: string; list?: boolean }>(program, {
    usage: "fork [id]",
    summary: "Restore a checkpoint into a new worktree, on a new branch",
    details: "This worktree is left alone, so it asks nothing. It prints each fork's path on a line of its own.",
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
        .option("--list", "list the forks, and what each holds"),
    run: async (call) => {
      const { project, args, folder, options } = call;
      requireRepository(project);
      if (options.list) return describeForks(project);
      const { checkpoint } = await select(call, "change-files", args[0]);
      const into = options.into === undefined ? undefined : resolve(folder, options.into);
      const plan = await planFork(project, checkpoint, { count: options.count, into });
      const forks = options.dryRun ? plan.sites : await createForks(project, plan, watchProgress());
      const what = `${count(forks.length, "fork")} of ${checkpoint.id} at ${shortCommit(plan.base)}`;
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

  addCommand<ConfirmOptions & { withIgnored?: boolean }>(program, {
    usage: "unfork <fork>",
    summary: "Remove a fork and its branch, if it holds no work",
    details: "Name it by its branch or its path. Its checkpoints stay recoverable.",
    examples: ["checkpoint unfork chat-routing-fork-2"],
    confirms: true,
    addOptions: (command) => command.option("--with-ignored", "delete its ignored files too, which cannot be undone"),
    run: async ({ project, args: [query = ""], folder, options }) => {
      const fork = findFork(project, query, folder);
      const removal = await planForkRemoval(project, fork);
      requireRemovable(removal, options.withIgnored === true);
      const ignored = removal.ignored.length > 0 ? `, with its ignored files (${nameSome(removal.ignored, 8)})` : "";
      const what = `${fork.root} and the branch ${fork.branch}${ignored}`;
      if (!options.dryRun) {
        await confirm(options, `This removes ${what}.`, "Remove the fork?");
        await removeFork(project, fork, options);
      }
      return {
        json: () => ({ applied: !options.dryRun, path: fork.root, branch: fork.branch, ignored: removal.ignored }),
        text: () => `${options.dryRun ? "Would remove" : "Removed"} ${what}.`,
      };
    },
  });
}

async function describeForks(project: Project): Promise<Outcome> {
  const forks: { path: string; branch: string; gone: boolean; work: readonly string[] }[] = [];
  for (const fork of listForks(project)) {
    forks.push({
      path: fork.root,
      branch: fork.branch,
      gone: fork.isGone,
      work: (await holdingsOf(project, fork)).work,
    });
  }
  const rows = forks.map(
    ({ path, branch, gone, work }) =>
      `${branch}  ${work.length > 0 ? `holds ${nameSome(work)}` : "holds no work"}\n  ${path}${gone ? " (deleted)" : ""}`,
  );
  return { json: () => forks, text: () => rows.join("\n") || "No forks. Run checkpoint fork to make one." };
}
