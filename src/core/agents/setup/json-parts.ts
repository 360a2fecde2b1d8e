import { EVENT_NAMES } from "../hooks/events";
import type { Agent } from "../names";
import { isHookCommand, isServerEntry } from "./commands";
import { JsonFile } from "./json-file";
import { nameTaken, type Part } from "./model";

/** Hooks as Claude Code, Codex and Gemini CLI list them: in groups, each with its matcher. */
export function groupedHooks(path: string, agent: Agent, handler: object, shellTools: string): Part {
  return jsonPart(
    path,
    (file) =>
      addHooks(file, agent, (kind) => ({ ...(kind === "shell" ? { matcher: shellTools } : {}), hooks: [handler] })),
    (file) => removeHooks(file, agent),
  );
}

export function cursorHooks(path: string, handler: object): Part {
  return jsonPart(
    path,
    (file) => {
      if (file.get(["version"]) === undefined) file.set(["version"], 1);
      addHooks(file, "cursor", () => handler);
    },
    (file) => {
      const hadHooks = file.get(["hooks"]) !== undefined;
      removeHooks(file, "cursor");
      if (hadHooks && Object.keys(Object(file.get([]))).join() === "version") file.delete(["version"]);
    },
  );
}

export function jsonServer(path: string, table: string, entry: object): Part {
  const location = [table, "checkpoint"];
  return jsonPart(
    path,
    (file) => {
      const present = file.get(location);
      if (present === undefined) file.set(location, entry);
      else if (!isServerEntry(present)) throw nameTaken(path);
    },
    (file) => {
      if (isServerEntry(file.get(location))) file.delete(location);
    },
  );
}

function jsonPart(path: string, add: (file: JsonFile) => void, remove: (file: JsonFile) => void): Part {
  const editWith =
    (edit: (file: JsonFile) => void): Part["add"] =>
    (text) => {
      const file = new JsonFile(path, text);
      edit(file);
      return file.result();
    };
  return { path, add: editWith(add), remove: editWith(remove) };
}

function addHooks(file: JsonFile, agent: Agent, entryFor: (kind: string) => object): void {
  for (const [kind, event] of Object.entries(EVENT_NAMES[agent])) {
    if (!findHook(file, agent, event)) file.append(["hooks", event], entryFor(kind));
  }
}

function removeHooks(file: JsonFile, agent: Agent): void {
  for (const event of Object.keys(Object(file.get(["hooks"]))).reverse()) {
    for (let found = findHook(file, agent, event); found; found = findHook(file, agent, event)) file.delete(found);
  }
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
