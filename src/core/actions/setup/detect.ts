import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { lstatOrNull, readTextOrNull } from "../../base/files/read";
import { HOOKS } from "../agents/event-names";
import { AGENTS, type Agent } from "../agents/names";
import type { HooksPart, Part, Scope } from "./model";
import { type Place, PROFILES } from "./profiles";

export function placeFor(scope: Scope, root: string): Place {
  return { scope, base: scope === "user" ? homedir() : root, env: process.env, platform: process.platform };
}

export function partsOf(agent: Agent, place: Place): [hooks: HooksPart, ...server: Part[]] {
  return PROFILES[agent].parts(place, PROFILES[agent].folder(place));
}

/** The agents that have left a trace in this project or this user's home folder, or are on the PATH. */
export function agentsInUse(root: string): Agent[] {
  const programFolders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  return AGENTS.filter((agent) => {
    const { folder, signs, program } = PROFILES[agent];
    return [
      folder(placeFor("project", root)),
      folder(placeFor("user", root)),
      ...signs.map((sign) => join(root, sign)),
      ...programFolders.flatMap((bin) => (program ? [join(bin, program), join(bin, `${program}.exe`)] : [])),
    ].some((path) => lstatOrNull(path));
  });
}

export function isSetUp(agent: Agent, place: Place): boolean {
  return partsOf(agent, place).some(isInstalled);
}

export function hookedEvents(agent: Agent, place: Place): string[] {
  const [hooks] = partsOf(agent, place);
  try {
    return hooks.events(readTextOrNull(hooks.path));
  } catch {
    // The agent cannot read such a file either.
    return [];
  }
}

export type OutdatedSetup = { readonly agents: readonly Agent[]; readonly place: Place };

/** The set-ups that work, yet lack the hooks that turns need, as those of version 0.1 do. */
export function outdatedSetups(root: string): OutdatedSetup[] {
  const isOutdated = (agent: Agent, place: Place): boolean => {
    const hooked = hookedEvents(agent, place);
    const needed = HOOKS[agent].filter(({ kind }) => kind === "prompt" || kind === "edit");
    return hooked.length > 0 && needed.some(({ name }) => !hooked.includes(name));
  };
  return [placeFor("project", root), placeFor("user", root)]
    .map((place) => ({ place, agents: AGENTS.filter((agent) => isOutdated(agent, place)) }))
    .filter(({ agents }) => agents.length > 0);
}

function isInstalled(part: Part): boolean {
  const text = readTextOrNull(part.path);
  try {
    return part.remove(text).changes.length > 0;
  } catch {
    // A file that does not parse counts if it seems to be ours, so that a removal reports it.
    return /checkpoint (?:hook|mcp)/.test(text ?? "");
  }
}
