import { withoutControls } from "../../base/text/words";
import type { HookKind } from "./event-names";
import type { Agent } from "./names";
import type { AgentEvent } from "./payload";

/** What a hook has to say. */
export type Answer = {
  /** For the model. */
  readonly context: string | null;
  /** For the person, where the agent shows such a thing. */
  readonly warning?: string | null;
};

export const SILENCE: Answer = { context: null };

const TAKES_CONTEXT: Readonly<Record<Agent, readonly HookKind[]>> = {
  "claude-code": ["start", "prompt", "shell", "edit", "subagent"],
  codex: ["start", "prompt", "shell", "edit", "subagent"],
  opencode: ["start", "prompt", "shell", "subagent"],
  gemini: ["start", "prompt", "edit", "tool"],
  cursor: ["start", "tool"],
  vscode: ["start", "prompt", "shell", "edit", "subagent"],
};

export function takesContext({ agent, kind }: AgentEvent): boolean {
  return TAKES_CONTEXT[agent].includes(kind);
}

export function joinAnswers(answers: readonly Answer[]): Answer {
  const join = (texts: (string | null | undefined)[]): string | null => texts.filter(Boolean).join("\n") || null;
  return { context: join(answers.map(({ context }) => context)), warning: join(answers.map(({ warning }) => warning)) };
}

/** What was not saved is news for both. */
export function toBoth(text: string): Answer {
  const plain = withoutControls(text);
  return { context: plain, warning: `Checkpoint: ${plain}` };
}

/** The JSON to print. It never holds a decision, so it can neither block a command nor approve one. */
export function replyFor(event: AgentEvent | null, { context, warning }: Answer): object {
  if (!event) return {};
  const added = takesContext(event) ? context : null;
  if (event.agent === "cursor") {
    return { ...(added && { additional_context: added }), ...(warning && { user_message: warning }) };
  }
  // Gemini CLI would show the model `&gt;` for each mark of a quotation.
  const additionalContext = event.agent === "gemini" ? added?.replace(/(?<=^|[ "])>(?=[ "])/gm, "|") : added;
  return {
    ...(additionalContext && { hookSpecificOutput: { hookEventName: event.name, additionalContext } }),
    ...(warning && { systemMessage: warning }),
  };
}
