import * as vscode from "vscode";
import { planResume, type ResumePlan } from "../../core/actions/resume";
import { holdsEdits } from "../../core/checkpoints/snapshot-of";
import { judgeOne } from "../../core/freshness/check";
import { missingWork } from "../../core/freshness/reasons";
import { reopenTerminals } from "../editors/terminals";
import type { Host, ProjectState, Target } from "../host";
import { asLine, asPlain } from "../shell/inert";
import { inform, showFailure, warn } from "../shell/messages";
import { stateOf } from "../shell/pick";
import { canUpdate, describeStep, isStale, mayBeDone, nextStepFor } from "../shell/verdicts";
import { restoreSnapshot } from "../snapshots/restore";
import { settleBranch } from "./branch";
import { arrive } from "./received";
import type { Reminder } from "./reminder";
import { describeUnopened, openPlanned } from "./reopen";

/** Every question comes before the first tab is touched, so that a cancel leaves the window as it was. */
export async function resumeInWindow(host: Host, chosen: Target, reminder: Reminder): Promise<void> {
  const { open } = chosen;
  const state = await stateOf(open);
  let target = await asOf(state, chosen);
  const where = (await arrive(host, target, state)) ?? (await settleBranch(target, state));
  if (where === "left") return;
  if (where === "switched") target = await asOf(await open.refresh(), target);

  const { paused } = target.checkpoint;
  if (paused && (await holdsEdits(open.project, target.checkpoint))) {
    if (!(await restoreSnapshot(host, target, { keepEdits: true }))) return;
    target = await asOf(await open.refresh(), target);
  }

  const plan = await planResume(open.project, target.checkpoint);
  if (paused || chosen.checkpoint.paused) reopenTerminals(open, plan.editors.terminals);
  await openPlanned(host, open, plan);
  if (plan.editors.groups.length === 0) await run("preview", target);
  else await reminder.show(target);
  const canRestore = !paused && isStale(target.checkpoint) && (await holdsEdits(open.project, target.checkpoint));
  report(target, plan, canRestore).catch((error: unknown) => showFailure(host.log, error));
}

/** The checkpoint with its present verdict, also when a switch of branch has taken its note away. */
async function asOf(state: ProjectState, { open, checkpoint }: Target): Promise<Target> {
  const listed = state.checkpoints.find(({ absolutePath }) => absolutePath === checkpoint.absolutePath);
  return { open, checkpoint: listed ?? (await judgeOne(open.project, checkpoint, state.status)) };
}

/** At most one notification: that it is stale, and which files could not be opened. */
async function report(target: Target, plan: ResumePlan, canRestore: boolean): Promise<void> {
  const { title, freshness } = target.checkpoint;
  const unopened = describeUnopened(plan);
  if (freshness.verdict !== "stale") {
    if (unopened && (await inform(unopened, "Preview"))) await run("preview", target);
    return;
  }
  const next = await nextStepFor(target);
  const overtaken = mayBeDone(target.checkpoint);
  const sentences = [
    `"${asLine(title, 80)}" is stale: ${freshness.summary}.`,
    unopened,
    next && asLine(overtaken ? `Its next step may be done: ${asPlain(next.text)}` : describeStep(next)),
  ];
  // The first button is the prominent one, which a restore deserves only when the saved edits are gone.
  const isWorkMissing = missingWork(freshness).length > 0;
  const restore = { button: "Restore Snapshot", command: "restore" };
  const offers = [
    { ...restore, applies: canRestore && isWorkMissing },
    { button: "Update", command: "update", applies: overtaken && canUpdate(target.checkpoint) },
    { button: "Preview", command: "preview", applies: true },
    { ...restore, applies: canRestore && !isWorkMissing },
  ].filter(({ applies }) => applies);
  const choice = await warn(sentences.filter(Boolean).join(" "), ...offers.map(({ button }) => button));
  const taken = offers.find(({ button }) => button === choice);
  if (taken) await run(taken.command, target);
}

async function run(command: string, { open, checkpoint }: Target): Promise<void> {
  await vscode.commands.executeCommand(`checkpoints.${command}`, { root: open.project.root, path: checkpoint.path });
}
