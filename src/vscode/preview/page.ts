import { posix } from "node:path";
import type { Problem } from "../../core/base/errors";
import { describeAge } from "../../core/base/text/time";
import { count, oneLine, shortCommit, shorten } from "../../core/base/text/words";
import type { Recoverable } from "../../core/checkpoints/recoverable";
import { nextStepIn } from "../../core/checkpoints/task";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { describeChange } from "../../core/freshness/reasons";
import { filesByImportance, hasChanged, joinFacts, VERDICT_LOOKS } from "../shell/verdicts";
import { Actions } from "./actions";
import type { Page } from "./document";
import { type Content, type Html, html } from "./html";
import { icon } from "./icons";
import { type FileNames, NoteRenderer } from "./markdown";
import { renderNoteBody } from "./note";
import { renderToolbar } from "./toolbar";

/** All that the page shows of one checkpoint. */
export type PageFacts = {
  readonly checkpoint: JudgedCheckpoint;
  readonly now: Date;
  readonly hasGit: boolean;
  /** How many edits its snapshot holds. Null when it has no snapshot here. */
  readonly snapshotEdits: number | null;
  /** Set when the note is no longer on disk. */
  readonly gone: Recoverable["why"] | null;
  readonly fileNames: FileNames;
  readonly problems: readonly Problem[];
  /** The checkpoints before it in its task, newest first. */
  readonly earlier: readonly JudgedCheckpoint[];
  /** The written checkpoint that continues it. */
  readonly later: JudgedCheckpoint | null;
  readonly plan: { readonly title: string; readonly path: string } | null;
};

const ROWS_AT_FIRST = 8;
const MOST_ROWS = 500;
const LONGEST_TITLE = 300;
const LONGEST_ASIDE = 100;

const WHY_GONE: Readonly<Record<Recoverable["why"], string>> = {
  lost: "Its note is no longer in the folder.",
  deleted: "It was deleted.",
  replaced: "A later save replaced it.",
};

export function renderCheckpoint(facts: PageFacts): Page {
  const actions = new Actions();
  const { title, note } = facts.checkpoint;
  const renderer = new NoteRenderer(facts.fileNames, actions);
  const next = nextStepIn([facts.checkpoint, ...facts.earlier]);
  const step = next ? renderer.blocks(next.text) : html`<span class="muted">None is written down.</span>`;
  const writtenAt = next && (next.writtenAt ?? note.state?.automatic?.carried?.writtenAt);
  const age = writtenAt
    ? ` · written ${describeAge(writtenAt, facts.now)}${next?.writtenAt ? ", in an earlier checkpoint" : ""}`
    : "";
  const heading = shorten(title, LONGEST_TITLE);
  const parts = {
    heading: html`<h1 dir="auto">${heading}</h1><p class="facts">${describeOrigin(facts)}</p>`,
    verdict: renderVerdict(facts, actions),
    next: html`<div class="card"><h2>Next step${age}</h2><div class="step" dir="auto">${step}</div></div>`,
    actions: renderToolbar(facts, actions),
    files: renderFiles(facts, actions),
    note: html`<h2>Note</h2>${renderNoteBody(note, heading, renderer)}`,
    commits: renderCommits(facts, actions),
    problems: section("Problems", facts.problems, ({ message, line }) => row(message, line && `line ${line}`)),
    earlier: section("Earlier in this task", facts.earlier, (earlier) =>
      row(html`${linkTo(earlier, actions)} ${nextStepOf(earlier)}`, describeAge(earlier.instant, facts.now)),
    ),
    plan: section("Plan", facts.plan ? [facts.plan] : [], (plan) =>
      row(actions.link({ kind: "command", command: "openPlan" }, plan.title), plan.path),
    ),
  };
  return { title, parts, actions };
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

/** The checkpoint went away while it was shown. */
export function renderAbsence({ title, path }: JudgedCheckpoint): Page {
  const heading = html`<h1 dir="auto">${shorten(title, LONGEST_TITLE)}</h1>`;
  const verdict = html`<div class="banner">${icon("unknown")}<p>This checkpoint is no longer at ${path}.</p></div>`;
  return { title, parts: { heading, verdict }, actions: new Actions() };
}

function describeOrigin({ checkpoint, now, snapshotEdits }: PageFacts): Content {
  const { note, basis, instant, paused, pinned, automatic } = checkpoint;
  const commit =
    basis.baseCommit && html`${basis.baseInferred ? "about" : "at"} <code>${shortCommit(basis.baseCommit)}</code>`;
  const badges = [paused && "Paused", pinned && "Pinned", automatic && "Automatic"].filter(Boolean);
  return [
    html`<span title="${note.createdAt?.iso}">Saved ${describeAge(instant, now)}${note.author && ` by ${note.author}`}</span>`,
    (note.branch || commit) && html`<span>${note.branch && html`on <code>${note.branch}</code> `}${commit}</span>`,
    snapshotEdits ? html`<span>snapshot with ${count(snapshotEdits, "edit")}</span>` : null,
    badges.map((badge) => html`<span class="badge">${badge}</span>`),
  ];
}

function renderVerdict({ checkpoint, gone, later }: PageFacts, actions: Actions): Html {
  const { verdict, reasons } = checkpoint.freshness;
  const sentences: Content[] = reasons.map(({ message }) => message);
  if (verdict === "fresh") sentences.unshift("HEAD and its files are as they were when it was saved.");
  if (later) sentences.unshift(html`The task goes on in ${linkTo(later, actions)}.`);
  if (gone) sentences.unshift(`${WHY_GONE[gone]} This is the copy in its snapshot.`);
  const list = html`<ul>${sentences.map((sentence) => html`<li>${sentence}</li>`)}</ul>`;
  // An earlier checkpoint of a task is expected to be out of date, and raises no warning.
  const tone = later ? "" : verdict;
  const word = html`<strong>${VERDICT_LOOKS[verdict].word}</strong>`;
  return html`<div class="banner ${tone}">${icon(verdict)}<div>${word} ${list}</div></div>`;
}

function renderFiles({ checkpoint, later }: PageFacts, actions: Actions): Content {
  const lines = new Map(checkpoint.basis.files.toReversed().map(({ path, line }) => [path, line]));
  return section("Files in play", filesByImportance(checkpoint), (file) => {
    const { path, change, makes } = file;
    const line = lines.get(path) ?? null;
    const name = `${posix.basename(path)}${line === null ? "" : `:${line}`}`;
    const label =
      change === "deleted" ? name : actions.link({ kind: "file", file: { path, line } }, name, `Open ${path}`);
    const folder = path.includes("/") && html` <span class="muted">${posix.dirname(path)}</span>`;
    const diff =
      hasChanged(file) &&
      actions.button({ kind: "changes", path }, "Show Changes", "quiet", `Show what changed in ${path} since then`);
    const words = html`<span class="change ${!later && makes}">${describeChange(file)}</span>`;
    return html`<span class="main">${label}${folder}</span><span class="aside">${words}${diff}</span>`;
  });
}

function renderCommits({ checkpoint, now }: PageFacts, actions: Actions): Content {
  const { commits, commitsSince, madeHere } = checkpoint.freshness;
  const older = (commitsSince ?? 0) - commits.length;
  const rows = commits.map(({ id, subject, author, at }) =>
    row(
      html`<code>${shortCommit(id)}</code> ${actions.link({ kind: "commit", id }, subject || "(no subject)")}`,
      joinFacts(author, describeAge(at, now)),
    ),
  );
  if (rows.length > 0 && older > 0) rows.push(row(null, `and ${count(older, "older commit")}`));
  return section(madeHere ? "Commits made here since" : "Commits since", rows, (each) => each);
}

function linkTo({ path, title }: JudgedCheckpoint, actions: Actions): Html {
  return actions.link({ kind: "checkpoint", path }, shorten(title, LONGEST_TITLE));
}

/** It tells apart the checkpoints of a task, which share a title. */
function nextStepOf({ note }: JudgedCheckpoint): Content {
  const [next] = note.words.next;
  return next && html`<span class="muted">${shorten(oneLine(next), LONGEST_ASIDE)}</span>`;
}

function row(main: Content, aside: string | 0 | undefined): Html {
  return html`${main && html`<span class="main">${main}</span>`}${aside ? html`<span class="muted">${aside}</span>` : null}`;
}

/** Nothing for no items. A long list shows its start, and folds the rest. */
function section<T>(heading: string, items: readonly T[], render: (item: T) => Html): Content {
  if (items.length === 0) return null;
  const list = (some: readonly T[]): Html =>
    html`<ul class="rows">${some.map((item) => html`<li>${render(item)}</li>`)}</ul>`;
  if (items.length <= ROWS_AT_FIRST + 2) return html`<h2>${heading}</h2>${list(items)}`;
  const id = heading.replaceAll(" ", "-");
  const unlisted = items.length > MOST_ROWS && html`<p class="muted">Only the first ${MOST_ROWS} are listed.</p>`;
  const summary = html`<summary id="${id}-summary">${items.length - ROWS_AT_FIRST} more</summary>`;
  const rest = html`<details id="${id}">${summary}${list(items.slice(ROWS_AT_FIRST, MOST_ROWS))}${unlisted}</details>`;
  return html`<h2>${heading}</h2>${list(items.slice(0, ROWS_AT_FIRST))}${rest}`;
}
