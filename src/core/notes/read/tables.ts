import { indentOf } from "./blocks";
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

/** What a row states: a name and its value side by side, or the values under the names of a table of one row. */
export function statementsInRow(lines: readonly string[], index: number): Named[] {
  const line = lines[index] ?? "";
  if (isRowDivider(line)) return [];
  const cells = cellsOf(line);
  const namesFact = (cell: Cell | undefined): boolean => isFact(exactTerm(cell?.text ?? "")?.meaning ?? null);
  const pair = (name: Cell | undefined, value: Cell | undefined): Named[] =>
    name && value && !name.text.includes("`") ? [{ name: name.text, column: value.column, value: value.text }] : [];

  const isOnlyRow = isRowDivider(lines[index - 1]) && !isRow(lines[index + 1]);
  const header = isOnlyRow ? cellsOf(lines[index - 2] ?? "").slice(0, MOST_COLUMNS) : [];
  if (header.some(namesFact) && !namesFact(cells[0])) return header.flatMap((name, order) => pair(name, cells[order]));
  // In the header "| Branch | Status |", the second cell is no branch.
  if (isRowDivider(lines[index + 1]) && !/[\d/`]/.test(cells[1]?.text ?? "")) return [];
  return cells.length === 2 || namesFact(cells[0]) ? pair(cells[0], cells[1]) : [];
}
