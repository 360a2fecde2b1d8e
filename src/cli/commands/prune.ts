import { resolve } from "node:path";
import type { Command } from "commander";
import {
  applyPrune,
  DEFAULT_KEEP,
  describePruned,
  describePrunePlan,
  howToPruneOthers,
  type PrunePlan,
  planPrune,
} from "../../core/actions/trash";
import { CheckpointError } from "../../core/base/errors";
import { realPathOf, relativeInside } from "../../core/base/files/paths";
import type { Checkpoint } from "../../core/checkpoints/model";
import { addCommand, type ConfirmOptions, confirm, type Outcome } from "../command";

export function addPruneCommands(program: Command): void {
  addCommand<ConfirmOptions & { folder?: string }>(program, {
    usage: "prune [count]",
    summary: `Remove old checkpoints, keeping the newest of each branch (${DEFAULT_KEEP} by default)`,
    details:
      "Pinned and paused checkpoints and current.md stay, and so do other tools' and people's notes unless --folder asks.",
    examples: [
      "checkpoint prune --dry-run",
      "checkpoint prune 3 --yes",
      "checkpoint prune --folder .claude/checkpoints",
    ],
    confirms: true,
    addOptions: (command) => command.option("--folder <dir>", "prune this folder alone, whoever wrote its notes"),
    run: async ({ project, args, options, folder }) => {
      const asked =
        options.folder && (relativeInside(project.root, realPathOf(resolve(folder, options.folder))) ?? options.folder);
      const plan = await planPrune(project, { keep: readCount(args[0]), folder: asked === "" ? "." : asked });
      const described = describePrunePlan(project, plan);
      if (options.dryRun || plan.remove.length === 0) return outcome(plan, null, described);
      await confirm(options, described, "Remove them?");
      const removed = await applyPrune(project, plan);
      return outcome(plan, removed, describePruned(project, plan, removed));
    },
  });
}

function readCount(text: string | undefined): number {
  if (text === undefined) return DEFAULT_KEEP;
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new CheckpointError(
    "usage",
    `"${text}" is not a whole number.`,
    "Say how many to keep, as in: checkpoint prune 3",
  );
}

function outcome(plan: PrunePlan, removed: readonly Checkpoint[] | null, text: string): Outcome {
  const message = howToPruneOthers(plan);
  return {
    json: () => ({
      applied: removed !== null,
      keep: plan.keep,
      removed: (removed ?? plan.remove).map(({ id, path, branch }) => ({ id, path, branch })),
      onlyCopies: plan.soleCopies.map(({ checkpoint, kind, text }) => ({ id: checkpoint.id, kind, text })),
      spared: plan.spared.map(({ checkpoint, why }) => ({ id: checkpoint.id, why })),
    }),
    text: () => text,
    notices: message ? [{ code: "not-ours", message }] : [],
  };
}
