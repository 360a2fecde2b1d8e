import type { Command } from "commander";
import { detectSession } from "../../core/actions/agents";
import { fullJson } from "../../core/actions/list";
import { resume } from "../../core/actions/resume";
import { maskCredentials } from "../../core/base/secrets/credentials";
import type { Verdict } from "../../core/freshness/model";
import { addCommand, EXIT, type Outcome, select } from "../command";
import { describeVerdict } from "../describe";
import { addListCommand } from "./list";

const EXIT_FOR: Readonly<Record<Verdict, Outcome["exitCode"]>> = {
  fresh: EXIT.done,
  drifted: EXIT.done,
  stale: EXIT.no,
  elsewhere: EXIT.no,
  unknown: EXIT.failed,
};

export function addReadCommands(program: Command): void {
  addListCommand(program);

  addCommand(program, {
    usage: "show [id]",
    summary: "Print a checkpoint's verdict and its whole note",
    examples: ["checkpoint show", "checkpoint show chat-routing --json"],
    run: async (call) => {
      const { project, args } = call;
      const { checkpoint, notices } = await select(call, "read", args[0]);
      return {
        json: () => fullJson(project, checkpoint),
        text: () => `${describeVerdict(checkpoint, project.now())}\n\n${maskCredentials(checkpoint.note.body).trim()}`,
        notices: [...notices, ...checkpoint.note.problems],
      };
    },
  });

  addCommand(program, {
    usage: "resume [id]",
    summary: "Print a briefing: the verdict, the next step, and what changed since",
    details: "It changes nothing. With no checkpoint, the briefing is built from what the repository holds.",
    examples: ["checkpoint resume", "checkpoint resume chat-routing"],
    run: async ({ project, args, folder }) => {
      const resumed = await resume(project, { query: args[0], folder, session: detectSession(process.env) });
      return { json: resumed.json, text: () => resumed.briefing, notices: resumed.notices };
    },
  });

  addCommand(program, {
    usage: "check [id]",
    summary: "Say whether a checkpoint still matches HEAD",
    details: "Exits with 0 when it is fresh or drifted, 1 when stale or elsewhere, and 2 when that cannot be told.",
    examples: ["checkpoint check", "checkpoint check HANDOFF.md || echo 'update the handoff'"],
    run: async (call) => {
      const { project, args } = call;
      const { checkpoint, notices } = await select(call, "read", args[0]);
      return {
        json: () => fullJson(project, checkpoint),
        text: () => describeVerdict(checkpoint, project.now()),
        notices: [...notices, ...checkpoint.note.problems],
        exitCode: EXIT_FOR[checkpoint.freshness.verdict],
      };
    },
  });
}
