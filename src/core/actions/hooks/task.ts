import { existsSync } from "node:fs";
import { homedir } from "node:os";
import nodePath from "node:path";
import { type Discard, findDiscards } from "../agents/shell/discards";
import type { Dialect } from "../agents/shell/script";
import { takeCompaction } from "./compactions";
import type { HookEvent } from "./events";

/** What an event calls for. Deciding starts no process, and loads nothing of git or notes. */
export type HookTask = { readonly event: HookEvent; readonly folders: readonly string[] } & (
  | { readonly kind: "brief" | "keep" }
  | { readonly kind: "protect"; readonly discards: readonly Discard[] }
);

export function taskFor(event: HookEvent, workingFolder: string): HookTask | null {
  const given = event.folders.length > 0 ? event.folders : ["."];
  const folders = given.map((folder) => nodePath.resolve(workingFolder, folder));
  switch (event.kind) {
    case "start":
      return { kind: "brief", event, folders };
    case "prompt":
      return event.session && takeCompaction(event.session) ? { kind: "brief", event, folders } : null;
    case "compact":
    case "stop":
      return { kind: "keep", event, folders };
    case "shell": {
      const discards = folders.flatMap((folder) => discardsIn(event, folder));
      return discards.length > 0 ? { kind: "protect", event, folders, discards } : null;
    }
  }
}

function discardsIn({ shell }: HookEvent, start: string): Discard[] {
  if (!shell) return [];
  // On Windows an agent calls its tool "Bash" or "shell" whichever shell it runs.
  const guesses: Dialect[] = process.platform === "win32" ? ["powershell", "posix"] : ["posix"];
  const surroundings = {
    folder: nodePath.resolve(start, shell.folder),
    home: homedir(),
    paths: nodePath,
    exists: existsSync,
  };
  return (shell.isPowerShell ? (["powershell"] as const) : guesses).flatMap((dialect) =>
    findDiscards(shell.command, { ...surroundings, dialect }),
  );
}
