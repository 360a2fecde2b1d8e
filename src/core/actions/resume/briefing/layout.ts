import { maskCredentials } from "../../../base/secrets/credentials";
import { count, shorten } from "../../../base/text/words";

export const BRIEFING_LINES = 40;

/** A labelled part of a briefing. Parts that come first are the last to be cut. */
export type Part = {
  readonly label: string;
  readonly lines: readonly string[];
  /** How many of its lines come before any other part's second. */
  readonly first: number;
};

export type Room = { readonly lines: number; readonly bytes: number };

export function quoted(text: string, longest: number): string {
  return JSON.stringify(shorten(maskCredentials(text), longest));
}

/** Shares out the room a line at a time. A part of one line stands beside its label. */
export function fitParts(parts: readonly Part[], room: Room): { lines: string[]; cuts: string[] } {
  const shown = parts.map(() => 0);
  let { lines, bytes } = room;
  const grow = (part: Part, index: number): boolean => {
    const taken = shown[index] ?? 0;
    const line = part.lines[taken];
    if (line === undefined) return false;
    const needsLabel = taken === 0;
    const cost = {
      lines: needsLabel && part.lines.length > 1 ? 2 : 1,
      bytes: Buffer.byteLength(line + (needsLabel ? part.label : "")) + 4,
    };
    if (cost.lines > lines || cost.bytes > bytes) return false;
    [lines, bytes, shown[index]] = [lines - cost.lines, bytes - cost.bytes, taken + 1];
    return true;
  };
  parts.forEach((part, index) => {
    for (let line = 0; line < part.first; line++) grow(part, index);
  });
  while (parts.map(grow).includes(true));

  const result = { lines: [] as string[], cuts: [] as string[] };
  parts.forEach(({ label, lines: all }, index) => {
    const taken = all.slice(0, shown[index]);
    if (taken.length === 1 && all.length === 1) result.lines.push(`${label}: ${taken[0]}`);
    else if (taken.length > 0) result.lines.push(`${label}:`, ...taken.map((line) => `  ${line}`));
    if (taken.length < all.length) result.cuts.push(`${count(all.length - taken.length, "line")} of "${label}"`);
  });
  return result;
}
