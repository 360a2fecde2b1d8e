import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { detectSession } from "../core/actions/agents";
import { CheckpointError, cancelled, type Problem } from "../core/base/errors";
import { openProject, type Project } from "../core/project/project";
import type { Purpose } from "../core/select/rule";
import { type Selected, selectCheckpoint } from "../core/select/select";
import { headStart } from "./head-start";
import { logGitRun, print, printJson, reportError, say, sayNotices } from "./output";

export const EXIT = { done: 0, no: 1, failed: 2 } as const;

/** What a command answers. Only the form that was asked for is built. */
export type Outcome = {
  readonly json: () => unknown;
  readonly text: () => string | Promise<string>;
  readonly notices?: readonly Problem[];
  readonly exitCode?: (typeof EXIT)[keyof typeof EXIT];
};

export type ConfirmOptions = { readonly dryRun?: boolean; readonly yes?: boolean };

export type Call<Options> = {
  readonly project: Project;
  /** Where the user stands, after `-C`. Paths in arguments are relative to it. */
  readonly folder: string;
  readonly options: Options & { readonly json?: boolean };
  /** The operands as typed. */
  readonly args: readonly string[];
  /** Those after `--`, which `args` ends with. */
  readonly afterDashes: readonly string[];
};

export type CommandSpec<Options> = {
  /** The name and operands, in commander's notation: `restore [id] [paths...]`. */
  readonly usage: string;
  readonly summary: string;
  /** More for the command's own help. */
  readonly details?: string;
  /** Whole command lines, each with an optional `  # comment`. */
  readonly examples: readonly string[];
  /** It overwrites or deletes, so it takes `--dry-run` and `--yes`. */
  readonly confirms?: boolean;
  readonly addOptions?: (command: Command) => void;
  /** Null when the command did its own printing. */
  readonly run: (call: Call<Options>) => Promise<Outcome | null>;
};

export function addCommonOptions(command: Command): Command {
  return command
    .option("--json", "print one JSON document")
    .option("-C, --directory <dir>", "run as if started in this folder");
}

export function addCommand<Options>(program: Command, spec: CommandSpec<Options>): Command {
  const command = program
    .command(spec.usage)
    .summary(spec.summary)
    .description([`${spec.summary}.`, spec.details].filter(Boolean).join(" "))
    .addHelpText("before", describeExamples(spec.examples));
  spec.addOptions?.(command);
  if (spec.confirms) {
    command.option("-n, --dry-run", "show the plan and change nothing").option("-y, --yes", "do not ask");
  }
  return addCommonOptions(command).action(() => perform(command, spec));
}

export function describeExamples(examples: readonly string[]): string {
  return `Examples:\n${examples.map((example) => `  ${example}\n`).join("")}`;
}

async function perform<Options>(command: Command, spec: CommandSpec<Options>): Promise<void> {
  const options = command.optsWithGlobals<Call<Options>["options"] & { directory?: string }>();
  try {
    const folder = resolve(options.directory ?? ".");
    const project = await openProject(folder, { onGitRun: logGitRun, repo: headStart()?.repo });
    sayNotices(project.settingsProblems);
    const dashes = process.argv.indexOf("--");
    const afterDashes = dashes === -1 ? [] : process.argv.slice(dashes + 1);
    const outcome = await spec.run({ project, folder, options, args: command.args, afterDashes });
    if (!outcome) return;
    if (options.json) printJson(await outcome.json());
    else print(await outcome.text());
    sayNotices(outcome.notices ?? []);
    process.exitCode = outcome.exitCode ?? EXIT.done;
  } catch (error) {
    reportError(error, options.json === true);
    process.exitCode = EXIT.failed;
  }
}

/** The checkpoint that `query` names, else the one that this shell's user or agent session means. */
export function select(
  { project, folder }: Call<unknown>,
  purpose: Purpose,
  query: string | undefined,
): Promise<Selected> {
  return selectCheckpoint(project, { purpose, query, folder, session: detectSession(process.env) });
}

/** Shows the plan and returns once the user agrees. With no terminal to ask on, only `--yes` agrees. */
export async function confirm(options: ConfirmOptions, plan: string, question: string): Promise<void> {
  if (options.yes) return;
  say(plan);
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new CheckpointError("needs-yes", "Nothing was changed.", "Run it again with --yes to carry out this plan.");
  }
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((done) => {
    terminal.once("close", () => done(""));
    terminal.question(`${question} [y/N] `, done);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw cancelled();
}

/** From now on the first Ctrl+C, or a request to end, aborts the signal instead of the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}

/** Parses an option that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^-?\d{1,15}$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
  return Number(value);
}

export function atLeastOne(given: string): number {
  if (wholeNumber(given) < 1) throw new InvalidArgumentError("Give a number from 1 up.");
  return Number(given);
}
