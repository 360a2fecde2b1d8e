import { type Command, InvalidArgumentError } from "commander";
import { watchProject } from "../../core/actions/automatic";
import { checkpointJson } from "../../core/actions/list";
import type { Problem } from "../../core/base/errors";
import { count } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { addCommand, EXIT, interruption } from "../command";
import { print, reportError, say, sayNotices } from "../output";

export function addWatchCommands(program: Command): void {
  addCommand<{ every?: number }>(program, {
    usage: "watch",
    summary: "Take automatic checkpoints until stopped, as the editor does",
    details:
      "It saves after a stretch of active work, after a commit, and as it ends, each time only if something changed.",
    examples: ["checkpoint watch", "checkpoint watch --every 5"],
    addOptions: (command) =>
      command.option(
        "--every <minutes>",
        "minutes of active work between saves (default: autoSaveMinutes)",
        readMinutes,
      ),
    run: async ({ project, options }) => {
      const minutes = options.every ?? project.settings.autoSaveMinutes;
      const saved: JudgedCheckpoint[] = [];
      const said = new Set<string>();
      const isNew = ({ message }: Problem): boolean => said.size < said.add(message).size;
      const pace = `after ${count(minutes, "minute")} of work and after each commit`;
      const { isFailing } = await watchProject(project, {
        minutes,
        signal: interruption(),
        onReady: () => say(`Watching ${project.root}, to save ${pace}. Press Ctrl+C to stop.`),
        onSaved: ({ checkpoint, notices }) => {
          saved.push(checkpoint);
          (options.json ? say : print)(`Saved ${checkpoint.id}.`);
          sayNotices(notices.filter(isNew));
        },
        onFailure: (error) => reportError(error, false),
      });
      return {
        json: () => saved.map((checkpoint) => checkpointJson(checkpoint)),
        text: () => `Stopped after ${count(saved.length, "automatic checkpoint")}.`,
        exitCode: isFailing ? EXIT.failed : EXIT.done,
      };
    },
  });
}

function readMinutes(value: string): number {
  const minutes = Number(value);
  if (!Number.isFinite(minutes) || minutes <= 0) throw new InvalidArgumentError("Give a number above 0.");
  return minutes;
}
