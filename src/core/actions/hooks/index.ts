import { CheckpointError } from "../../base/errors";
import { AGENTS, isAgent } from "../agents/names";
import { readAgentEvent } from "../agents/payload";
import { joinAnswers, replyFor, SILENCE, toBoth } from "../agents/reply";
import { noteToolUse } from "../turns/tool-use";
import { isBriefingDue } from "./briefed";
import { taskFor } from "./task";
import { withUntold } from "./untold";

/** The reply for a hook that fails or is cut short, for the reason given. */
export type LastWord = (cause: string) => object;

/**
 * The reply to one event of the agent named among `words`. Most events start no process, and load nothing of notes.
 * `onDanger` hears of a command that discards work, when even a failure must not be silent.
 */
export async function answerHook(
  words: readonly string[],
  readPayload: () => Promise<unknown>,
  folder: string,
  onDanger?: (lastWord: LastWord) => void,
): Promise<object> {
  const agent = words.find(isAgent);
  if (!agent) throw new CheckpointError("usage", "Name the agent.", `Use one of ${AGENTS.join(", ")}.`);
  const event = readAgentEvent(agent, await readPayload());
  if (!event) return {};
  const task = taskFor(event, folder);
  if (event.agent !== agent && (await import("./echo")).isEcho(event, task.folders)) return {};
  if (task.discards.length > 0) {
    onDanger?.((cause) => replyFor(event, toBoth(`The work that this command discards may not be saved. ${cause}`)));
  }
  const isTool = event.kind === "shell" || event.kind === "edit" || event.kind === "tool";
  if (isTool) noteToolUse(event, task.folders);
  const isBriefing = isBriefingDue(event);
  const hasWork = !isTool || isBriefing || task.discards.length > 0;
  const answer = hasWork ? await (await import("./perform")).perform(task, isBriefing) : SILENCE;
  // Cursor's prompt takes no context, so the news goes with its next tool.
  const hearsNews = event.kind === (event.agent === "cursor" ? "tool" : "prompt");
  const news = hearsNews ? await (await import("../turns/news")).tellOfTakeBacks(event, task.folders) : null;
  return replyFor(event, withUntold(event, joinAnswers([answer, { context: news }])));
}
