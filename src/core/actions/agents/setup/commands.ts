import { OWN_FOLDER } from "../../../base/files/home";
import type { Agent } from "../names";

// What an agent's configuration runs. No line names a machine or a version: it can be committed, and an agent that
// asks the user to approve each hook's text asks once.

const LAUNCHER = `~/${OWN_FOLDER}/bin/checkpoint`;
const CMD_PATH = `set PATH=%USERPROFILE%\\${OWN_FOLDER}\\bin;%PATH%&&`;

/** Where Checkpoint is missing it must still succeed, in JSON: Gemini CLI and Cursor block the command otherwise. */
export function hookCommand(agent: Agent, platform: NodeJS.Platform): string {
  // Git Bash and PowerShell share only this much syntax.
  if (platform === "win32") return `${LAUNCHER} hook ${agent}; exit 0`;
  return `checkpoint hook ${agent} 2>/dev/null || ${LAUNCHER} hook ${agent} 2>/dev/null || echo '{}'`;
}

/** For Codex, which takes a second line for Windows, and may hand it to cmd or to PowerShell. */
export function cmdHookCommand(agent: Agent): string {
  return `cmd /d /c "${CMD_PATH} checkpoint hook ${agent} & exit 0"`;
}

/** An MCP entry is started without a shell, and the agents disagree on how it may name the home folder. */
export function serverCommand(platform: NodeJS.Platform): [command: string, ...args: string[]] {
  return platform === "win32"
    ? ["cmd", "/d", "/c", `${CMD_PATH} checkpoint mcp`]
    : ["sh", "-c", `PATH="$PATH:$HOME/${OWN_FOLDER}/bin"; exec checkpoint mcp`];
}

/** Ours as set up on any system, or the plain line written by hand; not a line that also does something else. */
export function isHookCommand(command: unknown, agent: Agent): boolean {
  return [`checkpoint hook ${agent}`, hookCommand(agent, "linux"), hookCommand(agent, "win32")].some(
    (ours) => ours === command,
  );
}

export function isServerEntry(entry: unknown): boolean {
  const { command, args } = Object(entry);
  return /\b(?:checkpoint(?:\.cmd)?|repo-checkpoints(?:@\S+)?) mcp\b/.test(
    [command, args]
      .flat()
      .filter((word) => typeof word === "string")
      .join(" "),
  );
}
