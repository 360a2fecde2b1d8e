import { momentOf } from "../../base/text/time";
import { count, shortCommit, shorten } from "../../base/text/words";
import { itemsIn } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import type { ItemList, Words } from "../../notes/model";
import { WRITTEN_BY_FINISH } from "./archive";
import { asQuotedLine, describeLesson, lessonsOf } from "./lessons";

const MOST_BULLETS = 6;
const LINE_LENGTH = 240;

export type SummaryFacts = {
  readonly title: string;
  /** Oldest first. */
  readonly task: readonly Checkpoint[];
  readonly finishedAt: Date;
  readonly head: string | null;
  readonly landedIn: string | null;
  /** How it ended, in the words of whoever finished it. */
  readonly outcome: string | null;
  readonly plan: string | null;
  /** The folder beside the summary that holds the notes whole. */
  readonly notesFolder: string;
};

/** One screen for a whole task. It quotes the notes and adds no claim of its own, so an unmade check stays unmade. */
export function renderSummary(facts: SummaryFacts): string {
  const { task, outcome } = facts;
  const newestFirst = task.map(({ note }) => note).reverse();
  const lastWith = (...fields: (keyof Words)[]): Words | undefined =>
    newestFirst.find(({ words }) => fields.some((field) => words[field]?.length))?.words;
  const stillOpen = (list: ItemList): string[] => itemsIn(task.toReversed(), list).map(({ text }) => text);
  const dayOf = (checkpoint: Checkpoint): string => momentOf(new Date(checkpoint.instant)).iso.slice(0, 10);
  const days = [...new Set(task.map(dayOf))];
  const span = days.length > 1 ? `${days[0]} to ${days.at(-1)}` : days[0];
  const branch = newestFirst.find((note) => note.branch !== null)?.branch;
  const [goal, state] = [lastWith("goal")?.goal, lastWith("state")?.state];
  const files = new Set(newestFirst.flatMap((note) => note.state?.fingerprints ?? []).map(({ path }) => path));
  const labelled = (label: string, texts: readonly string[] = []): string[] => texts.map((text) => `${label}: ${text}`);
  const blocks = [
    `# ${asQuotedLine(facts.title)}`,
    bullets([
      `Finished: ${momentOf(facts.finishedAt).iso}`,
      `Checkpoints: ${task.length}, ${span}`,
      branch && `Branch: ${branch}`,
      facts.landedIn && `Landed in: ${facts.landedIn}`,
      facts.head && `Commit at the finish: ${shortCommit(facts.head)}`,
      facts.plan && `Plan: ${facts.plan}`,
    ]),
    ...section("Summary", [goal && `Goal: ${goal}`, state && `Last recorded state: ${state}`]),
    // Nothing else holds these words, so they are never cut.
    ...(outcome ? ["## Outcome", `- ${asQuotedLine(outcome)}`] : []),
    ...section("Decisions and lessons", lessonsOf(task).map(describeLesson)),
    ...section("As last recorded", [
      ...labelled("Next", stillOpen("next").slice(0, 1)),
      ...labelled("NOT verified", stillOpen("notVerified")),
      ...labelled("Open", stillOpen("open")),
      ...labelled("Verified", lastWith("verified", "notVerified")?.verified),
    ]),
    ...section("Files", [[...files].join(", ")]),
    `In full: [${count(task.length, "note")}](${facts.notesFolder}/)`,
    WRITTEN_BY_FINISH,
  ];
  return `${blocks.join("\n\n")}\n`;
}

type Line = string | null | undefined;

function section(heading: string, lines: readonly Line[]): string[] {
  const said = lines.filter(Boolean);
  if (said.length === 0) return [];
  const rest = said.length > MOST_BULLETS ? [`… and ${said.length - MOST_BULLETS} more, in the notes`] : [];
  return [`## ${heading}`, bullets([...said.slice(0, MOST_BULLETS), ...rest])];
}

function bullets(lines: readonly Line[]): string {
  return lines.flatMap((line) => (line ? [`- ${shorten(asQuotedLine(line), LINE_LENGTH)}`] : [])).join("\n");
}
