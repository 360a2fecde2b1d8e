import type { Command } from "commander";
import {
  applyCleanup,
  countCleanup,
  describeCleaned,
  describeCleanup,
  describeRemoval,
  describeRemoved,
  isNothingStored,
  type Kept,
  nameIn,
  pathsOf,
  planCleanup,
  planRemoval,
  removeEverything,
} from "../../core/actions/doctor";
import { CheckpointError } from "../../core/base/errors";
import { survey } from "../../core/checkpoints/survey";
import type { Project } from "../../core/project/project";
import { addCommand, type ConfirmOptions, confirm, type Outcome } from "../command";

type Options = ConfirmOptions & { lost?: boolean; all?: boolean; withPaused?: boolean };

export function addCleanupCommands(program: Command): void {
  addCommand<Options>(program, {
    usage: "cleanup",
    summary: "Remove temporary files, damaged refs, forks with no work, and what is past its limits",
    details: "Written checkpoints stay, and so does a fork that holds work.",
    examples: [
      "checkpoint cleanup --dry-run",
      "checkpoint cleanup --yes",
      "checkpoint cleanup --all    # leave no trace",
    ],
    confirms: true,
    addOptions: (command) =>
      command
        .option("--lost", "also move the snapshots whose note is gone to the trash")
        .option("--all", "remove everything that Checkpoint stored in this repository, for good")
        .option("--with-paused", "with --all: also paused checkpoints, and the work that only they hold"),
    run: ({ project, options }) => (options.all ? removeAll(project, options) : cleanUp(project, options)),
  });
}

async function cleanUp(project: Project, options: Options): Promise<Outcome> {
  if (options.withPaused) throw new CheckpointError("usage", "--with-paused needs --all.", "Give both, or neither.");
  const plan = await planCleanup(project, await survey(project));
  const choices = { withLost: options.lost };
  const described = describeCleanup(project, plan, choices);
  const json = (applied: boolean, kept: readonly Kept[]): unknown => ({
    applied,
    files: plan.temporary.map((file) => nameIn(project, file)),
    refs: [...plan.expired, ...plan.damaged].map(({ name }) => name),
    forks: plan.forks.map(({ branch }) => branch),
    trashed: [...plan.overdue, ...(options.lost ? plan.lost.map(({ checkpoint }) => checkpoint) : [])].map(
      ({ id }) => id,
    ),
    lost: plan.lost.map(({ checkpoint }) => checkpoint.id),
    kept,
  });
  if (options.dryRun || countCleanup(plan, choices) === 0) {
    return { json: () => json(false, plan.keptForks), text: () => described };
  }
  await confirm(options, described, "Clean up?");
  const stayed = await applyCleanup(project, plan, choices);
  return { json: () => json(true, [...plan.keptForks, ...stayed]), text: () => describeCleaned(plan, choices, stayed) };
}

async function removeAll(project: Project, options: Options): Promise<Outcome> {
  const plan = await planRemoval(project, options);
  const described = describeRemoval(project, plan);
  const message = "To remove paused checkpoints too, and lose their work, add --with-paused.";
  const notices = plan.paused.length > 0 && !plan.withPaused ? [{ code: "paused-kept", message }] : [];
  const json = (applied: boolean, kept: readonly Kept[]): unknown => ({
    applied,
    files: plan.worktrees.flatMap(pathsOf).map((file) => nameIn(project, file)),
    refs: plan.refs.map(({ name }) => name),
    forks: plan.forks.map(({ branch }) => branch),
    agents: plan.setup?.agents ?? [],
    kept,
  });
  if (options.dryRun || isNothingStored(plan))
    return { json: () => json(false, plan.kept), text: () => described, notices };
  await confirm(options, described, "Remove everything, for good?");
  const kept = await removeEverything(project, plan);
  return { json: () => json(true, kept), text: () => describeRemoved(kept), notices };
}
