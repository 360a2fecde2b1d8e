import { join } from "node:path";
import { lstatOrNull } from "../../base/files/read";
import type { Agent } from "../agents/names";
import { cmdHookCommand, hookCommand, serverCommand } from "./commands";
import { cursorHooks, flatHooks, groupedHooks, type Handler, jsonServer, opencodeServer } from "./json-parts";
import type { HooksPart, Part, Scope } from "./model";
import { opencodePlugin } from "./opencode-plugin";
import { tomlServer } from "./toml-server";

/** Where a set-up goes. */
export type Place = {
  readonly scope: Scope;
  /** The project's root, or the user's home folder. */
  readonly base: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly platform: NodeJS.Platform;
};

type Profile = {
  readonly title: string;
  readonly program: string | null;
  /** The agent's own folder of settings. */
  readonly folder: (place: Place) => string;
  /** Other files at a project's root that show it to be in use. */
  readonly signs: readonly string[];
  readonly skills: (place: Place, folder: string) => string;
  readonly parts: (place: Place, folder: string) => [hooks: HooksPart, ...server: Part[]];
  /** What the agent wants from the user before it runs any of this. We never give that consent for them. */
  readonly lastStep: Readonly<Record<Scope, string>>;
};

const TIMEOUT_SECONDS = 30;

function moved(place: Place, variable: string): string | undefined {
  return (place.scope === "user" && place.env[variable]) || undefined;
}

function sharedSkills(base: string): string {
  return join(base, ".agents", "skills");
}

function handler(agent: Agent, platform: NodeJS.Platform, timeout = TIMEOUT_SECONDS): Handler {
  return { type: "command", command: hookCommand(agent, platform), timeout };
}

function server({ platform }: Place): object {
  const [command, ...args] = serverCommand(platform);
  return { command, args };
}

export const PROFILES: Readonly<Record<Agent, Profile>> = {
  "claude-code": {
    title: "Claude Code",
    program: "claude",
    folder: (place) => moved(place, "CLAUDE_CONFIG_DIR") ?? join(place.base, ".claude"),
    signs: ["CLAUDE.md"],
    skills: (_, folder) => join(folder, "skills"),
    parts: (place, folder) => [
      groupedHooks(join(folder, "settings.json"), "claude-code", handler("claude-code", place.platform)),
      jsonServer(
        join(moved(place, "CLAUDE_CONFIG_DIR") ?? place.base, place.scope === "user" ? ".claude.json" : ".mcp.json"),
        "mcpServers",
        { type: "stdio", ...server(place) },
      ),
    ],
    lastStep: {
      project: "Start Claude Code at the project's root, and approve the checkpoint MCP server when it asks.",
      user: "Start a new Claude Code session.",
    },
  },
  codex: {
    title: "Codex",
    program: "codex",
    folder: (place) => moved(place, "CODEX_HOME") ?? join(place.base, ".codex"),
    signs: [],
    skills: (place) => sharedSkills(place.base),
    parts: (place, folder) => [
      groupedHooks(join(folder, "hooks.json"), "codex", {
        ...handler("codex", "linux"),
        commandWindows: cmdHookCommand("codex"),
      }),
      tomlServer(join(folder, "config.toml"), serverCommand(place.platform)),
    ],
    lastStep: {
      project: "Start Codex, trust this project, and approve the new hooks with /hooks.",
      user: "Start Codex, and approve the new hooks with /hooks.",
    },
  },
  opencode: {
    title: "opencode",
    program: "opencode",
    folder: (place) =>
      place.scope === "user"
        ? join(moved(place, "XDG_CONFIG_HOME") ?? join(place.base, ".config"), "opencode")
        : join(place.base, ".opencode"),
    signs: ["opencode.json", "opencode.jsonc"],
    skills: (place) => sharedSkills(place.base),
    parts: (place, folder) => {
      const json = join(place.scope === "user" ? folder : place.base, "opencode.json");
      const entry = { type: "local", command: serverCommand(place.platform) };
      return [
        opencodePlugin(join(folder, "plugins", "checkpoint.js")),
        opencodeServer(!lstatOrNull(json) && lstatOrNull(`${json}c`) ? `${json}c` : json, entry),
      ];
    },
    lastStep: { project: "Restart opencode.", user: "Restart opencode." },
  },
  gemini: {
    title: "Gemini CLI",
    program: "gemini",
    folder: (place) => join(moved(place, "GEMINI_CLI_HOME") ?? place.base, ".gemini"),
    signs: ["GEMINI.md"],
    skills: (place) => sharedSkills(moved(place, "GEMINI_CLI_HOME") ?? place.base),
    parts: (place, folder) => [
      groupedHooks(join(folder, "settings.json"), "gemini", {
        name: "checkpoint",
        ...handler("gemini", place.platform, TIMEOUT_SECONDS * 1000),
      }),
      jsonServer(join(folder, "settings.json"), "mcpServers", server(place)),
    ],
    lastStep: {
      project: "Start Gemini CLI at the project's root, and trust the folder when it asks.",
      user: "Start a new Gemini CLI session.",
    },
  },
  cursor: {
    title: "Cursor",
    program: "cursor-agent",
    folder: (place) => join(place.base, ".cursor"),
    signs: [".cursorrules"],
    skills: (place) => sharedSkills(place.base),
    parts: (place, folder) => [
      cursorHooks(join(folder, "hooks.json"), {
        command: hookCommand("cursor", place.platform),
        timeout: TIMEOUT_SECONDS,
      }),
      jsonServer(join(folder, "mcp.json"), "mcpServers", { type: "stdio", ...server(place) }),
    ],
    lastStep: {
      project: "In Cursor, trust this workspace, and turn on the checkpoint MCP server in its settings.",
      user: "Restart Cursor.",
    },
  },
  vscode: {
    title: "VS Code's agent",
    program: null,
    folder: (place) => join(place.base, place.scope === "user" ? ".copilot" : ".github", "hooks"),
    signs: [".github/copilot-instructions.md"],
    skills: (place) => sharedSkills(place.base),
    // The extension itself offers the MCP server to this agent.
    parts: (_, folder) => [
      flatHooks(join(folder, "checkpoint.json"), "vscode", {
        ...handler("vscode", "linux"),
        windows: hookCommand("vscode", "win32"),
      }),
    ],
    lastStep: {
      project: "In VS Code, trust this workspace and start a new chat.",
      user: "Start a new chat in VS Code.",
    },
  },
};
