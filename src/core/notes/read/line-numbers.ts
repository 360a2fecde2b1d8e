import { lazy } from "../../base/lazy";
import type { LineSpan } from "../../editors/model";
import type { FileMention } from "../model";
import { firstOf } from "./sources";
import { cellsOf, isRow, isRowDivider } from "./tables";

const MOST_ROWS = 60;

const patterns = lazy(() => {
  const word = "(?:lines?|ln|zeilen?|lignes?|l[ií]neas?|linhas?|строк[аиеу]|стр|라인|[zl](?=\\.))";
  const number = "(\\d{1,7})";
  const range = `${number}(?:\\s?[-–~]\\s?\\d{1,7})?`;
  const closing = `^[\`*)"]{0,3}`;
  return {
    after: [
      `${closing}(?::|\\((?=\\d+,\\d+\\)))${number}\\b`,
      `${closing}[\\s,]{0,2}[-–—(（[|:：的]?\\s?(?:(?:at|on|around|near|in|en|na|à) (?:la )?)?~?(?:${word}[.:]? ?~?|L|第\\s?)${number}`,
      `${closing}\\s?[(（の의]?\\s?${range}\\s?(?:行|행|번째? ?(?:줄|라인)|줄)(?![)）]|을 추가|を追加|追加|代码)`,
      `${closing}\\s?[(（]${range}\\s?(?:行目|행|번째? 줄)`,
      // Further on, with no other name between.
      `${closing}[^./\\\\|;]{1,60}[(（](?:${word}\\.? ?|L)${number}`,
    ].map((source) => new RegExp(source, "i")),
    before: new RegExp(
      `(?<![a-zа-я])${word} ${range} (?:of|in|von|de|du|dans|do|em|в|файла)(?: файле| the file)? [\`*[]{0,3}$`,
      "i",
    ),
    heading: new RegExp(`^\\W*(?:${word}(?:\\(s\\))?|行号?|行番号|줄)\\W*$`, "i"),
    key: /^\s+line: ?(\d{1,7})/,
  };
});

/** The line that a note gives for the name between two columns, other than in `path:12`. */
export function lineInWords(lines: readonly string[], index: number, start: number, end: number): number | null {
  const line = lines[index] as string;
  const [before, after] = [line.slice(Math.max(0, start - 40), start), line.slice(end, end + 80)];
  const found =
    (/\d/.test(after) ? firstOf(patterns().after, (pattern) => pattern.exec(after)) : null) ??
    (/\d/.test(before) ? patterns().before.exec(before) : null) ??
    (/(?:path|file): ["']?$/.test(before) ? patterns().key.exec(lines[index + 1] ?? "") : null);
  return Number(found?.[1] ?? (isRow(line) ? inColumnOfLines(lines, index) : 0)) || null;
}

const SPAN = /L?(\d{1,7})(?::\d+|C\d+)?(?:(?:\s?[-–~]\s?| to | through )L?(\d{1,7}))?/y;
// Another number, unless it counts something, as in "a.ts:12, 3 tests fail".
const ANOTHER = /`?(?:,\s?|,? (?:and|&) )`?:?(?=L?\d{1,7}(?!\d|\s?(?!and\b|to\b|of\b|in\b)[\p{L}%]))/uy;

/** A mention's line with the end of its range, and those that follow it, as in `a.ts:3-9, 40`. `text` is its line of the note. */
export function spansNamedBy({ line, at }: FileMention, text: string): LineSpan[] {
  if (line === null) return [];
  const number = new RegExp(`(?:(?<![\\w.])|(?<=L))${line}(?!\\d)`, "g");
  const places = Array.from(text.matchAll(number), ({ index }) => index);
  let position = places.find((index) => index > at.column) ?? places.at(-1);
  const spans: LineSpan[] = [];
  while (position !== undefined) {
    SPAN.lastIndex = position;
    const [, first, last = first] = SPAN.exec(text) ?? [];
    if (!Number(first)) break;
    spans.push([Number(first), Math.max(Number(first), Number(last))]);
    ANOTHER.lastIndex = SPAN.lastIndex;
    position = ANOTHER.test(text) ? ANOTHER.lastIndex : undefined;
  }
  return spans.length > 0 ? spans : [[line, line]];
}

/** A bare number under "Lines" is as often the file's length, so there only a range counts. */
function inColumnOfLines(lines: readonly string[], index: number): string | undefined {
  const row = (lines[index] as string).slice(0, 400);
  if (!/\|\s*L?\d/.test(row)) return undefined;
  let divider = index;
  while (divider > index - MOST_ROWS && isRow(lines[divider]) && !isRowDivider(lines[divider]?.slice(0, 400)))
    divider--;
  const header = cellsOf((lines[divider - 1] ?? "").slice(0, 400));
  const column = header.findIndex(({ text }) => patterns().heading.test(text));
  const [, number, rest] = /^L?(\d{1,7})(\s?[-–~]\s?L?\d|, \d)?/.exec(cellsOf(row)[column]?.text ?? "") ?? [];
  return rest || !/s\W*$|zeilen/i.test(header[column]?.text.replace("(s)", "") ?? "") ? number : undefined;
}
