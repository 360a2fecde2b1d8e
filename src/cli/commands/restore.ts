import { type Command, Option } from "commander";
import {
  adviceOn,
  changedPaths,
  describeWaitingText,
  listUndoPoints,
  planRestore,
  planUndo,
  type RestoreRequest,
  refusePathAsId,
  restoreCheckpoint,
  undoChanges,
} from "../../core/actions/restore";
import { describeAge, momentOf } from "../../core/base/text/time";
import { count, oneLine } from "../../core/base/text/words";
import { type Project, requireRepository } from "../../core/project/project";
import { addCommand, type ConfirmOptions, type Outcome, select } from "../command";
import { readOperands } from "../operands";
import { planOutcome, settlePlan } from "../plans";

export function addRestoreCommands(program: Command): void {
  addCommand<ConfirmOptions & { keepEdits?: boolean; exact?: boolean; switch?: boolean }>(program, {
    usage: "restore [id] [paths...]",
    summary: "Bring back a checkpoint's uncommitted work",
    details:
      "The result is HEAD plus the saved edits, in place of your present ones. HEAD moves only with --switch, and undo takes it all back. Paths go after --. Exits with 1 if there are conflicts.",
    examples: [
      "checkpoint restore --dry-run",
      "checkpoint restore chat-routing --keep-edits",
      "checkpoint restore chat-routing --switch    # one that you have received",
      "checkpoint restore chat-routing --yes -- src/router.ts",
    ],
    confirms: true,
    addOptions: (command) =>
      command
        .usage("[options] [id] [-- paths...]")
        .option("--keep-edits", "keep the uncommitted edits made since, and merge the saved ones into them")
        .option("--switch", "for a received checkpoint, first go to its branch, creating or fast-forwarding it")
        .addOption(new Option("--exact", "give the saved files, whatever was committed since").conflicts("keepEdits")),
    run: async (call) => {
      const { project, folder, options } = call;
      requireRepository(project);
      const { ids, paths } = readOperands(call, 1);
      const selected = await select(call, "change-files", ids[0]);
      if (ids[0] !== undefined && !paths) refusePathAsId(project, folder, ids[0], selected);
      const { checkpoint } = selected;
      const request: RestoreRequest = {
        mode: options.exact ? "exact" : options.keepEdits ? "keep-edits" : "replace",
        paths,
        switches: options.switch,
      };
      const application = await settlePlan(
        project,
        options,
        (signal) => planRestore(project, checkpoint, request, signal),
        (applying) => restoreCheckpoint(project, checkpoint, request, applying),
      );
      const { id } = checkpoint;
      const { plan } = application;
      const outcome = planOutcome(project, application, {
        done: `Restored ${count(changedPaths(plan).length, "file")} from ${id}${plan.move ? `, on ${plan.move.to.branch ?? "a detached HEAD"}` : ""}. To take this back: checkpoint undo`,
        nothing: `Nothing to restore from ${id}.`,
        json: { id, mode: request.mode },
      });
      return { ...outcome, notices: [...(outcome.notices ?? []), ...adviceOn(plan, id, request.mode)] };
    },
  });

  addCommand<ConfirmOptions & { list?: boolean }>(program, {
    usage: "undo [safety-id]",
    summary: "Undo the last restore, adoption, take-back, pause or undo",
    details: "Only the files that it changed are touched. Run it again to redo.",
    examples: ["checkpoint undo", "checkpoint undo --list    # earlier states to return to"],
    confirms: true,
    addOptions: (command) => command.option("--list", "list this worktree's safety snapshots"),
    run: async ({ project, args: [id], options }) => {
      if (options.list) return listSafetySnapshots(project);
      const application = await settlePlan(
        project,
        options,
        (signal) => planUndo(project, id, signal),
        (applying) => undoChanges(project, id, applying),
      );
      const outcome = planOutcome(project, application, {
        done: `Returned ${count(changedPaths(application.plan).length, "file")} to the state before. To redo: checkpoint undo`,
        nothing: "The files are already as they were before.",
        json: {},
      });
      return { ...outcome, notices: [...(outcome.notices ?? []), ...describeWaitingText(application.plan)] };
    },
  });
}

async function listSafetySnapshots(project: Project): Promise<Outcome> {
  const points = await listUndoPoints(requireRepository(project));
  return {
    json: () =>
      points.map(({ id, at, cause, edits }) => ({
        id,
        takenAt: momentOf(new Date(at)).iso,
        before: cause,
        files: edits,
      })),
    text: () =>
      points
        .map(({ id, at, cause, edits }) =>
          oneLine(`${id} ${describeAge(at, project.now())}, before the ${cause} (${count(edits ?? 0, "file")})`),
        )
        .join("\n") || "There is nothing to undo in this worktree.",
  };
}
