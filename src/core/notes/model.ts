import type { Problem } from "../base/errors";
import { MEGABYTE } from "../base/files/sizes";
import type { Moment } from "../base/text/time";
import type { EditorState, Landmark, LineSpan } from "../editors/model";
import type { Upstream } from "../git/remotes";
import type { NoteFormat } from "../project/settings";

export const NOTE_SIZE_LIMIT = MEGABYTE;

/** The parts that only a person or an agent knows, as Markdown. Generated filler is never read back as one. */
export type Words = {
  readonly goal: string | null;
  readonly state: string | null;
  readonly context: string | null;
  /** In order; the first is the next step. */
  readonly next: readonly string[];
  readonly verified: readonly string[];
  readonly notVerified: readonly string[];
  readonly decisions: readonly string[];
  readonly open: readonly string[];
  readonly avoid: readonly string[];
};

export const NO_WORDS: Words = {
  goal: null,
  state: null,
  context: null,
  next: [],
  verified: [],
  notVerified: [],
  decisions: [],
  open: [],
  avoid: [],
};

export const WORD_LISTS = ["next", "verified", "notVerified", "decisions", "open", "avoid"] as const;
export type WordList = (typeof WORD_LISTS)[number];

/** The lists whose items can be ticked off. */
export const ITEM_LISTS = ["next", "open", "notVerified"] as const;
export type ItemList = (typeof ITEM_LISTS)[number];

/** Somebody as git names them. */
export type Person = { readonly name: string; readonly email: string };

export type CheckRun = {
  readonly at: number;
  /** Null when a signal or the time limit ended it. */
  readonly exitCode: number | null;
  readonly timedOut?: boolean;
  /** Its last lines. */
  readonly output: string;
  /** A digest of the code that it started on. */
  readonly code: string;
};

/** A command that says whether the work holds. */
export type CheckCommand = {
  readonly command: string;
  /** Where it runs, from the root. Absent for the root itself. */
  readonly folder?: string;
};

/** With how its last run went. */
export type RecordedCheck = CheckCommand & { readonly run?: CheckRun };

/** A file in the repository. Its line counts from 1, and `lastLine` ends a range. */
export type FileRef = { readonly path: string; readonly line: number | null; readonly lastLine?: number };

/** Stands for a recorded content that is known only to differ from the base. */
export const UNKNOWN_EDIT = "edited";

/** A file in play as git blob ids, after line-end conversion; null where it was absent. */
export type Fingerprint = {
  readonly path: string;
  readonly recorded: string | null;
  readonly base: string | null;
  readonly line?: number;
  readonly landmark?: Landmark;
  /** Every line or range that was named. */
  readonly lines?: readonly LineSpan[];
  /** Those that an editor showed. */
  readonly visible?: readonly LineSpan[];
  /** The blob id of an editor's unsaved text, in which those lines count. */
  readonly unsaved?: string;
};

export type AutomaticTrigger = "timer" | "commit" | "close" | "command" | "session" | "destructive";

/** Where an automatic checkpoint's words come from. It is judged as that checkpoint would be. */
export type CarriedWords = {
  readonly from: string;
  readonly writtenAt: number;
  readonly expiresAt: number | null;
  readonly baseCommit: string | null;
  readonly fingerprints: readonly Fingerprint[];
};

/** The versioned JSON in a note's trailing comment. */
export type SavedState = {
  /** Absent when none were taken, as when another tool's note was only pinned. */
  readonly fingerprints?: readonly Fingerprint[];
  /** How many changed files did not fit in the note. */
  readonly omittedFiles?: number;
  readonly editors?: EditorState;
  /** The short id in the name of its snapshot's ref. */
  readonly snapshot?: string;
  /** The id of the checkpoint before it in its task. */
  readonly continues?: string;
  /** The ids of a few before that one, nearest first, so that deleting a checkpoint does not split its task. */
  readonly ancestors?: readonly string[];
  /** When it was saved, to the millisecond, which orders saves that share a second. */
  readonly savedAt?: number;
  readonly pinned?: boolean;
  readonly paused?: boolean;
  /** The agent session that saved it. */
  readonly session?: string;
  /** Whose it is. `Note.author` is the agent or tool that wrote it. */
  readonly owner?: Person;
  /** It was sent from another clone. `id` is the snapshot that arrived, and `words` a digest of the note that did. */
  readonly received?: {
    readonly sender: Person;
    readonly key: string;
    readonly id: string;
    readonly words: string;
    /** The remote that it came from had its branch. */
    readonly upstream?: Upstream;
  };
  /** Read them with `checksIn`, as the note's own lines say which of them count. */
  readonly checks?: readonly RecordedCheck[];
  /** The lists that were emptied or given anew here, so that those of earlier checkpoints no longer count. */
  readonly emptied?: readonly WordList[];
  /** It was saved as a form to fill in, under this title, and has not been updated since. */
  readonly scaffold?: { readonly title: string };
  readonly automatic?: {
    readonly trigger: AutomaticTrigger;
    /** A digest of the working state, so that an unchanged state is not saved twice. */
    readonly digest?: string;
    readonly carried?: CarriedWords;
  };
};

export type Section = {
  readonly heading: string;
  readonly text: string;
  /** The heading's line in the file, from 1. */
  readonly line: number;
};

/** Text that may name a file. The repository decides whether it does. */
export type FileMention = {
  readonly text: string;
  /** The line in the named file. */
  readonly line: number | null;
  /** The end of a range. */
  readonly lastLine?: number;
  /** Where the text stands in the note: its line from 1, and its column from 0. */
  readonly at: { readonly line: number; readonly column: number; readonly length: number };
  /** The words before it on its line, since a name with spaces may start among them. */
  readonly before: string;
  /** It stands in the note's list of files, rather than in prose. */
  readonly listed: boolean;
  /** The note calls it uncommitted. */
  readonly uncommitted: boolean;
};

/** What a note says. Whatever it does not say is null or empty, never guessed. */
export type Note = {
  readonly format: NoteFormat | "free-form";
  readonly title: string | null;
  readonly createdAt: Moment | null;
  readonly expiresAt: Moment | "never" | null;
  readonly author: string | null;
  readonly branch: string | null;
  /** Hexadecimal ids, short or full, that the note gives as its commit, likeliest first. Git decides. */
  readonly commits: readonly string[];
  readonly words: Words;
  readonly sections: readonly Section[];
  readonly mentions: readonly FileMention[];
  /** Every word of the note as Markdown with LF line ends, less the state comment: what a preview shows. */
  readonly body: string;
  readonly state: SavedState | null;
  /** What went wrong in reading it. Validation finds more. */
  readonly problems: readonly Problem[];
};

/** As much as it takes to order notes and pick the latest. */
export type NoteHead = Pick<Note, "createdAt" | "branch">;

/** A file in play, as a new note lists it. */
export type DraftFile = FileRef & {
  /** Its two letters in `git status --short`, or null when it is clean. */
  readonly code: string | null;
};

/** What a save observed, apart from anyone's words. */
export type Observations = {
  readonly branch: string | null;
  readonly baseCommit: string | null;
  readonly inRepository: boolean;
  /** Null in the main checkout, else the linked worktree's folder name. */
  readonly worktree: string | null;
  readonly files: readonly DraftFile[];
  /** Every changed path but notes, also those that are not in play. */
  readonly changes: readonly { readonly code: string; readonly path: string }[];
  readonly recentCommits: readonly { readonly id: string; readonly subject: string }[];
  /** Generated sentences for the current state: the open editors, a merge in progress, errors shown. */
  readonly remarks: readonly string[];
};

/** Everything that a format needs to write a note. */
export type NoteDraft = {
  readonly title: string;
  readonly createdAt: Moment;
  readonly expiresAt: Moment | "never";
  readonly author: string | null;
  readonly kind: "snapshot" | "current";
  /** The notes' folder, for `checkpoint_dir`. */
  readonly folder: string;
  readonly words: Words;
  readonly observed: Observations;
  readonly state: SavedState;
};

export type ListedText = { readonly list: WordList; readonly text: string };

/** Changes to a note that exists. What is left out stays as it is, byte for byte. */
export type Revision = {
  readonly title?: string;
  readonly createdAt?: Moment;
  readonly expiresAt?: Moment | "never";
  readonly author?: string;
  readonly branch?: string;
  /** Goal, state and context replace the old ones, which move to an "Earlier" bullet; so do next steps. Lists grow. */
  readonly words?: Partial<Words>;
  /** Items that are done. They move to an "Earlier" bullet that says so, unless they have a box to tick. */
  readonly closed?: readonly ListedText[];
  /** Items that no longer hold. They move to an "Earlier" bullet. */
  readonly dropped?: readonly ListedText[];
  /** Lines of its next steps whose `path:line` has moved, each with what it says now. */
  readonly moved?: ReadonlyMap<string, string>;
  /** All of its checks, in place of those that it shows. The state records them too. */
  readonly checks?: readonly RecordedCheck[];
  /** Replaces the generated parts, the branch and the commit. */
  readonly observed?: Observations;
  /** Marks each check that has no mark yet as made at this commit, or as merely earlier. */
  readonly markChecks?: { readonly commit: string | null };
  readonly state?: SavedState;
};

/** A note on disk. */
export type NoteFile = {
  /** From the project's root, with forward slashes; from the main checkout's when `inMainCheckout`. */
  readonly path: string;
  readonly absolutePath: string;
  /** It lives in the main checkout's `.private/`, and this is a linked worktree. */
  readonly inMainCheckout: boolean;
  /** It lives in the `auto` folder. */
  readonly automatic: boolean;
  readonly size: number;
  readonly modifiedAt: number;
};
