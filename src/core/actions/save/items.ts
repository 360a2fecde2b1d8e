import { CheckpointError } from "../../base/errors";
import { maskCredentials } from "../../base/secrets/credentials";
import { count, nameSome, oneLine, shorten } from "../../base/text/words";
import { BLOCKED_LEAD, type Item, isBlocker, openItemsIn } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import { ITEM_LISTS, type ListedText, type Revision, WORD_LISTS, type WordList, type Words } from "../../notes/model";

export type ItemChanges = {
  readonly words: Partial<Words>;
  /** A unique part of each item to close. */
  readonly done?: readonly (string | Pick<Item, "kind" | "text">)[];
  /** What the work waits for. Empty when it waits no more. */
  readonly blocked?: string;
  /** Lists whose given items take the place of the old ones, also where none is given. */
  readonly replace?: readonly WordList[];
};

export type ItemRevision = Required<Pick<Revision, "words" | "closed" | "dropped">> & {
  /** The lists that are not to be taken from an earlier checkpoint. */
  readonly emptied: WordList[] | undefined;
};

/** What these changes do to the note of `task[0]`. A list that it has only from its task comes into it when touched. */
export function reviseItems(task: readonly [Checkpoint, ...Checkpoint[]], changes: ItemChanges): ItemRevision {
  const { blocked, replace = [] } = changes;
  const { words: old, state } = task[0].note;
  const open = openItemsIn(task);
  const isNowVerified = ({ kind, text }: Item): boolean =>
    kind === "notVerified" && (changes.words.verified ?? []).some((claim) => folded(claim) === folded(text));
  const isUnblocked = ({ kind, text }: Item): boolean =>
    kind === "blocked" && blocked !== undefined && folded(blocked) !== folded(text);
  const closing = new Set([
    ...(changes.done ?? []).flatMap((named) => findItems(open, named)),
    ...open.filter((item) => isNowVerified(item) || isUnblocked(item)),
  ]);

  // A claim that is in doubt again must not also stand as verified, under whatever commit it was checked at.
  const isDoubted = (claim: string): boolean =>
    (changes.words.notVerified ?? []).some((text) => folded(text) === folded(claim).replace(/ \(checked [^)]*\)$/, ""));
  const isDropped = ({ list, text }: ListedText): boolean =>
    replace.includes(list)
      ? !isBlocker(text) && !changes.words[list]?.includes(text)
      : list === "verified" && isDoubted(text);

  const words: Record<string, unknown> & Partial<Words> = { ...changes.words };
  const emptied = new Set([...(state?.emptied ?? []), ...replace]);
  for (const list of ITEM_LISTS) {
    const given = changes.words[list] ?? [];
    const items = open.filter(({ kind }) => kind === list);
    const isReplaced = replace.includes(list) || (list === "next" && given.length > 0);
    if (!isReplaced && given.length === 0 && !items.some((item) => closing.has(item))) continue;
    const staying = isReplaced ? [] : items.filter((item) => !closing.has(item));
    const inherited = staying.flatMap(({ text, writtenAt }) => (writtenAt === null ? [] : [text]));
    if (inherited.length > 0) Object.assign(words, { [list]: [...inherited, ...given] });
    if (staying.length + given.length === 0) emptied.add(list);
    else emptied.delete(list);
  }
  return {
    words: withBlocker(words, blocked),
    closed: Array.from(closing, ({ kind, text }) =>
      kind === "blocked" ? { list: "open", text: BLOCKED_LEAD + text } : { list: kind, text },
    ),
    dropped: WORD_LISTS.flatMap((list) => old[list].map((text) => ({ list, text }))).filter(isDropped),
    emptied: emptied.size > 0 ? [...emptied] : undefined,
  };
}

export function withBlocker(words: Partial<Words>, blocked: string | null | undefined): Partial<Words> {
  const text = oneLine(blocked ?? "");
  return text ? { ...words, open: [...new Set([...(words.open ?? []), BLOCKED_LEAD + text])] } : words;
}

/** All of an item's text wins over a part of another's. Items that say the very same close together. */
function findItems(open: readonly Item[], named: string | Pick<Item, "kind" | "text">): Item[] {
  const given = typeof named === "string" ? named : named.text;
  // A step is shown with its lines at their present place, which is not where the note has them.
  const fold = open.some(({ text }) => folded(text).includes(folded(given))) ? folded : withoutLineNumbers;
  const part = fold(given);
  const among = open.filter(({ kind }) => typeof named === "string" || kind === named.kind);
  const whole = among.filter(({ text }) => fold(text) === part);
  if (whole.length > 0) return whole;
  const isPart = typeof named === "string" && part !== "";
  const matches = among.filter(({ text }) => isPart && fold(text).includes(part));
  if (matches.length === 1) return matches;
  const quoted = (text: string): string => `"${shorten(oneLine(maskCredentials(text)), 60)}"`;
  const asked = quoted(given);
  const listed = (items: readonly Item[]): string =>
    nameSome(
      items.map(({ text }) => quoted(text)),
      6,
    );
  if (matches.length > 1) {
    const message = `${asked} matches ${count(matches.length, "open item")}: ${listed(matches)}.`;
    throw new CheckpointError("ambiguous", message, "Give more of its text.");
  }
  const hint = open.length > 0 ? `Give a part of one of these: ${listed(open)}.` : "This checkpoint has no open item.";
  throw new CheckpointError("not-found", `No next step, open question or unverified claim matches ${asked}.`, hint);
}

function withoutLineNumbers(text: string): string {
  return folded(text).replace(/(?<=\w)(?::|#l)\d+(?:[-–]l?\d+)?/g, ":");
}

/** As a person would type it again: without regard to case, spacing or Markdown's marks. */
function folded(text: string): string {
  return oneLine(text.normalize().replace(/[`*]/g, "")).toLowerCase();
}
