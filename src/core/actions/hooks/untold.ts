import type { AgentEvent } from "../agents/payload";
import { type Answer, SILENCE, takesContext, toBoth } from "../agents/reply";
import { recall, remember } from "./session-files";

const LONGEST_KEPT = 4000;

/** Some events cannot carry a word to the model. What they had to say goes with the session's next one that can. */
export function withUntold(event: AgentEvent, answer: Answer): Answer {
  if (event.session === null || event.isSubagent) return answer;
  const untold = recall("untold", event.session);
  const context = [...new Set([untold, answer.context])].filter(Boolean).join("\n") || null;
  if (!takesContext(event)) {
    if (answer.context) remember("untold", event.session, context?.slice(-LONGEST_KEPT) ?? null);
    return answer;
  }
  if (untold !== null) remember("untold", event.session, null);
  return { ...answer, context };
}

/** A trouble that lasts is told once in a session, and not at every turn. */
export function unlessWarned({ agent, session }: AgentEvent, trouble: string): Answer {
  if (recall("warned", session ?? agent) === trouble) return SILENCE;
  remember("warned", session ?? agent, trouble);
  return toBoth(trouble);
}
