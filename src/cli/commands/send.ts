import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { checkpointJson } from "../../core/actions/list";
import {
  contentsOf,
  describeUnsent,
  type Offer,
  type Received,
  receiveCheckpoints,
  type SendPlan,
  sendCheckpoint,
  sendJson,
  summaryOf,
  unsendCheckpoint,
  warningsOf,
} from "../../core/actions/send";
import { CheckpointError } from "../../core/base/errors";
import { describeAge, momentOf } from "../../core/base/text/time";
import { count, oneLine, shellWord } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { requireRepository } from "../../core/project/project";
import {
  addCommand,
  type Call,
  type ConfirmOptions,
  confirm,
  EXIT,
  interruption,
  type Outcome,
  select,
} from "../command";
import { describeRow } from "../describe";
import { styled } from "../output";

export type RouteOptions = { to?: string; out?: string; allowSecrets?: boolean };

type ReceiveOptions = { from?: string; list?: boolean; sender?: string };

export function addRouteOptions(command: Command): Command {
  return command
    .option("--to <remote>", "send to this remote, instead of the branch's usual one")
    .addOption(new Option("--out <file>", "send to a file, which is a git bundle").conflicts("to"))
    .option("--allow-secrets", "send it even if it holds what looks like a credential");
}

/** Shows what would leave, asks, and sends. */
export async function sendFor(
  { project, folder, options }: Call<RouteOptions & ConfirmOptions>,
  checkpoint: JudgedCheckpoint,
  signal?: AbortSignal,
): Promise<Outcome> {
  const { sent, plan } = await sendCheckpoint(project, checkpoint, {
    remote: options.to,
    file: options.out === undefined ? undefined : resolve(folder, options.out),
    allowSecrets: options.allowSecrets,
    mayPrompt: true,
    signal,
    agree: async (plan) => {
      if (!options.dryRun) await confirm(options, describePlan(plan), `Send this to ${plan.to.name}?`);
      return !options.dryRun;
    },
  });
  const { kind, name } = plan.to;
  const from = kind === "file" ? " FILE" : options.to === undefined ? "" : ` --from ${shellWord(name)}`;
  const ending = sent
    ? `Sent "${oneLine(checkpoint.title)}" to ${name}. In the other clone, run: checkpoint receive${from}`
    : "This was a dry run; nothing was sent.";
  return {
    json: () => sendJson(plan, sent),
    text: () => (options.yes || options.dryRun ? `${describePlan(plan)}\n${ending}` : ending),
    notices: describeUnsent(project.settings, plan),
  };
}

function describePlan(plan: SendPlan): string {
  return [...contentsOf(plan).map((line) => `  ${line}`), summaryOf(plan), ...warningsOf(plan)].join("\n");
}

export function addSendCommands(program: Command): void {
  addCommand<RouteOptions & ConfirmOptions & { remove?: boolean }>(program, {
    usage: "send [id]",
    summary: "Send a checkpoint to another machine or person, by a git remote or a file",
    details:
      "It carries the note, the editors, the uncommitted work and the commits that the remote lacks. It makes no branch.",
    examples: [
      "checkpoint send",
      "checkpoint send chat-routing --out chat.bundle",
      "checkpoint send chat-routing --remove",
    ],
    confirms: true,
    addOptions: (command) =>
      addRouteOptions(command).addOption(new Option("--remove", "take what you sent off the remote").conflicts("out")),
    run: async (call) => {
      const { project, options } = call;
      requireRepository(project);
      const { checkpoint } = await select(call, "change-files", call.args[0]);
      const signal = interruption();
      if (!options.remove) return sendFor(call, checkpoint, signal);
      const { dryRun = false } = options;
      const { wasThere, remote } = await unsendCheckpoint(project, checkpoint, {
        remote: options.to,
        dryRun,
        mayPrompt: true,
        signal,
      });
      const title = `"${oneLine(checkpoint.title)}"`;
      return {
        json: () => ({ id: checkpoint.id, remote, wasThere, removed: wasThere && !dryRun }),
        text: () =>
          wasThere ? `${dryRun ? "This would take" : "Took"} ${title} off ${remote}.` : `${title} is not on ${remote}.`,
      };
    },
  });

  addCommand<ReceiveOptions>(program, {
    usage: "receive [file]",
    summary: "Add the checkpoints that were sent from another machine or person",
    details: "From a remote it takes your own. It changes no working file, branch or index.",
    examples: [
      "checkpoint receive",
      "checkpoint receive --list    # everyone's",
      "checkpoint receive --sender kim",
      "checkpoint receive chat.bundle",
    ],
    addOptions: (command) =>
      command
        .option("--from <remote>", "look on this remote, instead of the branch's usual one")
        .option("--list", "show what everyone has sent, and take nothing")
        .option("--sender <name>", "take this person's, by name or address"),
    run: async ({ project, folder, args: [file], options: { from, list, sender } }) => {
      if (file !== undefined && from !== undefined)
        throw new CheckpointError("usage", "A file and --from are two sources.", "Name one.");
      const received = await receiveCheckpoints(project, {
        file: file === undefined ? undefined : resolve(folder, file),
        remote: from,
        sender,
        choose: list ? async () => [] : undefined,
        mayPrompt: true,
        signal: interruption(),
      });
      const { source, offers, added, notices } = received;
      const now = project.now();
      return {
        json: () => (list ? offers.map(offerJson) : added.map((each) => checkpointJson(each))),
        text: () =>
          list
            ? offers.map((offer) => describeOffer(offer, now)).join("\n") || `Nothing waits on ${source}.`
            : describeAdded(received, now),
        notices,
        exitCode: notices.length > 0 && !list ? EXIT.no : EXIT.done,
      };
    },
  });
}

function describeAdded({ source, offers, added }: Received, now: Date): string {
  const [newest] = added;
  if (newest)
    return [
      ...added.map((each) => describeRow(each, now)),
      `To go on: checkpoint restore ${shellWord(newest.id)} --switch`,
    ].join("\n");
  if (offers.length > 0)
    return `Nothing new: this clone already has the ${count(offers.length, "checkpoint")} from ${source}.`;
  return `Nothing of yours waits on ${source}. To see everyone's: checkpoint receive --list`;
}

function describeOffer({ checkpoint, sender, sentAt, isHere }: Offer, now: Date): string {
  const facts = [
    `from ${sender.name} <${sender.email}>`,
    describeAge(sentAt, now),
    checkpoint.branch,
    isHere && "already here",
  ];
  return `${styled("bold", oneLine(checkpoint.title))}\n  ${styled("dim", oneLine(facts.filter(Boolean).join(" · ")))}`;
}

function offerJson({ checkpoint: { title, branch }, sender, sentAt, isHere }: Offer): object {
  return { title, branch, sender, sentAt: momentOf(new Date(sentAt)).iso, here: isHere };
}
