import { existsSync } from "node:fs";
import { homedir } from "node:os";
import nodePath from "node:path";
import type { AgentEvent } from "../agents/payload";
import { type Discard, findDiscards } from "../agents/shell/discards";
import type { Dialect } from "../agents/shell/script";

/** An event, placed on the disk. Finding this out starts no process. */
export type HookTask = {
  readonly event: AgentEvent;
  /** Absolute, and at least one. */
  readonly folders: readonly string[];
  readonly discards: readonly Discard[];
};

export function taskFor(event: AgentEvent, workingFolder: string): HookTask {
  const given = event.folders.length > 0 ? event.folders : ["."];
  const folders = given.map((folder) => nodePath.resolve(workingFolder, folder));
  return { event, folders, discards: folders.flatMap((folder) => discardsIn(event, folder)) };
}

function discardsIn({ shell }: AgentEvent, start: string): Discard[] {
  if (!shell) return [];
  // On Windows an agent calls its tool "Bash" or "shell" whichever shell it runs.
  const guesses: Dialect[] = process.platform === "win32" ? ["powershell", "posix"] : ["posix"];
  const surroundings = {
    folder: nodePath.resolve(start, shell.folder),
    home: homedir(),
    paths: nodePath,
    exists: existsSync,
    env: process.env,
  };
  return (shell.isPowerShell ? (["powershell"] as const) : guesses).flatMap((dialect) =>
    findDiscards(shell.command, { ...surroundings, dialect }),
  );
}
