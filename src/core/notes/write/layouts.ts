import { count } from "../../base/text/words";
import type { NoteFormat } from "../../project/settings";
import { escapeFrontMatter, escapeText } from "../escapes";
import type { NoteDraft, Observations, Words } from "../model";
import {
  describeBranch,
  fileItems,
  fileLine,
  fileTable,
  gitStateOf,
  lastCommit,
  observedItems,
  recentCommits,
  UNKNOWN,
  uncommittedLine,
  workingTree,
} from "./generated";
import { fenced, frontMatterValue, item, labelled, observedItem, timestamp } from "./markdown";

/** Each format is a list of these, so that writing, revising and validating agree on what goes where. */
export type SectionLayout = {
  /** Null for what stands above the first section. */
  readonly heading: string | null;
  /** Lines that come first, and that an update leaves alone but for the facts in them. */
  readonly opening?: (draft: NoteDraft) => readonly string[];
  /** The words that its unlabelled items mean. */
  readonly own?: keyof Words;
  /** Words that stand in it as labelled items. */
  readonly also?: readonly (keyof Words)[];
  /** Lines that an update generates again. */
  readonly observed?: (observed: Observations) => readonly string[];
  /** How those lines look when another tool wrote them. */
  readonly othersLines?: RegExp;
  /** What it says when it has nothing else, where that is not the usual filler. */
  readonly filler?: readonly string[];
  /** It takes the words that an update replaces. */
  readonly keepsEarlier?: true;
  /** A note of this format is whole without it. So it is without any subsection. */
  readonly optional?: true;
};

const NO_CHECKS = [observedItem("No checks were recorded, so treat this work as unverified.")];
const STATUS_LINE = /^(?:```\w*|\[(?:clean|unknown|git error.*)\]|[ MADRCUT?!]{1,2} +\S.*)$/;
const LOG_LINE = /^(?:```\w*|\[(?:no commits|git error.*)\]|[0-9a-f]{7,64}(?: .*)?)$/;

export const LAYOUTS: Readonly<Record<NoteFormat, readonly SectionLayout[]>> = {
  "agent-handoff": [
    { heading: null, opening: (draft) => ["---", ...frontMatter(draft), "---", "", `# ${escapeText(draft.title)}`] },
    { heading: "## Agent Handoff", opening: handoff },
    { heading: "## Session Goal", own: "goal" },
    { heading: "## Current State", own: "state", also: ["open"], observed: observedItems },
    { heading: "## Key Chat Context", own: "context", also: ["decisions", "avoid"], keepsEarlier: true },
    { heading: "## Files In Play", observed: fileItems },
    { heading: "## Verification", also: ["verified", "notVerified"], filler: NO_CHECKS },
    { heading: "## Next Step", own: "next" },
    { heading: "## Resume Recipe", opening: recipe },
    { heading: "## Git Snapshot", filler: [] },
    { heading: "### Working Tree", observed: workingTree, othersLines: STATUS_LINE },
    { heading: "### Recent Commits", observed: recentCommits, othersLines: LOG_LINE },
  ],
  memory: [
    { heading: null, opening: (draft) => [timeHeading(draft), "", ...sessionInfo(draft)], observed: memoryGit },
    { heading: "## Currently doing", own: "goal", also: ["context"] },
    {
      heading: "## Just finished",
      own: "state",
      also: ["verified", "decisions"],
      observed: remarks,
      keepsEarlier: true,
    },
    { heading: "## Next step", own: "next" },
    { heading: "## Open threads", own: "open", also: ["notVerified", "avoid"] },
  ],
  private: [
    {
      heading: null,
      opening: privateOpening,
      also: ["goal", "state", "context"],
      observed: privateGit,
      keepsEarlier: true,
    },
    { heading: "## Verified", own: "verified", also: ["notVerified"], filler: NO_CHECKS },
    { heading: "## Decisions", own: "decisions" },
    { heading: "## Open", own: "open" },
    { heading: "## Next", own: "next" },
    { heading: "## Do not redo", own: "avoid" },
    { heading: "## Expiry", opening: expiry },
  ],
  claude: [
    { heading: null, opening: (draft) => [timeHeading(draft)] },
    { heading: "## Session Info", opening: sessionInfo },
    { heading: "## Current Task", own: "goal" },
    { heading: "## Work Completed", filler: [] },
    { heading: "### Done", also: ["verified"] },
    { heading: "### In Progress", own: "state", also: ["notVerified"], observed: observedItems },
    { heading: "### Blocked" },
    { heading: "## Files Modified", observed: fileTable },
    { heading: "## Key Decisions", own: "decisions", also: ["avoid"] },
    { heading: "## Open Questions", own: "open" },
    { heading: "## Next Steps", own: "next" },
    { heading: "## Commands to Resume", opening: () => fenced("bash", ["checkpoint resume"]), optional: true },
    { heading: "## Context Snapshot", own: "context", keepsEarlier: true, optional: true },
    { heading: "## Git State", observed: claudeGit },
  ],
};

export function fieldsIn({ own, also = [] }: SectionLayout): (keyof Words)[] {
  return own ? [own, ...also] : [...also];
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
    `branch: ${escapeFrontMatter(describeBranch(observed))}`,
    `base_commit: ${observed.baseCommit ?? UNKNOWN}`,
    `checkpoint_kind: ${kind}`,
    `git_state: ${gitStateOf(observed)}`,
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

function remarks(observed: Observations): string[] {
  return observed.remarks.map(observedItem);
}

function memoryGit(observed: Observations): string[] {
  return [
    `- Branch: ${describeBranch(observed)}`,
    labelled("Commit", lastCommit(observed, " ")),
    labelled("Files in play", fileLine(observed.files)),
    labelled("Uncommitted", uncommittedLine(observed)),
  ];
}

function claudeGit(observed: Observations): string[] {
  const changed = observed.changes.length;
  return [
    `- Branch: ${describeBranch(observed)}`,
    labelled("Uncommitted", changed === 0 ? "no" : `yes - ${count(changed, "file")}`),
    labelled("Last commit", lastCommit(observed, " ")),
  ];
}

function privateOpening({ title, createdAt, author }: NoteDraft): string[] {
  const updated = `Updated: ${timestamp(createdAt).slice(0, 16)}${author === null ? "" : ` by ${author}`}`;
  return [`# ${escapeText(title)} — checkpoint`, "", escapeText(updated)];
}

function privateGit(observed: Observations): string[] {
  const commit = observed.baseCommit === null ? "" : ` @ ${observed.baseCommit}`;
  const branch = `Branch: ${describeBranch(observed)}${commit}   Worktree: ${escapeText(observed.worktree ?? "main checkout")}`;
  const labels = [
    `Committed: ${lastCommit(observed, " — ")}`,
    `Uncommitted: ${uncommittedLine(observed)}`,
    `Files in play: ${fileLine(observed.files)}`,
  ];
  return [branch, ...labels.map(escapeText), ...remarks(observed)];
}

function expiry({ expiresAt }: NoteDraft): string[] {
  return ["Delete when: the task is finished", `Expires: ${timestamp(expiresAt)}`];
}
