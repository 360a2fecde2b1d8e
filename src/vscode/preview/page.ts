import { describeAge } from "../../core/base/text/time";
import { count, shortCommit, shorten } from "../../core/base/text/words";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { asLine, asPlain } from "../shell/inert";
import { describeSaver } from "../shell/verdicts";
import { Actions } from "./actions";
import { renderCommits, renderFiles } from "./changes";
import type { Page } from "./document";
import type { PageFacts } from "./gather";
import { type Content, type Html, html } from "./html";
import { LONGEST_TITLE, linkTo, list, row, section } from "./lists";
import { NoteRenderer } from "./markdown";
import { renderNext } from "./next";
import { renderNote } from "./note";
import { renderToolbar } from "./toolbar";
import { banner, renderChecks, renderProblems, renderVerdict } from "./trust";

const LONGEST_ASIDE = 100;

/** It answers in this order: can I trust this, what do I do next, what changed under it, what did I write. */
export function renderCheckpoint(facts: PageFacts): Page {
  const actions = new Actions();
  const { checkpoint, earlier, plan, now } = facts;
  const heading = shorten(checkpoint.title, LONGEST_TITLE);
  const parts = {
    heading: html`<h1 dir="auto">${heading}</h1><p class="facts">${describeOrigin(facts, actions)}</p>`,
    verdict: renderVerdict(facts, actions),
    checks: renderChecks(facts, actions),
    problems: renderProblems(facts),
    next: renderNext(facts, actions),
    actions: renderToolbar(facts, actions),
    files: renderFiles(facts, actions),
    commits: renderCommits(facts, actions),
    note: renderNote(checkpoint, new NoteRenderer(facts.fileNames, actions)),
    plan: section(
      "Plan",
      plan && list("plan", [row(actions.link({ kind: "command", command: "openPlan" }, plan.title), plan.path)]),
    ),
    earlier: section(
      "History",
      list(
        "history",
        earlier.map((each) => historyRow(each, checkpoint, now, actions)),
      ),
    ),
  };
  return { title: checkpoint.title, parts, actions };
}

/** What stands in for a checkpoint in a project that has none. */
export function renderBriefing(briefing: string): Page {
  const actions = new Actions();
  const title = "No checkpoints yet";
  const save = actions.button({ kind: "command", command: "save" }, "Save a Checkpoint", "primary");
  const paragraphs = briefing.split("\n\n").map((paragraph) => html`<p class="plain">${paragraph}</p>`);
  const parts = {
    heading: html`<h1>${title}</h1>`,
    actions: html`<div class="toolbar">${save}</div>`,
    note: html`<div class="prose">${paragraphs}</div>`,
  };
  return { title, parts, actions };
}

/** The checkpoint went away while it was shown, and is not in the Trash. */
export function renderAbsence({ title, path }: Pick<JudgedCheckpoint, "title" | "path">): Page {
  const heading = html`<h1 dir="auto">${shorten(title, LONGEST_TITLE)}</h1>`;
  const verdict = banner("unknown", "", "Gone", [`This checkpoint is no longer at ${path}.`]);
  return { title, parts: { heading, verdict }, actions: new Actions() };
}

function describeOrigin({ checkpoint, now, snapshotEdits }: PageFacts, actions: Actions): Content {
  const { note, basis, branch, pinned, automatic } = checkpoint;
  const id = basis.baseCommit;
  const name = id && html`<code>${shortCommit(id)}</code>`;
  const commit = id && [
    basis.baseInferred ? "about " : "at ",
    basis.baseKnown ? actions.link({ kind: "commit", id }, name) : name,
  ];
  const badges = [pinned && "Pinned", automatic && "Automatic"].filter(Boolean);
  return [
    html`<span title="${note.createdAt?.iso}">${describeSaver(checkpoint, now)}</span>`,
    (branch || commit) && html`<span>${branch && html`on <code>${branch}</code> `}${commit}</span>`,
    snapshotEdits ? html`<span>snapshot with ${count(snapshotEdits, "edit")}</span>` : null,
    badges.map((badge) => html`<span class="badge">${badge}</span>`),
  ];
}

/** The checkpoints of a task share a title, so there the next step tells them apart. */
function historyRow(earlier: JudgedCheckpoint, head: JudgedCheckpoint, now: Date, actions: Actions): Html {
  const step = earlier.title === head.title && earlier.note.words.next[0];
  const link = step
    ? actions.link({ kind: "checkpoint", path: earlier.path }, asLine(asPlain(step), LONGEST_ASIDE))
    : linkTo(earlier, actions);
  return row(link, describeAge(earlier.instant, now));
}
