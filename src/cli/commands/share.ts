import type { Command } from "commander";
import { setSharing, setSharingOf } from "../../core/actions/share";
import { addCommand, type Call, type Outcome, select } from "../command";

export function addShareCommands(program: Command): void {
  addCommand(program, {
    usage: "share [id]",
    summary: "Let git see your notes, or one of them, so that they can be committed",
    details: "The choice is yours alone: a teammate's notes stay private until they share them.",
    examples: ["checkpoint share && git add .agents/checkpoints", "checkpoint share chat-routing"],
    run: (call) => switchTo(call, true),
  });
  addCommand(program, {
    usage: "unshare [id]",
    summary: "Make git ignore your notes again, or one of them",
    examples: ["checkpoint unshare", "checkpoint unshare chat-routing"],
    run: (call) => switchTo(call, false),
  });
}

async function switchTo(call: Call<unknown>, shared: boolean): Promise<Outcome> {
  const [query] = call.args;
  const sharing =
    query === undefined
      ? await setSharing(call.project, shared)
      : await setSharingOf(call.project, (await select(call, "rewrite-note", query)).checkpoint, shared);
  return { json: () => sharing, text: () => sharing.message, notices: sharing.notices };
}
