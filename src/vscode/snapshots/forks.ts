import * as vscode from "vscode";
import {
  compareFork,
  compareForks,
  type Fork,
  findFork,
  listForks,
  planAdoption,
  planForkRemoval,
  removeFork,
  requireRemovable,
} from "../../core/actions/forks";
import { applyChange, changedPaths, type Planner } from "../../core/actions/restore";
import { count, nameSome } from "../../core/base/text/words";
import type { Host, OpenProject } from "../host";
import { asLabel, asLine } from "../shell/inert";
import { ask, flash, inform, showNotices, withProgress } from "../shell/messages";
import { textField } from "../shell/pick";
import { changesOf } from "./compare";
import { listLine } from "./plan-lines";
import { showChanges } from "./saved-files";
import { settle } from "./settle";
import { pickRoot } from "./worktrees";

export async function compareChosenFork(host: Host, argument: unknown): Promise<void> {
  const target = await pickFork(host, argument, "Compare", { orThisOne: true });
  if (!target) return;
  const { open, fork } = target;
  const { project } = open;
  const others = listForks(project).filter(({ root }) => root !== fork.root);
  const choices: (vscode.QuickPickItem & { other?: Fork })[] = [
    { label: "Its start", description: "what this fork has changed" },
    ...others.map((other) => ({ label: asLabel(other.branch), other })),
  ];
  const name = asLine(fork.branch, 60);
  const picked =
    others.length > 0 ? await vscode.window.showQuickPick(choices, { title: `Compare ${name} with` }) : choices[0];
  if (!picked) return;
  const { other } = picked;
  const comparison = await withProgress("Comparing", (signal) =>
    other ? compareForks(project, fork, other, { signal }) : compareFork(project, fork, { signal }),
  );
  const changes = changesOf(open, comparison);
  if (changes.length > 0)
    await showChanges(other ? `${name} ↔ ${asLine(other.branch, 60)}` : `Changes in ${name}`, changes);
  else void inform(other ? "The two forks have the same files." : `${name} has changed no file.`);
  showNotices(comparison.notices);
}

export async function adoptFork(host: Host, argument: unknown): Promise<void> {
  const target = await pickFork(host, argument, "Adopt");
  if (!target) return;
  const { open, fork } = target;
  const planner: Planner = (signal) => planAdoption(open.project, fork, signal);
  await settle(host, open, {
    question: `Adopt what ${fork.branch} changed?`,
    button: "Adopt",
    progress: "Adopting",
    planner,
    apply: (options) => applyChange(open.project, planner, options),
    done: (plan) => `Adopted ${count(changedPaths(plan).length, "file")} from ${fork.branch}.`,
    nothing: `Nothing to adopt from ${fork.branch}.`,
  });
}

export async function removeChosenFork(host: Host, argument: unknown): Promise<void> {
  const target = await pickFork(host, argument, "Remove");
  if (!target) return;
  const { open, fork } = target;
  const { project } = open;
  const removal = await withProgress("Looking at the fork", () => planForkRemoval(project, fork));
  const options = { withIgnored: removal.ignored.length > 0, discard: removal.work.length > 0 };
  requireRemovable(removal, options);
  const days = count(project.settings.recoverableDays, "day");
  const detail = [
    `This deletes ${fork.root} and its branch.`,
    options.discard
      ? `The Trash keeps ${asLine(nameSome(removal.work))} for ${days}.`
      : "It holds no work, and its checkpoints go to the Trash.",
    ...listLine("Its ignored files cannot be brought back:", removal.ignored),
  ];
  const verb = options.discard ? "Discard" : "Remove";
  if (!(await ask(`${verb} the fork ${fork.branch}?`, detail.join("\n"), verb))) return;
  await withProgress("Removing the fork", () => removeFork(project, fork, options));
  flash(`Removed ${fork.branch}`);
  await open.refresh();
}

async function pickFork(
  host: Host,
  argument: unknown,
  verb: string,
  { orThisOne = false } = {},
): Promise<{ open: OpenProject; fork: Fork } | undefined> {
  const open = await host.pickProject(argument);
  if (!open) return undefined;
  const forks = listForks(open.project).filter(({ root }) => orThisOne || root !== open.project.root);
  const root =
    textField(argument, "worktree") ??
    (await pickRoot(forks, `${verb} Fork`, `There is no fork to ${verb.toLowerCase()}.`));
  return root === undefined ? undefined : { open, fork: findFork(open.project, root) };
}
