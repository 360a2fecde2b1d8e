import type { Command } from "commander";
import { moveToTrash, PAUSED_WARNING, putBack, removeNoteFile } from "../../core/actions/trash";
import { CheckpointError } from "../../core/base/errors";
import { describeAge, momentOf } from "../../core/base/text/time";
import { count, oneLine, shellWord, shorten } from "../../core/base/text/words";
import { stemOf } from "../../core/checkpoints/catalog";
import type { Checkpoint } from "../../core/checkpoints/model";
import {
  isLoss,
  isRetired,
  listRecoverable,
  type Recoverable,
  TRASH_REASONS,
} from "../../core/checkpoints/recoverable";
import { survey } from "../../core/checkpoints/survey";
import { type Project, requireRepository } from "../../core/project/project";
import { findHereOrLost, findRecoverable } from "../../core/select/by-name";
import { addCommand, type ConfirmOptions, confirm, type Outcome } from "../command";
import { styled } from "../output";

export function addDeleteCommands(program: Command): void {
  addCommand<ConfirmOptions>(program, {
    usage: "delete <id>",
    summary: "Delete a checkpoint with its snapshot",
    details: "In a repository it stays recoverable for a while.",
    examples: ["checkpoint delete chat-routing"],
    confirms: true,
    run: async ({ project, args: [query = ""], folder, options }) => {
      const { checkpoint, lost } = await findHereOrLost(project, (await survey(project)).all, query, folder);
      if (!project.repo) return deleteForGood(checkpoint, options);
      const { id, path, title, paused } = checkpoint;
      const days = count(project.settings.recoverableDays, "day");
      const warning = paused ? ` ${PAUSED_WARNING}` : "";
      const plan = `This deletes ${path} ("${oneLine(title)}"), which stays recoverable for ${days}.${warning}`;
      if (!options.dryRun) {
        await confirm(options, plan, "Delete it?");
        await moveToTrash(project, checkpoint, lost);
      }
      return {
        json: () => ({ applied: !options.dryRun, id, path, recoverableDays: project.settings.recoverableDays }),
        text: () =>
          options.dryRun
            ? plan
            : `Deleted ${id}. For ${days}, this puts it back: checkpoint recover ${shellWord(stemOf(path))}`,
      };
    },
  });

  addCommand<{ automatic?: boolean }>(program, {
    usage: "recover [id]",
    summary: "List what is in the Trash, or put a checkpoint back",
    details: "A snapshot keeps a copy of its note. Show, diff, restore and fork take the id of a lost one as it is.",
    examples: ["checkpoint recover", "checkpoint recover chat-routing"],
    addOptions: (command) => command.option("--automatic", "list the automatic checkpoints that are past their limits"),
    run: async ({ project, args: [query], options }) => {
      requireRepository(project);
      const { all: live } = await survey(project);
      if (query === undefined)
        return describeRecoverable(project, await listRecoverable(project, live), options.automatic);
      const item = await findRecoverable(project, live, query);
      if (!item) {
        throw new CheckpointError(
          "not-found",
          `No lost or deleted checkpoint matches "${query}".`,
          "Run checkpoint recover to see them.",
        );
      }
      const path = await putBack(project, item);
      return {
        json: () => ({ id: stemOf(path), path }),
        text: () => `Put back "${oneLine(item.checkpoint.title)}" as ${path}.`,
      };
    },
  });
}

/** The trash is in git, so without a repository there is none. */
async function deleteForGood(checkpoint: Checkpoint, options: ConfirmOptions): Promise<Outcome> {
  const { id, path } = checkpoint;
  const plan = `This deletes ${path}. Without a git repository it cannot be recovered.`;
  if (!options.dryRun) {
    await confirm(options, plan, "Delete it for good?");
    await removeNoteFile(checkpoint);
  }
  return {
    json: () => ({ applied: !options.dryRun, id, path, recoverableDays: 0 }),
    text: () => (options.dryRun ? plan : `Deleted ${id} for good.`),
  };
}

function describeRecoverable(project: Project, all: readonly Recoverable[], automatic = false): Outcome {
  const items = all.filter((item) => isRetired(item) === automatic);
  const retired = automatic ? 0 : all.length - items.length;
  const message = `To see ${count(retired, "older automatic checkpoint")}, run: checkpoint recover --automatic`;
  const indent = items.reduce((widest, { reason }) => Math.max(widest, TRASH_REASONS[reason].length), 0);
  const row = ({ ref, reason, checkpoint }: Recoverable): string => {
    const age = `${reason === "lost" ? "saved " : ""}${describeAge(ref.at, project.now())}`;
    const facts = [checkpoint.id, age, checkpoint.branch, ref.edits !== null && `snapshot ${ref.id}`].filter(Boolean);
    return [
      `${TRASH_REASONS[reason].padEnd(indent)}  ${styled("bold", shorten(oneLine(checkpoint.title), 72))}`,
      `${" ".repeat(indent)}  ${styled("dim", oneLine(facts.join(" · ")))}`,
    ].join("\n");
  };
  const [gone, routine] = [items.filter(isLoss), items.filter((item) => !isLoss(item))];
  const blocks = [
    gone.map(row).join("\n") || "No checkpoint is lost or deleted.",
    ...(routine.length > 0 ? [["Earlier versions:", ...routine.map(row)].join("\n")] : []),
  ];
  return {
    json: () =>
      items.map(({ ref, why, reason, keptUntil, checkpoint: { id, path, title, branch } }) => ({
        id,
        path,
        title,
        branch,
        why,
        reason,
        keptUntil: keptUntil === null ? null : momentOf(new Date(keptUntil)).iso,
        at: momentOf(new Date(ref.at)).iso,
        snapshot: ref.edits === null ? null : ref.id,
      })),
    text: () =>
      automatic ? items.map(row).join("\n") || "No automatic checkpoint is in the trash." : blocks.join("\n\n"),
    notices: retired > 0 ? [{ code: "older-automatic", message }] : [],
  };
}
