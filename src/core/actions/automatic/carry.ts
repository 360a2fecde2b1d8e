import { describeAge } from "../../base/text/time";
import { shortCommit } from "../../base/text/words";
import type { Checkpoint } from "../../checkpoints/model";
import { taskOf } from "../../checkpoints/task";
import { judgeCheckpoints } from "../../freshness/check";
import { claimOf } from "../../freshness/claims";
import type { JudgedCheckpoint } from "../../freshness/model";
import { withLinesInPlay } from "../../freshness/regions/named-lines";
import { findEncrypted } from "../../git/encrypted";
import { isObjectId } from "../../git/objects";
import type { Status } from "../../git/status";
import { automaticFolderOf } from "../../notes/locations";
import type { CarriedWords, Words } from "../../notes/model";
import { type Project, requireRepository } from "../../project/project";
import { defaultCheckpoint, isWrittenOn } from "../../select/rule";

export type Carried = { readonly words: Pick<Words, "goal" | "next">; readonly origin: CarriedWords };

/** The last goal and next step that someone wrote on this branch. They are judged from where the step was written. */
export async function carryWords(
  project: Project,
  all: readonly Checkpoint[],
  status: Status,
  session?: string,
): Promise<Carried | null> {
  const task = lastTaskWithWords(all, status.branch, session);
  const writers = [task.find(({ note }) => note.words.next.length > 0), writerOfGoal(task)];
  const quotable = await quotableAmong(project, [...new Set(writers.filter((each) => each !== undefined))]);
  const judged = await judgeCheckpoints(project, quotable, status);
  const [ofNext, ofGoal] = writers.map((writer) => judged.find((each) => each.absolutePath === writer?.absolutePath));
  const source = ofNext ?? ofGoal;
  if (!source) return null;
  const now = project.now();
  return {
    words: {
      goal: ofGoal ? `${ofGoal.note.words.goal} ${markOf(ofGoal, now)}` : null,
      next: ofNext ? [`${ofNext.note.words.next[0]} ${markOf(ofNext, now)}`] : [],
    },
    origin: {
      from: source.id,
      writtenAt: Math.max(source.instant, 0),
      expiresAt: claimOf(source).expiresAt,
      baseCommit: source.basis.baseCommit?.toLowerCase() ?? null,
      fingerprints: withLinesInPlay(source, withoutMissingEdits(source)),
    },
  };
}

/** The words of a note that git encrypts go only into another such note. */
async function quotableAmong(project: Project, notes: readonly Checkpoint[]): Promise<Checkpoint[]> {
  if (notes.length === 0) return [];
  const own = `${automaticFolderOf(project.settings)}/note.md`;
  const encrypted = await findEncrypted(requireRepository(project), [own, ...notes.map(({ path }) => path)]);
  return notes.filter(({ path }) => encrypted.has(own) || !encrypted.has(path));
}

/** Edits that are gone by now were never the new checkpoint's. The one that holds them goes on saying so. */
function withoutMissingEdits({ basis, freshness }: JudgedCheckpoint): CarriedWords["fingerprints"] {
  const missing = new Set(freshness.files.filter(({ change }) => change === "work-missing").map(({ path }) => path));
  return basis.fingerprints.map((each) => (missing.has(each.path) ? { ...each, recorded: each.base } : each));
}

/** The task that an update from this session would rewrite, passing over notes that say nothing. Newest first. */
function lastTaskWithWords(all: readonly Checkpoint[], branch: string | null, session?: string): Checkpoint[] {
  const hasWords = ({ note: { words } }: Checkpoint): boolean => words.goal !== null || words.next.length > 0;
  // A note that names no session may be this one's, or a person's word to all of them, so it ends what was carried.
  const unsigned = all.find((each) => isWrittenOn(each, branch) && each.note.state?.session === undefined);
  for (let left = all.filter((each) => !each.automatic || each.savedAt > (unsigned?.savedAt ?? 0)); ; ) {
    const last = defaultCheckpoint(left, branch, { purpose: "rewrite-note", session });
    if (!last || hasWords(last)) return last ? taskOf(all, last).filter(({ automatic }) => !automatic) : [];
    left = left.filter((each) => each !== last);
  }
}

/** A save that continues a task repeats its goal, which does not make the goal any newer. */
function writerOfGoal(task: readonly Checkpoint[]): Checkpoint | undefined {
  const goals = task.map(({ note }) => note.words.goal);
  return task.find((_, index) => goals[index] !== null && goals[index + 1] !== goals[index]);
}

/** The age stands in the words themselves, since other tools read the note without our state comment. */
function markOf({ instant, basis: { baseCommit } }: JudgedCheckpoint, now: Date): string {
  const age = describeAge(Math.min(instant, now.getTime()), now).replace(/ ago$|(?<=just) now$/, " before this save");
  return `(written ${age}${baseCommit && isObjectId(baseCommit) ? `, at ${shortCommit(baseCommit)}` : ""})`;
}
