import { writeSync } from "node:fs";
import { AGENTS, isAgent } from "../core/actions/agents/names";
import { readEvent, replyTo } from "../core/actions/hooks/events";
import { taskFor } from "../core/actions/hooks/task";
import { CheckpointError, describeFailure } from "../core/base/errors";
import { readPayload } from "./hook-input";

// Under the time limit that the set-up gives the agent, which would report an overrun as a failure.
const DEADLINE_MS = 25_000;

/** `checkpoint hook AGENT`. Whatever happens, it prints one JSON object and exits with 0: anything else may block. */
export async function runHook(args: string[]): Promise<void> {
  process.on("uncaughtException", giveUp);
  setTimeout(() => giveUp(new Error("The hook ran out of time.")), DEADLINE_MS);
  try {
    const agent = args.find(isAgent);
    if (!agent) throw new CheckpointError("usage", "Name the agent.", `Use one of ${AGENTS.join(", ")}.`);
    const event = readEvent(agent, await readPayload());
    const folder = args.includes("-C") ? args[args.indexOf("-C") + 1] : undefined;
    const task = event && taskFor(event, folder ?? ".");
    const context = task && (await (await import("../core/actions/hooks/perform")).perform(task));
    finish(replyTo(event, context));
  } catch (error) {
    giveUp(error);
  }
}

function giveUp(error: unknown): void {
  finish({}, `checkpoint hook: ${describeFailure(error)}\n`);
}

function finish(reply: object, complaint = ""): void {
  try {
    writeSync(1, `${JSON.stringify(reply)}\n`);
    if (complaint) writeSync(2, complaint);
  } finally {
    process.exit(0);
  }
}
