import { latestOn } from "../checkpoints/find";
import type { Checkpoint, JudgedCheckpoint } from "../checkpoints/model";
import { claimOf } from "../freshness/claims";
import { isObjectId } from "../git/objects";
import type { CarriedWords, Words } from "../notes/model";
import { describeAge } from "../text/time";
import { shortCommit } from "../text/words";

export type Carried = { readonly words: Pick<Words, "goal" | "next">; readonly origin: CarriedWords };

/** The last checkpoint on this branch in which someone wrote a goal or a next step; a session's own comes first. */
export function sourceOfWords(all: readonly Checkpoint[], branch: string | null, session?: string): Checkpoint | null {
  const here = all.filter((checkpoint) => latestOn([checkpoint], branch));
  const hasWords = ({ note: { words } }: Checkpoint): boolean => words.goal !== null || words.next.length > 0;
  const own =
    session === undefined ? undefined : here.find((each) => each.note.state?.session === session && hasWords(each));
  return own ?? here.find(hasWords) ?? null;
}

/** The age stands in the words themselves, since other tools read the note without our state comment. */
export function carryFrom(source: JudgedCheckpoint, now: Date): Carried {
  const { baseCommit, fingerprints } = source.basis;
  const age = describeAge(source.instant, now).replace(/ ago$|(?<=just) now$/, " before this save");
  const mark = ` (written ${age}${baseCommit && isObjectId(baseCommit) ? `, at ${shortCommit(baseCommit)}` : ""})`;
  const { goal, next } = source.note.words;
  return {
    words: { goal: goal && goal + mark, next: next.slice(0, 1).map((step) => step + mark) },
    origin: {
      from: source.id,
      writtenAt: Math.max(source.instant, 0),
      expiresAt: claimOf(source).expiresAt,
      baseCommit: baseCommit?.toLowerCase() ?? null,
      fingerprints,
    },
  };
}
