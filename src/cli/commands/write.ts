import type { Command } from "commander";
import { saveAutomatic } from "../../core/actions/automatic";
import { approve, notRunNotices } from "../../core/actions/checks";
import { checkpointJson } from "../../core/actions/list";
import {
  givenWords,
  type SaveRequest,
  type SaveResult,
  saveCheckpoint,
  updateCheckpoint,
} from "../../core/actions/save";
import { CheckpointError } from "../../core/base/errors";
import { mergeChecks } from "../../core/notes/check-lines";
import type { Project } from "../../core/project/project";
import { runAndShow, typedChecks } from "../check-report";
import { addCommand, type Call, type Outcome, select } from "../command";
import { describeWritten } from "../describe";
import { headStart } from "../head-start";
import { addSaveOptions, addUpdateOptions, readSaveRequest, type SaveOptions } from "../save-options";
import { addVerifyCommand } from "./verify";

export function addWriteCommands(program: Command): void {
  addCommand<SaveOptions>(program, {
    usage: "save [title]",
    summary: "Save a checkpoint: a note, and a snapshot of the uncommitted work",
    details: "Everything is optional. With no new title or goal, it continues this branch's task.",
    examples: [
      'checkpoint save "Chat routing" --next "Reproduce on staging" --file src/router.ts:42',
      'checkpoint save --verified "npm test passes" --not-verified "Safari"',
      'checkpoint save --run "npm test"    # run it, and record the result',
      `echo '{"title": "Login", "next": ["Add a test"]}' | checkpoint save --stdin --json`,
    ],
    addOptions: (command) => {
      addSaveOptions(command);
      command
        .option("--continues <id>", "make it the next checkpoint of that one's task")
        .option("--new-task", "continue no task")
        .option("--auto", "take an automatic checkpoint, if anything changed since the last one");
    },
    run: async (call) => {
      const request = await readSaveRequest(call, call.args[0]);
      if (request.done?.length || request.replace?.length) {
        const hint = "Leave out done and replace, or run checkpoint update.";
        throw new CheckpointError("usage", "A new checkpoint has nothing to close or replace.", hint);
      }
      if (request.auto) return saveOnce(call.project, request);
      const saved = await saveCheckpoint(call.project, { ...request, status: headStart()?.status });
      return written("Saved", await withResults(call, request, saved));
    },
  });

  addCommand<SaveOptions>(program, {
    usage: "update [id]",
    summary: "Bring a checkpoint to the present",
    details: "Every typed word stays, and old checks are marked with the commit at which they were made.",
    examples: [
      "checkpoint update",
      'checkpoint update chat-routing --next "Open the pull request"',
      'checkpoint update --done "staging" --blocked "Review by the API team"',
    ],
    addOptions: addUpdateOptions,
    run: async (call) => {
      const { project, args } = call;
      const request = await readSaveRequest(call);
      if (request.auto || request.continues !== undefined) {
        const hint = "Leave out auto, continues and newTask, or run checkpoint save.";
        throw new CheckpointError("usage", "An update keeps the checkpoint's kind and its task.", hint);
      }
      const query = args[0] ?? (request.current ? `${project.settings.folder}/current.md` : undefined);
      const { checkpoint } = await select(call, "rewrite-note", query);
      if (request.format && request.format !== checkpoint.note.format) {
        const hint = `To write it as ${request.format}, run checkpoint save --format ${request.format}.`;
        throw new CheckpointError("bad-format", `An update keeps the note's format, ${checkpoint.note.format}.`, hint);
      }
      return written("Updated", await withResults(call, request, await updateCheckpoint(project, checkpoint, request)));
    },
  });

  addVerifyCommand(program);
}

/** The words are safe before any check runs. Only `--run` approves one, never standard input. */
async function withResults(
  call: Call<SaveOptions>,
  { checks = [] }: SaveRequest,
  saved: SaveResult,
): Promise<SaveResult> {
  const typed = typedChecks(call, call.options.run);
  const notices = [...saved.notices, ...notRunNotices(checks.slice(0, checks.length - typed.length))];
  if (typed.length === 0) return { ...saved, notices };
  try {
    await approve(call.project, typed);
    const { checkpoint, notices: ofRuns } = await runAndShow(call, saved.checkpoint, mergeChecks([], typed));
    return { checkpoint, notices: [...notices, ...ofRuns] };
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    const hint = [error.hint, `The checkpoint itself is saved, as ${saved.checkpoint.id}.`].filter(Boolean).join(" ");
    throw new CheckpointError(error.code, error.message, hint, { cause: error });
  }
}

function written(done: string, { checkpoint, notices }: SaveResult): Outcome {
  return {
    json: () => ({ ...checkpointJson(checkpoint), notices }),
    text: () => describeWritten(done, checkpoint),
    notices,
  };
}

async function saveOnce(project: Project, request: SaveRequest): Promise<Outcome> {
  const { title, author, editors, words, files, pinned, current, format, expiresInDays, snapshot } = request;
  const isShaped = pinned || current || format || expiresInDays !== undefined || snapshot === false;
  const isAddedTo = files?.length || request.checks?.length || request.blocked;
  if (Object.keys(givenWords(words)).length > 0 || isAddedTo || isShaped) {
    const hint = "Leave out --auto to save your own words.";
    throw new CheckpointError("usage", "An automatic checkpoint takes only a title and an agent.", hint);
  }
  const result = await saveAutomatic(project, { trigger: "command", title, author, editors });
  if (result.kind === "saved") return written("Saved", result);
  return { json: () => ({ skipped: result.why, message: result.message }), text: () => result.message };
}
