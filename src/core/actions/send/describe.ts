import type { Problem } from "../../base/errors";
import { maskCredentials } from "../../base/secrets/credentials";
import { count, formatBytes, oneLine, shortCommit, showPath } from "../../base/text/words";
import type { Settings } from "../../project/settings";
import { describeLeftOut } from "../../snapshots/leave-out";
import { describeLeak } from "./leaks";
import type { OutgoingCommit } from "./outgoing";
import type { SendPlan } from "./send";

/** Each path once, with the versions of it that leave. */
export function filesOf({ blobs, manifest }: SendPlan): { path: string; versions: string[] }[] {
  const files = new Map<string, Set<string>>();
  const deleted = manifest.files.filter(({ work }) => !work).map(({ path }) => ({ path, kind: "deleted" }));
  for (const { path, kind } of [...blobs, ...deleted]) files.set(path, (files.get(path) ?? new Set()).add(kind));
  return Array.from(files, ([path, versions]) => ({ path, versions: [...versions] }));
}

export function summaryOf(plan: SendPlan): string {
  const commits = plan.commits.length > 0 ? `, ${count(plan.commits.length, "unpushed commit")}` : "";
  return `The note, ${count(filesOf(plan).length, "file")}${commits}: ${formatBytes(plan.bytes)} in all.`;
}

/** What the user should know before saying yes, the most important first. */
export function warningsOf({ to, replaces, leaks, hasSnapshot, checkpoint }: SendPlan): string[] {
  const isBehind = hasSnapshot && !checkpoint.paused && ["stale", "drifted"].includes(checkpoint.freshness.verdict);
  return [
    `Whoever can read ${to.kind === "file" ? "the file" : to.name} can read all of this.`,
    leaks.length > 0 &&
      `It holds ${count(leaks.length, "credential")}, such as ${leaks.slice(0, 1).map(describeLeak)}.`,
    !hasSnapshot && "It has no snapshot here, so no uncommitted work goes with it.",
    isBehind && "It goes as it was saved. To send your work as it is now, update it first.",
    replaces && "It replaces the copy that was sent before.",
  ].filter((line) => line !== false);
}

/** A line for the note, each file and each commit. */
export function contentsOf(plan: SendPlan): string[] {
  return [
    `note    ${showPath(plan.checkpoint.path)}`,
    ...filesOf(plan).map(({ path, versions }) => `file    ${showPath(path)} (${versions.join(", ")})`),
    ...plan.commits.map((commit) => `commit  ${shortCommit(commit.id)} ${subjectOf(commit)}`),
    ...plan.leaks.map((leak) => `secret  ${describeLeak(leak)}`),
  ];
}

export function describeUnsent(settings: Settings, { manifest }: SendPlan): Problem[] {
  return describeLeftOut(settings, manifest.leftOut, "Not sent");
}

/** A plan as programs read it. Fields may be added; none may go or change its meaning. */
export function sendJson(plan: SendPlan, sent: boolean): Record<string, unknown> {
  const { checkpoint, to, ref, bytes, replaces, leaks, manifest } = plan;
  return {
    id: checkpoint.id,
    sent,
    remote: to.kind === "remote" ? to.name : null,
    file: to.kind === "file" ? to.name : null,
    ref,
    files: filesOf(plan),
    commits: plan.commits.map((commit) => ({ id: commit.id, subject: subjectOf(commit) })),
    bytes,
    replaces,
    secrets: leaks,
    leftOut: manifest.leftOut,
    remarks: warningsOf(plan),
  };
}

function subjectOf({ message }: OutgoingCommit): string {
  return oneLine(maskCredentials(message.split("\n")[0] ?? ""));
}
