import * as vscode from "vscode";
import { AGENTS, type Agent } from "../../core/actions/agents";
import {
  agentsInUse,
  applySetup,
  describeTarget,
  type Installation,
  isSetUp,
  lastSteps,
  outdatedSetups,
  type Place,
  PROFILES,
  placeFor,
  planSetup,
  SCOPE_WORDS,
  type SetupPlan,
} from "../../core/actions/setup";
import type { Host } from "../host";
import { ask, flash, inform, warn } from "../shell/messages";
import { offerNewHooks } from "./setup-offer";
import { SetupPreview } from "./setup-preview";

type Choice = { readonly agents: readonly Agent[]; readonly place: Place };

const SHOW_CHANGES = "Show Changes";
const ACTIONS = { create: "Create", change: "Change", delete: "Delete" } as const;

export function registerSetupCommands(host: Host, installation: Installation): void {
  const preview = new SetupPreview();
  host.context.subscriptions.push(preview);
  const carryOut = async (choice: Choice, remove: boolean): Promise<void> => {
    const plan = planSetup({ ...choice, remove });
    if (plan.files.length > 0 && !(await agrees(plan, preview))) return;
    await applySetup(plan, installation);
    report(plan);
  };
  const run = async (argument: unknown, remove: boolean): Promise<void> => {
    const open = await host.pickProject(argument);
    const choice = open && (await (remove ? chooseRemoval : chooseSetup)(open.project.root));
    if (choice) await carryOut(choice, remove);
  };
  offerNewHooks(host, (choice) => carryOut(choice, false));
  host.command("setUpAgents", (argument) => run(argument, false));
  host.command("removeAgentSetup", (argument) => run(argument, true));
}

async function chooseSetup(root: string): Promise<Choice | undefined> {
  const title = "Set Up Coding Agents";
  const [project, user] = [placeFor("project", root), placeFor("user", root)];
  const found = agentsInUse(root);
  const outdated = outdatedSetups(root).flatMap(({ agents }) => agents);
  const agents = await pickAgents(
    title,
    "Choose the agents",
    AGENTS.map((agent) => {
      const setUp = [project, user].find((place) => isSetUp(agent, place));
      if (outdated.includes(agent)) return { agent, description: "has new hooks to add", picked: true };
      const description = setUp ? `already set up ${SCOPE_WORDS[setUp.scope]}` : found.includes(agent) ? "found" : "";
      return { agent, description, picked: !setUp && found.includes(agent) };
    }),
  );
  const place = agents && (await pickPlace(title, [project, user]));
  return agents && place && { agents, place };
}

async function chooseRemoval(root: string): Promise<Choice | undefined> {
  const title = "Remove Coding Agent Set-up";
  const setUpIn = (place: Place): Agent[] => AGENTS.filter((agent) => isSetUp(agent, place));
  const places = [placeFor("project", root), placeFor("user", root)].filter((place) => setUpIn(place).length > 0);
  if (places.length === 0) void inform("No coding agent is set up for this project or for your user.");
  const place = places.length > 1 ? await pickPlace(title, places) : places[0];
  if (!place) return undefined;
  const present = setUpIn(place);
  const items = present.map((agent) => ({ agent, picked: true }));
  const agents = present.length > 1 ? await pickAgents(title, "Choose the agents", items) : present;
  return agents && { agents, place };
}

async function pickAgents(
  title: string,
  placeHolder: string,
  items: readonly { readonly agent: Agent; readonly picked: boolean }[],
): Promise<Agent[] | undefined> {
  const labelled = items.map((item) => ({ ...item, label: PROFILES[item.agent].title }));
  const picked = await vscode.window.showQuickPick(labelled, { title, placeHolder, canPickMany: true });
  return picked?.length ? picked.map(({ agent }) => agent) : undefined;
}

async function pickPlace(title: string, places: readonly Place[]): Promise<Place | undefined> {
  const items = places.map((place) =>
    place.scope === "project"
      ? { place, label: "This project", detail: "In files that you can commit for the whole team" }
      : { place, label: "All my projects", detail: "In your own settings, outside any repository" },
  );
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "Choose where" }))?.place;
}

async function agrees(plan: SetupPlan, preview: SetupPreview): Promise<boolean> {
  const act = plan.remove ? "Remove" : "Set Up";
  const question = `${plan.remove ? "Remove the set-up of" : "Set up"} ${describeTarget(plan)}?`;
  const files = plan.files.map(({ action, name }) => `${ACTIONS[action]} ${name}`).join("\n");
  for (;;) {
    const answer = await ask(question, `${files}\n\nOther settings and comments stay as they are.`, act, SHOW_CHANGES);
    if (answer !== SHOW_CHANGES) return answer === act;
    // A dialog would cover the changes, and a notification would fade while they are read.
    await preview.showUntilClosed(plan);
  }
}

function report(plan: SetupPlan): void {
  const who = describeTarget(plan);
  if (plan.notices.length > 0) void warn(plan.notices.join(" "));
  if (plan.remove) flash(`Removed the set-up of ${who}`);
  else if (plan.files.length === 0) void inform(`Already set up: ${who}.`);
  else void inform([`Set up ${who}.`, ...lastSteps(plan)].join(" "));
}
