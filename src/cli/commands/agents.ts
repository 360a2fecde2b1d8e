import type { Command } from "commander";
import { AGENTS, type Agent, isAgent } from "../../core/actions/agents";
import {
  agentsInUse,
  applySetup,
  describeTarget,
  isSetUp,
  lastSteps,
  launcherFolder,
  type Place,
  placeFor,
  planSetup,
  SCOPE_WORDS,
  type SetupPlan,
} from "../../core/actions/setup";
import { CheckpointError } from "../../core/base/errors";
import { count } from "../../core/base/text/words";
import { addCommand, type Call, type ConfirmOptions, confirm, describeExamples, type Outcome } from "../command";
import { styled } from "../output";

type SetupOptions = ConfirmOptions & { readonly user?: boolean; readonly remove?: boolean };

const NAMES = AGENTS.join(", ");

export function addAgentCommands(program: Command): void {
  addCommand<SetupOptions>(program, {
    usage: "setup [agents...]",
    summary: "Install hooks, the MCP server and skills for coding agents",
    details: `The agents are ${NAMES}; by default, those that are in use here.`,
    examples: [
      "checkpoint setup claude-code        # for this project, in files that can be committed",
      "checkpoint setup codex --user       # for all your projects",
      "checkpoint setup gemini --remove",
    ],
    confirms: true,
    addOptions: (command) =>
      command
        .option("--user", "change your own settings instead of the project's")
        .option("--remove", "take out what setup installed"),
    run: setUp,
  });
  addCommand(program, {
    usage: "mcp",
    summary: "Serve checkpoints to an agent, over MCP on stdio",
    examples: ["checkpoint mcp"],
    run: async ({ folder }) => {
      (await import("../../mcp/server")).serve(folder);
      return null;
    },
  });
  // Only its help comes this way: main.ts runs a hook without loading the program.
  program
    .command("hook <agent>")
    .summary("Answer a coding agent's event; setup installs this")
    .description(`Read one event as JSON on stdin, print one JSON object, and exit with 0. The agents are ${NAMES}.`)
    .addHelpText("before", describeExamples([`echo '{"hook_event_name":"SessionStart"}' | checkpoint hook codex`]))
    .action(async () => (await import("../hook")).runHook(process.argv.slice(2)));
}

async function setUp({ project, args, options }: Call<SetupOptions>): Promise<Outcome> {
  const place = placeFor(options.user ? "user" : "project", project.root);
  const remove = options.remove === true;
  const agents = args.length > 0 ? [...new Set(args.map(agentNamed))] : usualAgents(project.root, place, remove);
  const plan = planSetup({ agents, place, remove });
  if (!options.dryRun) {
    if (plan.files.length > 0)
      await confirm(options, describeFiles(plan), `Change ${count(plan.files.length, "file")}?`);
    await applySetup(plan, { bundles: __dirname, runtime: process.execPath });
  }
  const parts = [
    options.yes || options.dryRun ? describeFiles(plan) : "",
    options.dryRun && plan.files.length > 0 ? "Nothing was changed." : conclusion(plan),
    ...(options.dryRun || plan.files.length === 0 ? [] : lastSteps(plan).map((step) => `Next: ${step}`)),
  ];
  return {
    text: () => parts.filter((part) => part !== "").join("\n"),
    json: () => ({
      agents,
      scope: place.scope,
      remove,
      applied: !options.dryRun,
      files: plan.files.map(({ name, action, changes }) => ({ path: name, action, changes })),
      launcherFolder: launcherFolder(),
      nextSteps: lastSteps(plan),
    }),
    notices: plan.notices.map((message) => ({ code: "left-alone", message })),
  };
}

function agentNamed(name: string): Agent {
  if (isAgent(name)) return name;
  const likely = /^(?:code|vs.?code.*|.*copilot)$/i.test(name)
    ? "vscode"
    : AGENTS.find((agent) => agent.startsWith(name.toLowerCase().slice(0, 3)));
  const hint = `Use ${likely ?? `one of ${NAMES}`}.`;
  throw new CheckpointError("unknown-agent", `"${name}" is not an agent that can be set up.`, hint);
}

function usualAgents(root: string, place: Place, remove: boolean): readonly Agent[] {
  if (remove) return AGENTS.filter((agent) => isSetUp(agent, place));
  const found = agentsInUse(root);
  if (found.length > 0) return found;
  throw new CheckpointError("no-agent", "No coding agent was found here.", `Name one of ${NAMES}.`);
}

function describeFiles({ files }: SetupPlan): string {
  return files
    .flatMap(({ action, name, changes }) => [
      `${action} ${styled("bold", name)}`,
      ...changes.map((line) => `  ${styled(line.startsWith("+") ? "green" : "red", line)}`),
    ])
    .join("\n");
}

function conclusion(plan: SetupPlan): string {
  if (plan.files.length > 0) return `${plan.remove ? "Removed the set-up of" : "Set up"} ${describeTarget(plan)}.`;
  return plan.remove
    ? `There is no set-up to remove ${SCOPE_WORDS[plan.place.scope]}.`
    : `Already set up: ${describeTarget(plan)}.`;
}
