import type { Command } from "commander";
import { setSharing } from "../../core/actions/share";
import type { Project } from "../../core/project/project";
import { addCommand, type Outcome } from "../command";

export function addShareCommands(program: Command): void {
  addCommand(program, {
    usage: "share",
    summary: "Let git see the notes, so that they can be committed",
    examples: ["checkpoint share && git add .agents/checkpoints"],
    run: ({ project }) => switchTo(project, true),
  });
  addCommand(program, {
    usage: "unshare",
    summary: "Make git ignore the notes again",
    examples: ["checkpoint unshare"],
    run: ({ project }) => switchTo(project, false),
  });
}

async function switchTo(project: Project, shared: boolean): Promise<Outcome> {
  const sharing = await setSharing(project, shared);
  return { json: () => sharing, text: () => sharing.message, notices: sharing.notices };
}
