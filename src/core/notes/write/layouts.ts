import { count } from "../../text/words";
import { FILLER, LABELS } from "../conventions";
import { escapeText } from "../escapes";
import type { NoteDraft, NoteFormat, Words } from "../model";
import {
  branchOf,
  carriedItem,
  fileItems,
  fileLine,
  fileTable,
  lastCommit,
  observedItems,
  recentCommits,
  UNKNOWN,
  uncommittedLine,
  workingTree,
} from "./generated";
import { fenced, frontMatterValue, item, labelled, observedItem, timestamp, wordItem } from "./markdown";
import { promptFor } from "./prompts";

/** A section. Each format is a list of these, so that writing, revising and validating agree on what goes where. */
export type SectionLayout = {
  readonly heading: string;
  /** The words that its unlabelled items mean. */
  readonly own?: keyof Words;
  /** Words that stand in it as labelled items. */
  readonly also?: readonly (keyof Words)[];
  /** Lines that follow the words. */
  readonly generated?: (draft: NoteDraft) => readonly string[];
  /** It is nothing but a heading over the next sections. */
  readonly groups?: boolean;
  /** What it says when it has nothing else. */
  readonly filler?: string;
};

type Layout = {
  readonly head: (draft: NoteDraft, scaffold: boolean) => readonly string[];
  readonly sections: readonly SectionLayout[];
};

const NO_CHECKS = observedItem("No checks were recorded, so treat this work as unverified.");
const observed = (draft: NoteDraft): string[] => observedItems(draft.observed);

export const LAYOUTS: Readonly<Record<NoteFormat, Layout>> = {
  "agent-handoff": {
    head: (draft) => ["---", ...frontMatter(draft), "---", "", `# ${escapeText(draft.title)}`],
    sections: [
      { heading: "## Agent Handoff", generated: handoff },
      { heading: "## Session Goal", own: "goal" },
      { heading: "## Current State", own: "state", also: ["open"], generated: observed },
      { heading: "## Key Chat Context", own: "context", also: ["decisions", "avoid"] },
      { heading: "## Files In Play", generated: (draft) => fileItems(draft.observed) },
      { heading: "## Verification", also: ["verified", "notVerified"], filler: NO_CHECKS },
      { heading: "## Next Step", own: "next" },
      { heading: "## Resume Recipe", generated: recipe },
      { heading: "## Git Snapshot", groups: true },
      { heading: "### Working Tree", generated: (draft) => [workingTree(draft.observed)] },
      { heading: "### Recent Commits", generated: (draft) => [recentCommits(draft.observed)] },
    ],
  },
  memory: {
    head: (draft) => [
      timeHeading(draft),
      "",
      ...sessionInfo(draft),
      labelled("Branch", branchOf(draft.observed)),
      labelled("Commit", draft.observed.baseCommit ?? "none"),
      labelled("Files in play", fileLine(draft.observed.files)),
      labelled("Uncommitted", uncommittedLine(draft.observed)),
    ],
    sections: [
      { heading: "## Currently doing", own: "goal", also: ["context"] },
      { heading: "## Just finished", own: "state", also: ["verified", "decisions"], generated: observed },
      { heading: "## Next step", own: "next" },
      { heading: "## Open threads", own: "open", also: ["notVerified", "avoid"] },
    ],
  },
  private: {
    head: privateHead,
    sections: [
      { heading: "## Verified", own: "verified", also: ["notVerified"], filler: NO_CHECKS },
      { heading: "## Decisions", own: "decisions" },
      { heading: "## Open", own: "open" },
      { heading: "## Next", own: "next" },
      { heading: "## Do not redo", own: "avoid" },
      { heading: "## Expiry", generated: (draft) => [`Delete when: ${deleteWhen(draft)}`] },
    ],
  },
  claude: {
    head: (draft) => [timeHeading(draft)],
    sections: [
      { heading: "## Session Info", generated: sessionInfo },
      { heading: "## Current Task", own: "goal" },
      { heading: "## Work Completed", groups: true },
      { heading: "### Done", also: ["verified"] },
      { heading: "### In Progress", own: "state", also: ["notVerified"], generated: observed },
      { heading: "### Blocked" },
      { heading: "## Files Modified", generated: (draft) => fileTable(draft.observed) },
      { heading: "## Key Decisions", own: "decisions", also: ["avoid"] },
      { heading: "## Open Questions", own: "open" },
      { heading: "## Next Steps", own: "next" },
      { heading: "## Commands to Resume", generated: () => [fenced("bash", ["checkpoint resume"])] },
      { heading: "## Context Snapshot", own: "context" },
      { heading: "## Git State", generated: gitState },
    ],
  },
};

/** The note without its state comment. The draft's text is already clean. */
export function layOut(format: NoteFormat, draft: NoteDraft, scaffold: boolean): string {
  const { head, sections } = LAYOUTS[format];
  const blocks = sections.map((section) => [section.heading, ...linesOf(section, draft, scaffold)].join("\n"));
  return `${[head(draft, scaffold).join("\n"), ...blocks].join("\n\n")}\n`;
}

export function textsOf(words: Partial<Words>, field: keyof Words): readonly string[] {
  const value = words[field] ?? [];
  return typeof value === "string" ? [value] : value;
}

function linesOf(section: SectionLayout, draft: NoteDraft, scaffold: boolean): string[] {
  const lines = [
    ...(section.own ? wordLines(section.own, false, draft, scaffold) : []),
    ...(section.also ?? []).flatMap((field) => wordLines(field, true, draft, scaffold)),
    ...(section.generated?.(draft) ?? []),
  ];
  return lines.length > 0 || section.groups ? lines : [section.filler ?? item(FILLER)];
}

function wordLines(field: keyof Words, withLabel: boolean, draft: NoteDraft, scaffold: boolean): string[] {
  const texts = textsOf(draft.words, field);
  const markerOf = (index: number): string => (field === "next" ? `${index + 1}.` : "-");
  if (texts.length === 0) {
    const asked = scaffold && promptFor(field);
    return asked ? [`${markerOf(0)} ${withLabel ? `${LABELS[field]}: ` : ""}${asked}`] : [];
  }
  const items = texts.map((text, index) =>
    withLabel ? labelled(LABELS[field], text) : wordItem(field, text, markerOf(index)),
  );
  const carried = field === "goal" || field === "next" ? draft.state.automatic?.carried : undefined;
  return carried ? [...items, carriedItem(carried)] : items;
}

function frontMatter({ title, createdAt, expiresAt, folder, author, kind, observed }: NoteDraft): string[] {
  return [
    `title: ${frontMatterValue(title)}`,
    `created_at: ${timestamp(createdAt)}`,
    `expires_at: ${timestamp(expiresAt)}`,
    "checkpoint_schema: agent-handoff/v1",
    "checkpoint_scope: repo",
    `checkpoint_dir: ${frontMatterValue(folder)}`,
    `created_by: ${author === null ? UNKNOWN : frontMatterValue(author)}`,
    "compatible_agents: codex, claude-code, opencode, generic",
    `branch: ${escapeText(branchOf(observed))}`,
    `base_commit: ${observed.baseCommit ?? UNKNOWN}`,
    `checkpoint_kind: ${kind}`,
    `git_state: ${observed.changes.length === 0 ? "clean" : "dirty"}`,
  ];
}

function handoff({ state }: NoteDraft): string[] {
  return [
    ...(state.automatic ? [item("Saved automatically.")] : []),
    item("This records the work as it stood when it was saved. Check it against the repository before relying on it."),
  ];
}

function recipe(): string[] {
  return [
    item("Run `checkpoint resume`, or Checkpoint: Resume in VS Code, to learn what has changed since."),
    item("Without Checkpoint, compare `git status` and `git log` with the Git Snapshot below."),
  ];
}

function timeHeading({ createdAt }: NoteDraft): string {
  return `# Checkpoint: ${createdAt.iso.slice(0, 19)}`;
}

function sessionInfo({ title, createdAt, author, expiresAt }: NoteDraft): string[] {
  return [
    labelled("Title", title),
    labelled("Saved", timestamp(createdAt)),
    ...(author === null ? [] : [labelled("Author", author)]),
    labelled("Expires", timestamp(expiresAt)),
  ];
}

function gitState({ observed }: NoteDraft): string[] {
  const changed = observed.changes.length;
  return [
    labelled("Branch", branchOf(observed)),
    labelled("Uncommitted", changed === 0 ? "no" : `yes - ${count(changed, "file")}`),
    labelled("Last commit", lastCommit(observed, " ")),
  ];
}

function privateHead(draft: NoteDraft, scaffold: boolean): string[] {
  const { title, createdAt, author, observed, words } = draft;
  const { carried } = draft.state.automatic ?? {};
  const goalFits = words.goal === null || wordItem("goal", words.goal) === item(words.goal.split("\n")[0] ?? "");
  const objective = words.goal ? escapeText(words.goal) : (scaffold && promptFor("goal")) || FILLER;
  const commit = observed.baseCommit === null ? "" : ` @ ${observed.baseCommit}`;
  const items = [
    ...(goalFits ? [] : [labelled(LABELS.goal, words.goal ?? "")]),
    ...(carried && words.goal ? [carriedItem(carried)] : []),
    ...wordLines("state", true, draft, scaffold),
    ...wordLines("context", true, draft, scaffold),
    ...observed.remarks.map(observedItem),
  ];
  return [
    `# ${escapeText(title)} — checkpoint`,
    "",
    escapeText(`Updated: ${timestamp(createdAt).slice(0, 16)}${author === null ? "" : ` by ${author}`}`),
    ...(goalFits ? [`Objective: ${objective}`] : []),
    escapeText(`Branch: ${branchOf(observed)}${commit}   Worktree: ${observed.worktree ?? "main checkout"}`),
    escapeText(`Committed: ${lastCommit(observed, " — ")}`),
    escapeText(`Uncommitted: ${uncommittedLine(observed)}`),
    escapeText(`Files in play: ${fileLine(observed.files)}`),
    ...(items.length > 0 ? ["", ...items] : []),
  ];
}

function deleteWhen({ expiresAt }: NoteDraft): string {
  return expiresAt === "never" ? "the task is finished" : `the task is finished, or on ${timestamp(expiresAt)}`;
}
