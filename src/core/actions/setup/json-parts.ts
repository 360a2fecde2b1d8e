import { HOOKS, type Hook } from "../agents/event-names";
import type { Agent } from "../agents/names";
import { GIT_RULES, PROGRAM_RULES } from "../agents/shell/rules";
import { hasFaultyLine, isHookCommand, isServerEntry } from "./commands";
import { JsonFile } from "./json-file";
import { type Edited, type HooksPart, nameTaken, type Part } from "./model";

export type Handler = { readonly command: string; readonly [setting: string]: unknown };

/** Changes the file, and gives a line for each change. */
type Edit = (file: JsonFile) => string[];

/** Hooks as Claude Code, Codex and Gemini CLI list them: in groups, each with its matcher. */
export function groupedHooks(path: string, agent: Agent, handler: Handler): HooksPart {
  return hooksPart(path, agent, handler, ({ matcher, seconds }) => ({
    ...(matcher && { matcher }),
    hooks: [{ ...handler, ...(seconds && { timeout: seconds }) }],
  }));
}

/** Hooks as VS Code lists them: each handler straight under its event. */
export function flatHooks(path: string, agent: Agent, handler: Handler): HooksPart {
  return hooksPart(path, agent, handler, () => handler);
}

export function cursorHooks(path: string, handler: Handler): HooksPart {
  const entryFor = ({ kind }: Hook): object => (kind === "shell" ? { ...handler, matcher: riskyWords() } : handler);
  const versioned = jsonPart(
    path,
    (file) => {
      if (file.get(["version"]) === undefined) file.set(["version"], 1);
      return addHooks(file, "cursor", handler, entryFor);
    },
    (file) => {
      const changes = removeHooks(file, "cursor");
      // Cursor refuses a file with no version, so that goes only with the whole file.
      if (/^\s*\{\s*"version"\s*:\s*1\s*\}\s*$/.test(file.content() ?? "")) file.delete(["version"]);
      return changes;
    },
  );
  return { ...versioned, events: (text) => eventsIn(new JsonFile(path, text), "cursor") };
}

function hooksPart(path: string, agent: Agent, handler: Handler, entryFor: (hook: Hook) => object): HooksPart {
  const part = jsonPart(
    path,
    (file) => addHooks(file, agent, handler, entryFor),
    (file) => removeHooks(file, agent),
  );
  return { ...part, events: (text) => eventsIn(new JsonFile(path, text), agent) };
}

/** Cursor may not accept an answer with no decision, so it asks only about commands that could discard work. */
function riskyWords(): string {
  const words = new Set([...GIT_RULES.keys(), ...PROGRAM_RULES.keys(), "Remove-Item"]);
  return `\\b(${[...words].join("|")})\\b`;
}

export function jsonServer(path: string, table: string, entry: object): Part {
  const location = [table, "checkpoint"];
  return jsonPart(
    path,
    (file) => {
      const present = file.get(location);
      if (isServerEntry(present) && !hasFaultyLine(present)) return [];
      if (isServerEntry(present)) file.delete(location);
      else if (present !== undefined) throw nameTaken(path);
      file.set(location, entry);
      return [`+ ${location.join(".")}: ${JSON.stringify(entry)}`];
    },
    (file) => {
      if (!isServerEntry(file.get(location))) return [];
      file.delete(location);
      return [`- ${location.join(".")}`];
    },
  );
}

/** opencode names its schema in a file that lacks it, which would leave the tree changed and the file behind. */
export function opencodeServer(path: string, entry: object): Part {
  const server = jsonServer(path, "mcp", entry);
  return {
    path,
    add: (text) => server.add(text ?? `{\n  "$schema": "https://opencode.ai/config.json"\n}\n`),
    remove(text: string | null): Edited {
      const edited = server.remove(text);
      const isBare =
        edited.changes.length > 0 && /^\s*\{\s*"\$schema"\s*:\s*"[^"]*",?\s*\}\s*$/.test(edited.text ?? "");
      return isBare ? { ...edited, text: null } : edited;
    },
  };
}

function jsonPart(path: string, add: Edit, remove: Edit): Part {
  const editWith =
    (edit: Edit): Part["add"] =>
    (text) => {
      const file = new JsonFile(path, text);
      const changes = edit(file);
      return { text: changes.length > 0 ? file.content() : text, changes };
    };
  return { path, add: editWith(add), remove: editWith(remove) };
}

function addHooks(file: JsonFile, agent: Agent, { command }: Handler, entryFor: (hook: Hook) => object): string[] {
  const wanted = HOOKS[agent].filter(({ isRetired }) => !isRetired);
  for (const hook of HOOKS[agent]) {
    const found = findHook(file, agent, hook.name);
    if (found && isOutdated(file.get(found), entryFor(hook), hook)) file.delete(found);
  }
  const missing = wanted.filter(({ name }) => !findHook(file, agent, name));
  for (const hook of missing) file.append(["hooks", hook.name], entryFor(hook));
  return missing.length > 0
    ? [`+ hooks for ${missing.map(({ name }) => name).join(", ")}`, `+ each runs: ${command}`]
    : [];
}

/** Only what an earlier set-up wrote is renewed. A matcher of the user's own stays. */
function isOutdated(entry: unknown, wanted: object, { kind }: Hook): boolean {
  const [present, matcher] = [Object(entry).matcher, Object(wanted).matcher];
  const isEarlier =
    present === undefined ? kind === "compact" && "hooks" in Object(entry) : /^\\b\(reset\|/.test(present);
  return hasFaultyLine(entry) || (isEarlier && present !== matcher);
}

function eventsIn(file: JsonFile, agent: Agent): string[] {
  return Object.keys(Object(file.get(["hooks"]))).filter((event) => findHook(file, agent, event));
}

function removeHooks(file: JsonFile, agent: Agent): string[] {
  const events = eventsIn(file, agent);
  for (const event of events.toReversed()) {
    for (let found = findHook(file, agent, event); found; found = findHook(file, agent, event)) file.delete(found);
  }
  return events.length > 0 ? [`- Checkpoint's hooks for ${events.join(", ")}`] : [];
}

/** Where our hook stands: its whole group, unless the user has put one of theirs beside it. */
function findHook(file: JsonFile, agent: Agent, event: string): (string | number)[] | null {
  const isOurs = (handler: unknown): boolean => isHookCommand(Object(handler).command, agent);
  for (const [index, entry] of listOf(file.get(["hooks", event])).entries()) {
    const handlers = listOf(Object(entry).hooks);
    const place = handlers.findIndex(isOurs);
    if (isOurs(entry) || (place === 0 && handlers.length === 1)) return ["hooks", event, index];
    if (place >= 0) return ["hooks", event, index, "hooks", place];
  }
  return null;
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
