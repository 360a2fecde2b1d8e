import { type Command, InvalidArgumentError } from "commander";
import {
  describeFinished,
  describeFinishPlan,
  describeLesson,
  type FinishPlan,
  finishJson,
  finishTask,
  pickLessons,
  planFinish,
} from "../../core/actions/finish";
import { addCommand, type ConfirmOptions, confirm, select } from "../command";

type Positions = readonly number[] | "all";
type Options = ConfirmOptions & { remember?: Positions; outcome?: string };

export function addFinishCommands(program: Command): void {
  addCommand<Options>(program, {
    usage: "finish [id]",
    summary: "Close a task: fold its checkpoints into one summary, and archive them",
    details: "The plan numbers the task's decisions and lessons. Each one that you remember becomes a memory file.",
    examples: [
      "checkpoint finish --dry-run    # the plan, and what could be remembered",
      'checkpoint finish --remember 1,3 --outcome "Merged in #412"',
    ],
    confirms: true,
    addOptions: (command) =>
      command
        .option("--remember <numbers>", "keep these decisions and lessons as memory: 1,3 or all", readPositions)
        .option("--outcome <text>", "how the task ended, for its summary"),
    run: async (call) => {
      const { project, args, options } = call;
      const selected = await select(call, "rewrite-note", args[0]);
      const plan = planFinish(project, selected, selected.checkpoint);
      const chosen = pickLessons(plan, options.remember ?? []);
      const lines = [describeFinishPlan(project, plan, chosen), ...(options.remember ? [] : offerLessons(plan))];
      if (options.dryRun) return { json: () => finishJson(plan, chosen, null), text: () => lines.join("\n") };
      await confirm(options, lines.join("\n"), "Finish this task?");
      const finished = await finishTask(project, plan, { remember: chosen, outcome: options.outcome });
      return { json: () => finishJson(plan, chosen, finished), text: () => describeFinished(plan, finished) };
    },
  });
}

function readPositions(value: string, earlier: Positions = []): Positions {
  if (value === "all" || earlier === "all") return "all";
  if (!/^\d+(?:[, ]+\d+)*$/.test(value)) throw new InvalidArgumentError("Give numbers such as 1,3, or all.");
  return [...earlier, ...value.split(/[, ]+/).map(Number)];
}

function offerLessons({ lessons }: FinishPlan): string[] {
  if (lessons.length === 0) return [];
  const numbered = lessons.map((lesson, index) => `  ${index + 1}. ${describeLesson(lesson)}`);
  return ["To keep any of these as memory, add --remember with their numbers, or all:", ...numbered];
}
