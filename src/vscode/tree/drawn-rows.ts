import type * as vscode from "vscode";
import type { Row } from "./row";

/**
 * Remembers the rows that the editor was given, so that only those that changed are drawn again. A redraw closes a
 * row's tooltip, and for a moment cuts its children off from their menus.
 */
export class DrawnRows {
  /** The top rows are kept under this object itself. */
  private readonly children = new WeakMap<object, Row[]>();
  private readonly parents = new WeakMap<Row, Row | undefined>();
  private readonly tooltips = new WeakMap<Row, string | undefined>();

  constructor(private readonly build: (parent: Row | undefined) => Row[]) {}

  /** A row stays the same object for as long as it is drawn, since that is how the editor knows it. */
  childrenOf(parent: Row | undefined): Row[] {
    const known = new Map(this.children.get(parent ?? this)?.map((row) => [row.item.id, row]));
    const rows = this.build(parent).map((row) => Object.assign(known.get(row.item.id) ?? row, row));
    this.children.set(parent ?? this, rows);
    for (const row of rows) this.parents.set(row, parent);
    return rows;
  }

  parentOf(row: Row): Row | undefined {
    return this.parents.get(row);
  }

  /** The row at the end of these ids, from the top. */
  rowAt(ids: readonly (string | undefined)[]): Row | undefined {
    let row: Row | undefined;
    for (const id of ids) {
      row = (this.children.get(row ?? this) ?? this.childrenOf(row)).find(({ item }) => item.id === id);
      if (!row) return undefined;
    }
    return row;
  }

  tooltipOf(row: Row): vscode.MarkdownString | undefined {
    const tooltip = row.tooltip?.();
    this.tooltips.set(row, tooltip?.value);
    return tooltip;
  }

  /** Brings the drawn rows up to date, and gives those to redraw with all below them. Undefined stands for the top. */
  update(parent?: Row): (Row | undefined)[] {
    const drawn = this.children.get(parent ?? this);
    if (!drawn) return [];
    const built = this.build(parent);
    if (built.length !== drawn.length || built.some((row, index) => row.item.id !== drawn[index]?.item.id)) {
      return [this.forget(parent)];
    }
    return drawn.flatMap((row, index) => {
      const before = lookOf(row);
      Object.assign(row, built[index]);
      const sameTooltip = !this.tooltips.has(row) || this.tooltips.get(row) === row.tooltip?.().value;
      return sameTooltip && lookOf(row) === before ? this.update(row) : [this.forget(row)];
    });
  }

  private forget(row: Row | undefined): Row | undefined {
    this.children.delete(row ?? this);
    if (row) this.tooltips.delete(row);
    return row;
  }
}

function lookOf({ item, path }: Row): string {
  const { label, description, iconPath, contextValue, collapsibleState, command, checkboxState } = item;
  const looks = [label, description, iconPath, contextValue, collapsibleState, checkboxState];
  return JSON.stringify([path, ...looks, command?.command]);
}
