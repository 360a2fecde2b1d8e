import type { Agent } from "./names";

/**
 * What an event means to us. `stop` ends a turn, also one that failed or was interrupted. `end` ends the session, at
 * any time after its last turn. `tool` is only a chance to add context, where no prompt can take any.
 */
export type HookKind = "start" | "prompt" | "shell" | "edit" | "tool" | "subagent" | "compact" | "stop" | "end";

export type Hook = {
  /** The agent's name for the event. */
  readonly name: string;
  readonly kind: HookKind;
  /** Narrows the event in the agent's settings, so that no process starts for the rest. */
  readonly matcher?: string;
  /** The agent's own limit, where it refuses a longer one. */
  readonly seconds?: number;
  /** Still answered for a set-up that has it, but no longer installed. */
  readonly isRetired?: boolean;
};

// opencode's names are the words of our own plugin. VS Code ignores matchers.
const PLAIN: readonly Hook[] = [
  { name: "SessionStart", kind: "start" },
  { name: "PreCompact", kind: "compact" },
  { name: "PreToolUse", kind: "shell" },
  { name: "Stop", kind: "stop" },
  { name: "UserPromptSubmit", kind: "prompt" },
  { name: "PostToolUse", kind: "edit" },
  { name: "SubagentStart", kind: "subagent" },
];

export const HOOKS: Readonly<Record<Agent, readonly Hook[]>> = {
  "claude-code": [
    // Its /compact prints that hook's whole command line. The start that follows finds the same files.
    ...narrowed({ shell: "Bash|PowerShell", edit: "Edit|Write|MultiEdit|NotebookEdit" }).map((hook) => ({
      ...hook,
      isRetired: hook.kind === "compact",
    })),
    { name: "StopFailure", kind: "stop" },
    { name: "SessionEnd", kind: "end" },
  ],
  codex: [
    ...narrowed({ shell: "Bash", edit: "apply_patch" }),
    { name: "Interrupt", kind: "stop", seconds: 3 },
    { name: "SessionEnd", kind: "end", seconds: 3 },
  ],
  opencode: PLAIN,
  gemini: [
    { name: "SessionStart", kind: "start" },
    // With the trigger "auto" it comes before every request to the model.
    { name: "PreCompress", kind: "compact", matcher: "manual" },
    { name: "BeforeTool", kind: "shell", matcher: "run_shell_command" },
    { name: "AfterAgent", kind: "stop" },
    { name: "BeforeAgent", kind: "prompt" },
    { name: "AfterTool", kind: "edit", matcher: "replace|write_file" },
    { name: "SessionEnd", kind: "end" },
  ],
  cursor: [
    { name: "sessionStart", kind: "start" },
    { name: "preCompact", kind: "compact" },
    { name: "beforeShellExecution", kind: "shell" },
    { name: "stop", kind: "stop" },
    { name: "postToolUse", kind: "tool" },
    { name: "beforeSubmitPrompt", kind: "prompt" },
    { name: "afterFileEdit", kind: "edit" },
  ],
  vscode: PLAIN,
};

export function hookNamed(agent: Agent, name: string): Hook | undefined {
  return HOOKS[agent].find((hook) => hook.name.toLowerCase() === name.toLowerCase());
}

function narrowed(matchers: Partial<Record<HookKind, string>>): Hook[] {
  return PLAIN.map((hook) => ({ ...hook, matcher: matchers[hook.kind] }));
}
