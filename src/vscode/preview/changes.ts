import type { ChangedCode } from "../../core/actions/resume";
import { describeAge } from "../../core/base/text/time";
import { count, shortCommit } from "../../core/base/text/words";
import { tabsOf } from "../../core/editors/grid";
import type { CommitSummary, FileFreshness } from "../../core/freshness/model";
import { describeChange, describeRegion } from "../../core/freshness/reasons";
import { describeTouching, filesByImportance, hasChanged, joinFacts, otherCommits } from "../shell/verdicts";
import type { Actions } from "./actions";
import type { PageFacts } from "./gather";
import { type Content, type Html, html } from "./html";
import { fold, list, row, section, withCommas } from "./lists";

const MOST_UNCHANGED = 500;
const LINE_TAGS = { " ": "span", "+": "ins", "-": "del", "…": "span" } as const;

/** The files that changed, each with the changed code of its regions, then the others that Resume has not named. */
export function renderFiles(facts: PageFacts, actions: Actions): Content {
  const { checkpoint, resuming } = facts;
  const { verdict, putAway } = checkpoint.freshness;
  // How another branch's files differ says nothing, and what a pause has put away is no change.
  const isNews = (file: FileFreshness): boolean =>
    verdict !== "elsewhere" && hasChanged(file) && (!putAway.includes(file.path) || file.change !== "work-missing");
  const files = filesByImportance(checkpoint);
  const opened = new Set(resuming ? [...tabsOf(resuming.editors).map(({ path }) => path), ...resuming.missing] : []);
  const others = files.filter((file) => !isNews(file) && !opened.has(file.path));
  const links = others.slice(0, MOST_UNCHANGED).map((file) => linkToFile(file, facts, actions));
  const changed = list(
    "changed",
    files.filter(isNews).map((file) => renderFile(file, facts, actions)),
    "changes",
  );
  const more = others.length > links.length && ` and ${others.length - links.length} more`;
  const rest =
    others.length > 0 &&
    fold("in-play", `${count(others.length, "other file")} in play`, html`<p>${withCommas(links)}${more}</p>`);
  return [section("What changed", changed), rest];
}

function linkToFile({ path, renamedTo, change }: FileFreshness, { checkpoint }: PageFacts, actions: Actions): Content {
  const line = checkpoint.basis.files.find((file) => file.path === path)?.line ?? null;
  const name = renamedTo ?? path;
  return change === "deleted" ? name : actions.link({ kind: "file", file: { path, line } }, name, `Open ${name}`);
}

function renderFile(file: FileFreshness, facts: PageFacts, actions: Actions): Html {
  const { path, renamedTo, change, conflict } = file;
  const code = facts.code.filter((each) => each.path === path);
  const byRegion = code.some(({ region }) => region) && change !== "deleted" && !conflict;
  const state = renamedTo ? `was ${path}` : !byRegion && describeChange(file);
  const diff = actions.button({ kind: "changes", path }, "Show Changes", "quiet", `Compare ${path} with how it was`);
  const excerpts = code.map((each) => renderCode(each, renamedTo ?? path, actions));
  return html`<div class="file">${row(linkToFile(file, facts, actions), [state, diff])}</div>${excerpts}`;
}

function renderCode({ region, lines, omitted }: ChangedCode, path: string, actions: Actions): Html {
  const line = region?.line;
  const place = line && actions.link({ kind: "place", file: { path: region.movedTo ?? path, line } }, `line ${line}`);
  const heading = region && html`<div class="region">${row(describeRegion(region), place)}</div>`;
  const text = lines.map(({ sign, text }) => html`<${LINE_TAGS[sign]}>${sign} ${text}\n</${LINE_TAGS[sign]}>`);
  const cut = omitted > 0 && html`<span class="muted">  and ${count(omitted, "more line")}</span>`;
  return html`${heading}${lines.length > 0 && html`<pre class="diff"><code>${text}${cut}</code></pre>`}`;
}

export function renderCommits({ checkpoint: { freshness }, now }: PageFacts, actions: Actions): Content {
  if (freshness.verdict === "elsewhere") return null;
  const rowOf = ({ id, subject, author, at }: CommitSummary): Html =>
    row(
      actions.link({ kind: "commit", id }, subject || "(no subject)", `Show the changes of ${shortCommit(id)}`),
      joinFacts(author, describeAge(at, now)),
    );
  const { label, listed, unlisted } = otherCommits(freshness);
  const older = unlisted > 0 && html`<p class="muted">and ${count(unlisted, "older commit")}</p>`;
  return [
    section(describeTouching(freshness), list("touching", freshness.touching.map(rowOf))),
    listed.length > 0 && fold("other-commits", label, [list("others", listed.map(rowOf)), older]),
  ];
}
