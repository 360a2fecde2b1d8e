import { writeSync } from "node:fs";
import { answerHook, type LastWord } from "../core/actions/hooks";
import { describeFailure } from "../core/base/errors";
import { readPayload } from "./hook-input";

// The core answers sooner by itself. This is still under the limit that the set-up gives the agent.
const DEADLINE_MS = 28_000;

/** `checkpoint hook AGENT`. Whatever happens, it prints one JSON object and exits with 0: anything else may block. */
export async function runHook(args: string[]): Promise<void> {
  let lastWord: LastWord = () => ({});
  const giveUp = (error: unknown): void =>
    finish(lastWord(describeFailure(error)), `checkpoint hook: ${describeFailure(error)}\n`);
  process.on("uncaughtException", giveUp);
  setTimeout(() => giveUp(new Error("The hook ran out of time.")), DEADLINE_MS);
  try {
    const folder = args.includes("-C") ? args[args.indexOf("-C") + 1] : undefined;
    const onDanger = (given: LastWord): void => {
      lastWord = given;
    };
    finish(await answerHook(args, readPayload, folder ?? ".", onDanger));
  } catch (error) {
    giveUp(error);
  }
}

function finish(reply: object, complaint = ""): void {
  try {
    writeSync(1, `${JSON.stringify(reply)}\n`);
    if (complaint) writeSync(2, complaint);
  } finally {
    process.exit(0);
  }
}
