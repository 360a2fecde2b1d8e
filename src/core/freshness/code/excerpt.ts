import { maskCredentials } from "../../base/secrets/credentials";
import { hunksBetween } from "./hunks";

/** A sign of "…" stands for the unchanged lines between two changes. */
export type DiffLine = { readonly sign: " " | "+" | "-" | "…"; readonly text: string };

/** `omitted` counts the added and removed lines that did not fit. */
export type Excerpt = { readonly lines: readonly DiffLine[]; readonly omitted: number };

export type ExcerptSize = { readonly context: number; readonly most: number };

/** The start of a diff, with no credential in it. */
export function excerptOf(then: readonly string[], now: readonly string[], { context, most }: ExcerptSize): Excerpt {
  const [before, after] = [masked(then), masked(now)];
  const signed = (sign: DiffLine["sign"], texts: readonly string[]): DiffLine[] =>
    texts.map((text) => ({ sign, text }));
  const all = hunksBetween(before, after).flatMap(({ start, end, added }, index, hunks) => {
    const shownTo = (hunks[index - 1]?.end ?? -context) + context;
    const from = Math.max(start - context, shownTo);
    return [
      ...signed("…", index > 0 && from > shownTo ? [""] : []),
      ...signed(" ", before.slice(from, start)),
      ...signed("-", before.slice(start, end)),
      ...signed("+", added),
      ...signed(" ", before.slice(end, Math.min(end + context, hunks[index + 1]?.start ?? Infinity))),
    ];
  });
  return { lines: all.slice(0, most), omitted: all.slice(most).filter(isChange).length };
}

export function isChange({ sign }: DiffLine): boolean {
  return sign === "+" || sign === "-";
}

/** Masked while whole, since a key spans lines. */
function masked(lines: readonly string[]): string[] {
  const text = maskCredentials(lines.join("\n")).replace(/\n$/, "");
  return text === "" ? [] : text.split("\n");
}
