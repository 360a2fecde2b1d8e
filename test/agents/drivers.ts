import { appendFileSync } from "node:fs";
import type { Step } from "./model";
import { PROGRAMS, type setUp, supplyPluginPackage, trustInCodex } from "./support";

type Scene = ReturnType<typeof setUp>;

/** How to point one agent at the scripted model, and its words for each kind of tool call. */
export type Driver = {
  agent: string;
  /** Gives the variables to add. It also gives the consent that a person would. */
  prepare(scene: Scene, url: string): Promise<Record<string, string>>;
  command(prompt: string, isResumed: boolean): string[];
  edit(file: string, from: string, to: string): Step[];
  shell(command: string): Step;
  resume: Step[];
  delegate(prompt: string): Step[];
};

const KEY = "not-a-real-key";

async function prepareOpencode({ home }: Scene, url: string) {
  const models = { scripted: { limit: { context: 200_000, output: 8000 } } };
  const provider = { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY }, models } };
  const settings = { model: "anthropic/scripted", small_model: "anthropic/scripted", share: "disabled", provider };
  home.write({ ".config/opencode/opencode.json": JSON.stringify(settings) });
  return {};
}

export const DRIVERS: Record<string, Driver> = {
  "Claude Code": {
    agent: "claude-code",
    async prepare({ home, repo }, url) {
      const permissions = { defaultMode: "default", allow: ["Read", "Edit", "Bash", "Agent", "mcp__checkpoint"] };
      home.write({
        ".claude.json": JSON.stringify({ projects: { [repo.root]: { hasTrustDialogAccepted: true } } }),
        ".claude/settings.json": JSON.stringify({ enabledMcpjsonServers: ["checkpoint"], permissions }),
      });
      return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY };
    },
    command: (prompt, isResumed) => [...PROGRAMS.claude, "-p", prompt, ...(isResumed ? ["--continue"] : [])],
    edit: (file_path, old_string, new_string) => [
      { tool: "Read", input: { file_path } },
      { tool: "Edit", input: { file_path, old_string, new_string } },
    ],
    shell: (command) => ({ tool: "Bash", input: { command } }),
    resume: [{ tool: "mcp__checkpoint__resume", input: {} }],
    delegate: (prompt) => [
      {
        tool: "Agent",
        input: { description: "Edit", prompt, subagent_type: "general-purpose", run_in_background: false },
      },
    ],
  },
  Codex: {
    agent: "codex",
    async prepare({ home, repo, codexServer }, url) {
      home.write({
        ".codex/config.toml": [
          'model = "gpt-5.5"',
          'model_provider = "scripted"',
          'sandbox_mode = "workspace-write"',
          'approval_policy = "never"',
          "check_for_update_on_startup = false",
          `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "MODEL_KEY", wire_api = "responses" }`,
        ].join("\n"),
      });
      trustInCodex(home, repo);
      const [{ hooks }] = (await (await codexServer())("hooks/list", { cwds: [repo.root] })).data;
      for (const { key, currentHash } of hooks) {
        appendFileSync(home.path(".codex/config.toml"), `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
      }
      return { MODEL_KEY: KEY };
    },
    command: (prompt, isResumed) => [...PROGRAMS.codex, "exec", ...(isResumed ? ["resume", "--last"] : []), prompt],
    edit: (file, from, to) => [
      {
        tool: "apply_patch",
        input: `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
      },
    ],
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    resume: [{ namespace: "mcp__checkpoint", tool: "resume", input: {} }],
    delegate: (message) => [
      { namespace: "multi_agent_v1", tool: "spawn_agent", input: { message } },
      (request) => ({
        namespace: "multi_agent_v1",
        tool: "wait_agent",
        input: { targets: [/agent_id\W+([\w-]+)/.exec(request.slice(request.indexOf("function_call_output")))?.[1]] },
      }),
    ],
  },
  "Gemini CLI": {
    agent: "gemini",
    async prepare({ home, repo }, url) {
      home.write({
        ".gemini/trustedFolders.json": JSON.stringify({ [repo.root]: "TRUST_FOLDER" }),
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
        }),
      });
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY };
    },
    command: (prompt, isResumed) => [
      ...PROGRAMS.gemini,
      ...["-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
      ...(isResumed ? ["--resume", "latest"] : []),
    ],
    edit: (file_path, old_string, new_string) => [
      { tool: "replace", input: { file_path, old_string, new_string, instruction: "Edit" } },
    ],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    resume: [{ tool: "mcp_checkpoint_resume", input: {} }],
    delegate: (prompt) => [{ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }],
  },
  "opencode 1": {
    agent: "opencode",
    prepare(scene, url) {
      supplyPluginPackage(scene.home, scene.repo);
      return prepareOpencode(scene, url);
    },
    command: (prompt, isResumed) => [
      ...PROGRAMS.opencode,
      "run",
      ...(isResumed ? ["--continue"] : []),
      ...prompt.split(" "),
    ],
    edit: (filePath, oldString, newString) => [{ tool: "edit", input: { filePath, oldString, newString } }],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    resume: [{ tool: "checkpoint_resume", input: {} }],
    delegate: (prompt) => [{ tool: "task", input: { description: "Edit", prompt, subagent_type: "general" } }],
  },
  "opencode 2": {
    agent: "opencode",
    prepare: prepareOpencode,
    command: (prompt, isResumed) => [
      ...PROGRAMS.opencode2,
      ...["run", "--standalone", "--auto", ...(isResumed ? ["--continue"] : []), ...prompt.split(" ")],
    ],
    edit: (path, oldString, newString) => [{ tool: "edit", input: { path, oldString, newString } }],
    shell: (command) => ({ tool: "shell", input: { command } }),
    resume: [
      // It connects to MCP servers in the background, and this model answers sooner.
      { tool: "shell", input: { command: "sleep 5" } },
      { tool: "execute", input: { code: "return await tools.checkpoint.resume({})" } },
    ],
    delegate: (prompt) => [{ tool: "subagent", input: { description: "Edit", prompt, agent: "general" } }],
  },
};
