import { diffArrays } from "diff";

/** Past this many changed lines, all that lies between the first and the last counts as one change. */
const MOST_EDITS = 1000;

/** The old lines from `start` up to `end` became `added`. Lines count from 0. */
export type Hunk = { readonly start: number; readonly end: number; readonly added: readonly string[] };

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let [top, bottom] = [0, 0];
  while (top < shorter && before[top] === after[top]) top++;
  while (top + bottom < shorter && before.at(-1 - bottom) === after.at(-1 - bottom)) bottom++;
  const [old, now] = [before.slice(top, before.length - bottom), after.slice(top, after.length - bottom)];
  const parts = diffArrays(old, now, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: top, end: top + old.length, added: now }];
  const hunks: Hunk[] = [];
  let at = top;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const open = hunks.at(-1)?.end === at ? hunks.pop() : undefined;
      hunks.push({ start: open?.start ?? at, end, added: added ? value : (open?.added ?? []) });
    }
    at = end;
  }
  return hunks;
}

/** Whether one of `theirs` makes this change to the same text, perhaps with more around it. */
export function isAmong(mine: Hunk, theirs: readonly Hunk[]): boolean {
  const joined = (lines: readonly string[]): string => `\n${lines.join("\n")}\n`;
  return theirs.some(({ start, end, added }) => {
    if (start > mine.start || end < mine.end) return false;
    return mine.added.length === 0 ? added.length === 0 : joined(added).includes(joined(mine.added));
  });
}

/** As in git, two changes conflict when they overlap or touch. */
export function collides(mine: Hunk, theirs: readonly Hunk[]): boolean {
  return theirs.some(({ start, end }) => start <= mine.end && mine.start <= end);
}
