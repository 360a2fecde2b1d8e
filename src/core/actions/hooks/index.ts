import { CheckpointError } from "../../base/errors";
import { AGENTS, isAgent } from "../agents/names";
import { readEvent, replyTo } from "./events";
import { taskFor } from "./task";

/** The reply to one event of the agent named among `words`. Most events call for nothing, and load nothing of git or notes. */
export async function answerHook(
  words: readonly string[],
  readPayload: () => Promise<unknown>,
  folder: string,
): Promise<object> {
  const agent = words.find(isAgent);
  if (!agent) throw new CheckpointError("usage", "Name the agent.", `Use one of ${AGENTS.join(", ")}.`);
  const event = readEvent(agent, await readPayload());
  const task = event && taskFor(event, folder);
  return replyTo(event, task && (await (await import("./perform")).perform(task)));
}
