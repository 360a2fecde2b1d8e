import { maskCredentials } from "../../../base/secrets/credentials";
import { describeAge } from "../../../base/text/time";
import { count, nameSome, shortCommit, shorten } from "../../../base/text/words";
import { describeCheckStatus } from "../../../checkpoints/checks";
import { blockedOn, holderOf, holdersOf, itemsIn } from "../../../checkpoints/items";
import type { Checkpoint } from "../../../checkpoints/model";
import { continuedBy } from "../../../checkpoints/task";
import { judgeOne } from "../../../freshness/check";
import type { JudgedCheckpoint } from "../../../freshness/model";
import { atPresentPlaces } from "../../../freshness/places/in-text";
import { locateFiles } from "../../../freshness/places/locate";
import { describeChange } from "../../../freshness/reasons";
import type { ItemList, Note } from "../../../notes/model";
import type { Project } from "../../../project/project";
import { type CommitOnWork, commitsOnWork } from "../changes";
import { BRIEFING_LINES, type Part } from "./layout";
import { type BriefingContext, memoriesAbout } from "./surroundings";

/** How far back in a task a briefing looks for words that its checkpoint lacks. */
const EARLIER_NOTES_READ = 20;
const LISTED_COMMITS = 5;
const COMMITS_WITH_CODE = 2;
const LONGEST_CODE_LINE = 120;

/** In the order of reading, which is also the order of weight. */
export async function partsOf(
  project: Project,
  checkpoint: JudgedCheckpoint,
  { all, status }: BriefingContext,
): Promise<Part[]> {
  const { note, freshness, checks } = checkpoint;
  const { words } = note;
  const task = recentTask(all, checkpoint);
  // A quick save says little, and must not hide what its task's earlier checkpoints said.
  const from = (
    source: Checkpoint | null | undefined,
    label: string,
    texts: readonly string[],
  ): Omit<Part, "first"> => {
    const age = source && source !== checkpoint ? describeAge(source.instant, project.now()) : null;
    const when = age === null ? "" : `, as written ${age.endsWith(" ago") ? age : "in an earlier checkpoint"}`;
    return { label: label + when, lines: texts.flatMap(quote) };
  };
  const textsOf = (kind: ItemList): string[] => itemsIn(task, kind).map(({ text }) => text);
  const addedUp = (label: string, field: "avoid" | "decisions"): Omit<Part, "first"> => {
    const holders = holdersOf(task, field);
    const texts = new Set(holders.flatMap((each) => each.note.words[field]));
    return from(holders.length === 1 ? holders[0] : null, label, [...texts]);
  };
  const planner = holderOf(task, "next");
  const nextSteps = async (): Promise<string[]> => {
    const texts = textsOf("next").slice(0, BRIEFING_LINES);
    if (!planner || !texts.some((text) => /\.\w/.test(text))) return textsOf("next");
    // Its lines count in the code that its own author saw.
    const judged = planner === checkpoint ? checkpoint : await judgeOne(project, planner, status);
    return [...(await atPresentPlaces(project, judged, texts)), ...textsOf("next").slice(texts.length)];
  };
  const [steps, files, onWork] = await Promise.all([
    nextSteps(),
    filesInPlay(project, checkpoint),
    commitsOnWork(project, checkpoint),
  ]);
  const next = from(planner, "Next step", steps);
  const reasons = freshness.reasons.map(({ message }) => message);
  const paths = freshness.files.flatMap(({ path, renamedTo }) => [path, ...(renamedTo ? [renamedTo] : [])]);
  return [
    { label: "Blocked", lines: quote(blockedOn(checkpoint)), first: 1 },
    { ...next, ...(next.lines.length === 0 && { lines: ["none recorded"] }), first: 3 },
    { label: "Checks", lines: checks.map((each) => `${describeCheckStatus(each)} > ${each.command}`), first: 2 },
    { ...from(holderOf(task, "notVerified"), "Not verified", textsOf("notVerified")), first: 3 },
    { ...addedUp("Do not redo", "avoid"), first: 3 },
    { label: freshness.verdict === "fresh" ? "Basis" : "Changed since", lines: reasons, first: 3 },
    { label: "Commits that touched this work", lines: describeCommits(onWork), first: 4 },
    { label: onWork.length > 0 ? "Other commits" : "Commits", lines: otherCommits(checkpoint, onWork), first: 0 },
    { label: "Goal", lines: quote(words.goal), first: 1 },
    { label: "State", lines: quote(words.state), first: 1 },
    { label: "Files in play", lines: files, first: 2 },
    { label: "Memories about these files", lines: memoriesAbout(project, paths), first: 2 },
    { ...addedUp("Decisions", "decisions"), first: 1 },
    { ...from(holderOf(task, "open"), "Open questions", textsOf("open")), first: 1 },
    { label: "Verified then", lines: words.verified.flatMap(quote), first: 1 },
    { label: "Context", lines: quote(words.context), first: 1 },
    { label: "The note", lines: isUnderstood(note) ? [] : quote(note.body), first: 5 },
    { label: "Problems in the note", lines: note.problems.map(({ message }) => message), first: 1 },
  ];
}

export function isUnderstood({ format, words }: Note): boolean {
  return format !== "free-form" || Object.values(words).some((value) => value?.length);
}

/** Masked while whole, since a key spans lines. */
function quote(text: string | null): string[] {
  return maskCredentials(text ?? "")
    .split("\n")
    .flatMap((each) => (/\S/.test(each) ? [`> ${each}`] : []));
}

function recentTask(all: readonly Checkpoint[], checkpoint: Checkpoint): Checkpoint[] {
  const task: Checkpoint[] = [];
  for (let each: Checkpoint | null = checkpoint; each && task.length < EARLIER_NOTES_READ; ) {
    task.push(each);
    each = continuedBy(all, each);
  }
  return task;
}

function describeCommits(commits: readonly CommitOnWork[]): string[] {
  const more = commits.length - LISTED_COMMITS;
  return [
    ...commits
      .slice(0, LISTED_COMMITS)
      .flatMap(({ id, subject, touched, excerpt }, index) => [
        `${shortCommit(id)} ${subject} (${nameSome(touched)})`,
        ...(index < COMMITS_WITH_CODE ? (excerpt?.lines ?? []) : []).map(({ sign, text }) =>
          shorten(`${sign} ${text.trim()}`, LONGEST_CODE_LINE),
        ),
      ]),
    ...(more > 0 ? [`and ${count(more, "earlier one")}`] : []),
  ];
}

function otherCommits({ freshness }: JudgedCheckpoint, onWork: readonly CommitOnWork[]): string[] {
  // When it is elsewhere, these are another branch's commits.
  const others = freshness.verdict === "elsewhere" ? [] : freshness.commits;
  return others
    .filter(({ id }) => !onWork.some((each) => each.id === id))
    .slice(0, Math.max(0, LISTED_COMMITS - onWork.length))
    .map(({ id, subject }) => `${shortCommit(id)} ${subject}`);
}

async function filesInPlay(project: Project, checkpoint: JudgedCheckpoint): Promise<string[]> {
  const { freshness, basis } = checkpoint;
  const judged = new Map(freshness.files.map((file) => [file.path, file]));
  const weight = (path: string): number => Number(Boolean(judged.get(path)?.makes));
  const sorted = basis.files.toSorted((a, b) => weight(b.path) - weight(a.path));
  const located = await locateFiles(project, checkpoint, sorted.slice(0, BRIEFING_LINES));
  return sorted.map(({ path, line }, index) => {
    const [now, file] = [located[index]?.now ?? { path, line }, judged.get(path)];
    const isCalm = !file || file.change === "unchanged" || freshness.verdict === "elsewhere";
    const change =
      freshness.putAway.includes(path) && file?.makes !== "stale" ? "put away" : file && describeChange(file);
    const remark = now.path !== path ? ` (was ${path})` : isCalm ? "" : ` (${change})`;
    return `${now.path}${now.line === null ? "" : `:${now.line}`}${remark}`;
  });
}
