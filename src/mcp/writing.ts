import * as z from "zod";
import { detectSession } from "../core/actions/agents";
import { notRunNotices } from "../core/actions/checks";
import {
  describeFinished,
  describeFinishPlan,
  describeLesson,
  finishJson,
  finishTask,
  pickLessons,
  planFinish,
} from "../core/actions/finish";
import {
  checkIn,
  parseFileRef,
  REPLACEABLE,
  type SaveResult,
  saveCheckpoint,
  updateCheckpoint,
  type WriteRequest,
} from "../core/actions/save";
import { askOpenWindow } from "../core/editors/window-client";
import { ID, list, select } from "./arguments";
import { lineOf, ROW, rowOf } from "./rows";
import type { AddTool, Answer, Call } from "./tool";

const text = (what: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(what);

const WORDS = {
  title: text("A few words that name the task."),
  goal: text("What the work is for."),
  state: text("What is true now, not how you got there."),
  context: text("What a newcomer could not see in the code."),
  next: list("The next steps, in order. The first can be started at once: a file, a line, a command."),
  verified: list("Checks that you ran, each with its result."),
  notVerified: list("What is assumed or untested."),
  decisions: list("Each with its reason."),
  open: list("Open questions."),
  avoid: list("What not to redo, and why it failed."),
  blocked: text("What the work waits for. Empty when it waits no more."),
  run: list("Commands that check the work, such as npm test. They are only listed, for the user to run."),
  files: list("Files that matter besides the changed ones, as path or path:line."),
};

export function addWritingTools(addTool: AddTool): void {
  addTool({
    name: "save",
    title: "Save a checkpoint",
    description:
      "Save where the work stands, for a later session or the user. Use it after a milestone, before a risky or long " +
      "step, before delegating, and before stopping with work unfinished. Give at least state and next, and no " +
      "secrets. The branch, the commit, the changed files and a snapshot of the uncommitted code are recorded for " +
      "you. It changes no working file, and works where a sandbox makes .git read-only.",
    effect: "adds",
    input: WORDS,
    output: ROW,
    run: async (input, call) => {
      const request = await requestOf(input, call);
      return written("Saved", request, await saveCheckpoint(call.project, request), call);
    },
  });

  addTool({
    name: "update",
    title: "Update a checkpoint",
    description:
      "Bring a checkpoint to the present when the same task has moved on. Give only what changed, and always say " +
      "what is next now. Lists grow, so close what is settled with done. Earlier words stay in the note, old checks are marked with their commit, and the snapshot " +
      "is replaced. For a new task, use save.",
    effect: "replaces",
    input: {
      id: ID,
      ...WORDS,
      done: list("Next steps, open questions or unverified claims to close, each by a unique part of its text."),
      replace: z
        .preprocess((given) => list("").parse(given), z.array(z.enum(REPLACEABLE)))
        .optional()
        .describe("Lists to replace by what you give, or to empty. An empty list alone changes nothing."),
    },
    output: ROW,
    run: async ({ id, done, replace, ...input }, call) => {
      const request = { ...(await requestOf(input, call)), done, replace };
      const { checkpoint } = await select(call, "rewrite-note", id);
      return written("Updated", request, await updateCheckpoint(call.project, checkpoint, request), call);
    },
  });

  addTool({
    name: "finish",
    title: "Finish a task",
    description:
      "Close a task that is done, so that nobody resumes it: its checkpoints are folded into one summary and " +
      "archived. No working file changes. With dryRun it only shows the plan and the numbered lessons that the task " +
      "recorded; pass those that outlive it as remember.",
    effect: "replaces",
    input: {
      id: ID,
      outcome: text("How it ended, in a sentence."),
      remember: z.array(z.number().int().min(1)).optional().describe("The numbers of the lessons to keep as memory."),
      dryRun: z.boolean().optional().describe("Show the plan and change nothing."),
    },
    output: { applied: z.boolean(), archived: z.array(z.string()), summary: z.string().nullable() },
    run: async ({ id, outcome, remember = [], dryRun }, call) => {
      const { project } = call;
      const selected = await select(call, "rewrite-note", id);
      const plan = planFinish(project, selected, selected.checkpoint);
      const chosen = pickLessons(plan, remember);
      const finished = dryRun ? null : await finishTask(project, plan, { remember: chosen, outcome });
      const lessons = plan.lessons.map((lesson, index) => `Lesson ${index + 1}: ${describeLesson(lesson)}`);
      const lines = finished
        ? [describeFinished(plan, finished)]
        : [describeFinishPlan(project, plan, chosen), ...lessons];
      return { text: lines.join("\n"), data: finishJson(plan, chosen, finished) };
    },
  });
}

async function requestOf(input: z.infer<z.ZodObject<typeof WORDS>>, call: Call): Promise<WriteRequest> {
  const { title, blocked, run = [], files = [], ...words } = input;
  const { project, folder, author, signal } = call;
  return {
    title,
    words,
    blocked,
    checks: run.map((command) => checkIn(project, folder, command)),
    files: files.map((typed) => parseFileRef(project, folder, typed)),
    author,
    // A server outlives the conversation that started it, so its environment labels a save, but chooses no checkpoint.
    session: call.session ?? detectSession(process.env),
    editors: await askOpenWindow(project),
    signal,
  };
}

function written(done: string, { checks = [] }: WriteRequest, result: SaveResult, { project }: Call): Answer {
  const { checkpoint } = result;
  const notices = [...result.notices, ...notRunNotices(checks)];
  return { text: `${done} ${lineOf(checkpoint, project.now())}`, data: rowOf(checkpoint), notices };
}
