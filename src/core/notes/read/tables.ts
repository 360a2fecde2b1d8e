import { indentOf } from "./blocks";
import { findDate } from "./dates";
import { isFact } from "./meanings";
import type { Named } from "./parts";
import { exactTerm } from "./vocabulary";

type Cell = { readonly text: string; readonly column: number };

const MOST_COLUMNS = 12;

export function cellsOf(line: string): Cell[] {
  const cells = Array.from(line.matchAll(/\|((?:\\\||[^|]){0,2000})/g), (match) => {
    const raw = match[1] ?? "";
    return { text: raw.trim(), column: match.index + 1 + indentOf(raw) };
  });
  return cells.at(-1)?.text === "" ? cells.slice(0, -1) : cells;
}

export function isRow(line = ""): boolean {
  return line[indentOf(line)] === "|";
}

export function isRowDivider(line = ""): boolean {
  return isRow(line) && line.includes("-") && !/[^\s|:-]/.test(line);
}

/** What a row states: a name and its value side by side, or its values under the names of its columns. */
export function statementsInRow(lines: readonly string[], index: number): Named[] {
  const line = lines[index] ?? "";
  if (isRowDivider(line)) return [];
  const cells = cellsOf(line);
  const namesFact = (cell: Cell | undefined): boolean => isFact(exactTerm(cell?.text ?? "")?.meaning ?? null);
  const pair = (name: Cell | undefined, value: Cell | undefined): Named[] =>
    name && value && !name.text.includes("`") ? [{ name: name.text, column: value.column, value: value.text }] : [];

  const header = headerIfCurrent(lines, index);
  if (header.some(namesFact) && !namesFact(cells[0])) return header.flatMap((name, order) => pair(name, cells[order]));
  // In the header "| Branch | Status |", the second cell is no branch.
  if (isRowDivider(lines[index + 1]) && !/[\d/`]/.test(cells[1]?.text ?? "")) return [];
  return cells.length === 2 || namesFact(cells[0]) ? pair(cells[0], cells[1]) : [];
}

/** The header over a table's only row, or over the newest row of a log, which is its first or its last. */
function headerIfCurrent(lines: readonly string[], index: number): Cell[] {
  if (!isRowDivider(lines[index - 1]) && isRow(lines[index + 1])) return [];
  let [first, last] = [index, index];
  while (isRow(lines[first - 1]) && !isRowDivider(lines[first - 1])) first--;
  while (isRow(lines[last + 1]) && !isRowDivider(lines[last + 1])) last++;
  const header = isRowDivider(lines[first - 1]) ? cellsOf(lines[first - 2] ?? "").slice(0, MOST_COLUMNS) : [];
  if (first === last) return header;
  const meanings = header.map(({ text }) => exactTerm(text)?.meaning);
  if (!meanings.includes("date") || !meanings.some((meaning) => meaning === "next" || meaning === "first")) return [];
  const timeOf = (row: number): number =>
    findDate(cellsOf(lines[row] ?? "")[meanings.indexOf("date")]?.text ?? "")?.readings[0]?.instant ?? 0;
  return index === (timeOf(first) > timeOf(last) ? first : last) ? header : [];
}
