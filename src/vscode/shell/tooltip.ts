import * as vscode from "vscode";
import { shortCommit } from "../../core/base/text/words";
import { describeCheckStatus } from "../../core/checkpoints/checks";
import { blockedOn } from "../../core/checkpoints/items";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { asMarkdown, asPlain } from "./inert";
import { describeSaver, joinFacts, lookOf } from "./verdicts";

const MOST_PROBLEMS = 3;

export function textTooltip(...paragraphs: readonly (string | null | undefined)[]): vscode.MarkdownString {
  return new vscode.MarkdownString(paragraphs.flatMap((text) => (text ? asMarkdown(text, 1000) : [])).join("\n\n"));
}

export function checkpointTooltip(checkpoint: JudgedCheckpoint, now: Date): vscode.MarkdownString {
  const { title, freshness, note, basis } = checkpoint;
  const look = lookOf(checkpoint);
  const labelled = (label: string, text: string | null | undefined): string[] =>
    text ? [`**${label}:** ${asMarkdown(asPlain(text))}`] : [];
  const reasons = freshness.reasons.map((reason) => reason.message).join(" ") || "Nothing has changed since.";
  const origin = joinFacts(
    describeSaver(checkpoint, now),
    checkpoint.branch,
    basis.baseCommit && shortCommit(basis.baseCommit),
    checkpoint.pinned && "pinned",
  );
  const paragraphs = [
    `**${asMarkdown(title)}**`,
    `$(${look.icon}) **${look.word}.** ${asMarkdown(reasons, 600)}`,
    ...labelled("Waits for", blockedOn(checkpoint)),
    ...labelled("Next", note.words.next[0]),
    ...labelled("Goal", note.words.goal),
    ...labelled(
      "Checks",
      checkpoint.checks.map((check) => `${check.command}: ${describeCheckStatus(check)}`).join("; "),
    ),
    ...note.problems.slice(0, MOST_PROBLEMS).flatMap((problem) => labelled("Problem", problem.message)),
    "---",
    `${asMarkdown(origin)}  \n${asMarkdown(checkpoint.path)}`,
  ];
  return new vscode.MarkdownString(paragraphs.join("\n\n"), true);
}
