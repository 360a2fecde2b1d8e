import { describeAge } from "../../core/base/text/time";
import { count, nameSome } from "../../core/base/text/words";
import { type Check, describeCheckStatus } from "../../core/checkpoints/checks";
import type { TrashReason } from "../../core/checkpoints/recoverable";
import { shownCommand } from "../../core/notes/check-lines";
import { canUpdate, joinFacts, lookOf } from "../shell/verdicts";
import type { Actions } from "./actions";
import type { PageFacts } from "./gather";
import { type Content, type Html, html } from "./html";
import { icon } from "./icons";
import { fold, linkTo, list, row } from "./lists";

const WHY_GONE: Readonly<Record<TrashReason, string>> = {
  lost: "Its note is no longer in the folder.",
  deleted: "It was deleted.",
  pruned: "It was pruned.",
  replaced: "A later save replaced it.",
  finished: "Its task was finished.",
  updated: "It has been updated since.",
  expired: "It is an old automatic save.",
};

export function renderVerdict({ checkpoint, gone, later }: PageFacts, actions: Actions): Html {
  if (gone) return banner("trash", "", "In the Trash", [`${WHY_GONE[gone]} This is the copy in its snapshot.`]);
  const { verdict, reasons } = checkpoint.freshness;
  const sentences: Content[] = reasons.map(({ message }) => message);
  if (verdict === "fresh") sentences.unshift("HEAD and its files are as they were when it was saved.");
  if (later) sentences.unshift(html`The task goes on in ${linkTo(later, actions)}.`);
  const state = checkpoint.paused ? "paused" : verdict;
  // An earlier checkpoint of a task is expected to be out of date, and raises no warning.
  return banner(state, later ? "" : state, lookOf(checkpoint).word, sentences);
}

export function banner(shape: Parameters<typeof icon>[0], tone: string, word: string, sentences: Content[]): Html {
  const items = sentences.map((sentence) => html`<li>${sentence}</li>`);
  return html`<div class="banner ${tone}">${icon(shape)}<div><strong>${word}</strong> <ul>${items}</ul></div></div>`;
}

export function renderChecks({ checkpoint, now, gone, isTrusted }: PageFacts, actions: Actions): Content {
  const mayRun = isTrusted && !gone && canUpdate(checkpoint);
  const rowOf = (check: Check, index: number): Html => {
    const { status, run, command } = check;
    const result = joinFacts(describeCheckStatus(check), run && describeAge(run.at, now));
    const button = mayRun && actions.button({ kind: "command", command: "verify", with: { command } }, "Run", "quiet");
    const lines = run?.output && html`<pre class="scrolls" tabindex="0"><code>${run.output}</code></pre>`;
    const name = html`<span class="${status}">${icon(status)}</span> <code>${shownCommand(check)}</code>`;
    return html`${row(name, [result, button])}${lines && fold(`output-${index}`, "Last lines", lines)}`;
  };
  return list("checks", checkpoint.checks.map(rowOf));
}

/** Each problem once, with all of its lines, and none that the verdict has already named. */
export function renderProblems({ checkpoint: { freshness }, problems }: PageFacts): Content {
  const gone = freshness.files.filter(({ change }) => change === "deleted" || change === "renamed");
  const lines = new Map<string, string[]>();
  for (const { code, message, line } of problems) {
    const isSaid =
      freshness.reasons.some((reason) => reason.message.includes(message)) ||
      (code === "unknown-commit" && freshness.reasons.some((reason) => reason.code === "base-commit-missing")) ||
      (code === "missing-file" && gone.some(({ path }) => message.startsWith(`${path} `)));
    if (!isSaid) lines.set(message, [...new Set([...(lines.get(message) ?? []), ...(line ? [String(line)] : [])])]);
  }
  const rows = Array.from(lines, ([message, at]) =>
    row(message, at.length > 0 && `${at.length === 1 ? "line" : "lines"} ${nameSome(at)}`),
  );
  const summary = `${count(rows.length, "problem")} in the note`;
  return rows.length > 0 && fold("problem-list", summary, list("problems", rows), rows.length <= 2);
}
