import type { Command } from "commander";
import { checkpointJson } from "../../core/actions/list";
import {
  changedPaths,
  describeLeftAlone,
  isEmpty,
  pauseWork,
  planJson,
  planPause,
  previewPlan,
} from "../../core/actions/restore";
import { CheckpointError } from "../../core/base/errors";
import { count, oneLine, shellWord } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { requireRepository } from "../../core/project/project";
import { addCommand, type ConfirmOptions, confirm, type Outcome } from "../command";
import { describePlan, watchProgress } from "../plans";
import { addWordOptions, readSaveRequest, type SaveOptions } from "../save-options";
import { addRouteOptions, type RouteOptions, sendFor } from "./send";

export function addPauseCommand(program: Command): void {
  addCommand<SaveOptions & ConfirmOptions & RouteOptions & { send?: boolean }>(program, {
    usage: "pause [title]",
    summary: "Save the work and clear it from the tree, so that other work can start",
    details: "Only what the snapshot is verified to hold is cleared. It prints the command that brings the work back.",
    examples: [
      'checkpoint pause "Chat routing" --next "Reproduce on staging"',
      "checkpoint pause --send    # to go on elsewhere",
      "checkpoint pause --dry-run",
    ],
    confirms: true,
    addOptions: (command) => {
      addWordOptions(command);
      addRouteOptions(command.option("--send", "send it too, and clear nothing until that has succeeded"));
    },
    run: async (call) => {
      const { project, options } = call;
      requireRepository(project);
      if (!options.send && (options.to ?? options.out ?? options.allowSecrets) !== undefined) {
        throw new CheckpointError("usage", "--to, --out and --allow-secrets say how to send.", "Add --send.");
      }
      const request = await readSaveRequest(call, call.args[0]);
      if (options.dryRun || !options.yes) {
        const plan = await previewPlan(project, () => planPause(project));
        if (options.dryRun) {
          const sending = options.send ? ["What would be sent is listed once the work is saved."] : [];
          return {
            json: () => planJson(plan, false),
            text: () =>
              [...describePlan(plan), ...sending, "This was a dry run; nothing was saved or changed."].join("\n"),
            notices: describeLeftAlone(project.settings, plan),
          };
        }
        const question = `Save, then clear ${count(changedPaths(plan).length, "file")}?`;
        if (!isEmpty(plan)) await confirm(options, describePlan(plan).join("\n"), question);
      }
      const progress = watchProgress();
      let sent: Outcome | undefined;
      const send = async (saved: JudgedCheckpoint): Promise<void> => {
        sent = await sendFor(call, saved, progress.signal);
      };
      const { checkpoint, plan, notices } = await pauseWork(project, request, {
        ...progress,
        beforeClearing: options.send ? send : undefined,
      });
      const command = `checkpoint restore ${shellWord(checkpoint.id)} --keep-edits`;
      const conflicts = describePlan({ ...plan, steps: [], texts: [] });
      return {
        json: () => ({
          ...checkpointJson(checkpoint),
          cleared: planJson(plan, true),
          restoreCommand: command,
          sent: sent?.json() ?? null,
          notices,
        }),
        text: async () =>
          [
            ...(sent ? [await sent.text()] : []),
            ...conflicts,
            `Paused "${oneLine(checkpoint.title)}": saved, and cleared ${count(changedPaths(plan).length, "file")}.`,
            `To bring the work back: ${command}`,
          ].join("\n"),
        notices: [...notices, ...describeLeftAlone(project.settings, plan)],
      };
    },
  });
}
