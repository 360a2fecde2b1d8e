import { atPresentPlaces } from "../../core/actions/resume";
import { describeAge } from "../../core/base/text/time";
import { count } from "../../core/base/text/words";
import { isReadable } from "../../core/checkpoints/catalog";
import { holderOf } from "../../core/checkpoints/items";
import { otherOwnerOf } from "../../core/checkpoints/owner";
import { type NextStep, nextStepIn, taskOf } from "../../core/checkpoints/task";
import type { CommitSummary, FileFreshness, Freshness, JudgedCheckpoint, Verdict } from "../../core/freshness/model";
import type { Target } from "../host";
import { asPlain } from "./inert";

type Look = { readonly word: string; readonly icon: string; readonly color?: string };

/** Each verdict has a word and a shape of its own, so that colour is never the only sign. */
export const VERDICT_LOOKS: Readonly<Record<Verdict, Look>> = {
  fresh: { word: "Fresh", icon: "pass", color: "testing.iconPassed" },
  drifted: { word: "Drifted", icon: "arrow-circle-right", color: "charts.blue" },
  stale: { word: "Stale", icon: "warning", color: "list.warningForeground" },
  elsewhere: { word: "On another branch", icon: "bookmark" },
  unknown: { word: "Unknown", icon: "question", color: "disabledForeground" },
};

const PAUSED: Look = { word: "Paused", icon: "debug-pause", color: "charts.purple" };

/** Paused work was put aside on purpose, so it raises no warning until it is back. */
export function lookOf({ paused, freshness }: JudgedCheckpoint): Look {
  return paused ? PAUSED : VERDICT_LOOKS[freshness.verdict];
}

export function isStale({ paused, freshness }: JudgedCheckpoint): boolean {
  return freshness.verdict === "stale" && !paused;
}

export function joinFacts(...facts: readonly (string | null | undefined | false)[]): string {
  return facts.filter(Boolean).join(" · ");
}

/** The user's own commits have overtaken it, which calls for an update rather than for care. */
export function mayBeDone({ freshness }: JudgedCheckpoint): boolean {
  return freshness.madeHere && (freshness.commitsSince ?? 0) > 0;
}

/** With each `path:line` at its present place. */
export async function nextStepFor({ open, checkpoint }: Target): Promise<NextStep | null> {
  const task = taskOf(open.state?.checkpoints ?? [], checkpoint);
  const [step, writer] = [nextStepIn(task), holderOf(task, "next")];
  if (!step || !writer) return null;
  const [text = step.text] = await atPresentPlaces(open.project, writer, [step.text]);
  return { ...step, text };
}

/** An earlier checkpoint's step may be done by now, so it never passes for this one's. */
export function describeStep({ text, writtenAt }: NextStep): string {
  return `${writtenAt === null ? "Next" : "Earlier next step"}: ${asPlain(text)}`;
}

export function hasChanged({ change }: FileFreshness): boolean {
  return change !== "unchanged" && change !== "unknown";
}

export function canUpdate(checkpoint: JudgedCheckpoint): boolean {
  const { verdict, putAway } = checkpoint.freshness;
  return !checkpoint.automatic && verdict !== "elsewhere" && putAway.length === 0 && isReadable(checkpoint);
}

/** Each file once, those that make the checkpoint stale or drifted first. */
export function filesByImportance({ freshness }: JudgedCheckpoint): FileFreshness[] {
  const weight = ({ makes }: FileFreshness): number => (makes === "stale" ? 2 : makes === "drifted" ? 1 : 0);
  const files = new Map(freshness.files.map((file) => [file.path, file]));
  return [...files.values()].sort((a, b) => weight(b) - weight(a));
}

/** "Saved 3 days ago by Kim, with codex". The user's own name goes without saying. */
export function describeSaver(checkpoint: JudgedCheckpoint, now: Date): string {
  const names = new Set([otherOwnerOf(checkpoint)?.name, checkpoint.note.author].filter(Boolean));
  return `Saved ${describeAge(checkpoint.instant, now)}${names.size > 0 ? ` by ${[...names].join(", with ")}` : ""}`;
}

export function describeTouching({ touching }: Freshness): string {
  return `${count(touching.length, "commit touches", "commits touch")} this work`;
}

/** The commits since that left this work alone. Only the newest are listed. */
export function otherCommits(freshness: Freshness): { label: string; listed: CommitSummary[]; unlisted: number } {
  const { commits, commitsSince, touching } = freshness;
  const ids = new Set(touching.map(({ id }) => id));
  const listed = commits.filter(({ id }) => !ids.has(id));
  const total = Math.max(listed.length, (commitsSince ?? 0) - ids.size);
  const label = ids.size > 0 ? count(total, "other commit") : `${count(total, "commit")} since`;
  return { label, listed, unlisted: total - listed.length };
}
