import { CheckpointError } from "../../base/errors";

export type Scope = "project" | "user";

export const SCOPE_WORDS: Readonly<Record<Scope, string>> = { project: "for this project", user: "for your user" };

/** A file's text after an edit, null when it should not exist, and a line for each thing that changed in it. */
export type Edited = { readonly text: string | null; readonly changes: readonly string[]; readonly notice?: string };

/** One thing that a set-up puts in one file. Both edits leave a text that is already right as it is. */
export type Part = {
  readonly path: string;
  readonly add: (text: string | null) => Edited;
  readonly remove: (text: string | null) => Edited;
};

/** The part that holds the hooks. */
export type HooksPart = Part & {
  /** The agent's names for the events that this text hands to us. */
  readonly events: (text: string | null) => string[];
};

export function unchanged(text: string | null): Edited {
  return { text, changes: [] };
}

export function badConfig(
  path: string,
  why: string,
  hint = "Correct that file and run the set-up again.",
): CheckpointError {
  return new CheckpointError("bad-config", `Cannot change ${path}: ${why}.`, `${hint} Nothing was changed.`);
}

export function nameTaken(path: string): CheckpointError {
  return badConfig(path, 'it has another MCP server named "checkpoint"', "Rename or remove that entry.");
}
