import { OWN_FOLDER } from "../../base/files/home";
import type { Agent } from "../agents/names";

// What an agent's configuration runs. No line names a machine or a version: it can be committed, and an agent that
// asks the user to approve each hook's text asks once.

const LAUNCHER = `~/${OWN_FOLDER}/bin/checkpoint`;
// In full, since cmd looks for a bare name in the project first. Windows ignores the last space, which makes whoever
// starts cmd put the path in quotes, as a user's name with a space needs.
const BATCH_LAUNCHER = `%USERPROFILE%\\${OWN_FOLDER}\\bin\\checkpoint.cmd `;

/** Where Checkpoint is missing it must still succeed, in JSON: Gemini CLI and Cursor block the command otherwise. */
export function hookCommand(agent: Agent, platform: NodeJS.Platform): string {
  // Git Bash and PowerShell share only this much syntax. Without the ending, PowerShell would take the sh launcher.
  if (platform === "win32") return `${LAUNCHER}.cmd hook ${agent}; exit 0`;
  return `checkpoint hook ${agent} 2>/dev/null || ${LAUNCHER} hook ${agent} 2>/dev/null || echo '{}'`;
}

/** For Codex, which takes a second line for Windows, and may hand it to cmd or to PowerShell. */
export function cmdHookCommand(agent: Agent): string {
  return `cmd /d /c if exist "${BATCH_LAUNCHER}" call "${BATCH_LAUNCHER}" hook ${agent}`;
}

/** An MCP entry is started without a shell, and the agents disagree on how it may name the home folder. */
export function serverCommand(platform: NodeJS.Platform): [command: string, ...args: string[]] {
  return platform === "win32"
    ? ["cmd", "/d", "/c", "call", BATCH_LAUNCHER, "mcp"]
    : ["sh", "-c", `PATH="$PATH:$HOME/${OWN_FOLDER}/bin"; exec checkpoint mcp`];
}

/** Ours as set up on any system, or the plain line written by hand; not a line that also does something else. */
export function isHookCommand(command: unknown, agent: Agent): boolean {
  const lines = [hookCommand(agent, "linux"), hookCommand(agent, "win32"), `${LAUNCHER} hook ${agent}; exit 0`];
  return [`checkpoint hook ${agent}`, ...lines].some((ours) => ours === command);
}

export function isServerEntry(entry: unknown): boolean {
  const { command, args } = Object(entry);
  return /\b(?:checkpoint(?:\.cmd ?)?|repo-checkpoints(?:@\S+)?) mcp\b/.test(
    [command, args]
      .flat()
      .filter((word) => typeof word === "string")
      .join(" "),
  );
}

/** Whether a hook or a server entry of ours has a line for Windows as version 0.1 wrote it, which may run the wrong file. */
export function hasFaultyLine(entry: unknown): boolean {
  const settings = JSON.stringify(entry, (_, value) => (typeof value === "bigint" ? null : value));
  return /set PATH=%USERPROFILE%|\/bin\/checkpoint hook [\w-]+; exit 0/.test(settings);
}
