import * as vscode from "vscode";
import { describeAge } from "../../core/base/text/time";
import type { CheckpointRef } from "../host";
import { asLine } from "../shell/inert";

const PAGE = 50;

/** One line of the tree. A menu's command gets it as its argument, so its plain fields name what it stands for. */
export type Row = {
  readonly root: string;
  /** The note's, on a checkpoint and on everything below it. */
  readonly path?: string;
  readonly file?: string;
  readonly worktree?: string;
  readonly recoverable?: unknown;
  /** An item's, which its checkbox closes. */
  readonly kind?: string;
  readonly text?: string;
  /** A check's. */
  readonly command?: string;
  /** On a checkpoint's own row: the paths of its note and of those in its history. */
  readonly holds?: readonly string[];
  readonly item: vscode.TreeItem;
  readonly children?: () => Row[];
  /** Built only when the pointer rests on the row. */
  readonly tooltip?: () => vscode.MarkdownString;
};

export type Look = {
  /** Unique in the tree and the same at each refresh, which is how a row stays open and selected. */
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly icon?: string;
  readonly color?: string;
  /** The words that the menus' `when` clauses look for. */
  readonly traits?: readonly (string | false)[];
  readonly folded?: boolean;
  readonly hasCheckbox?: boolean;
  /** What the icon says, for a screen reader. */
  readonly spoken?: string;
  readonly click?: readonly [command: string, ...args: unknown[]];
};

export function itemOf(look: Look): vscode.TreeItem {
  const { id, label, description, icon, color, traits, folded, hasCheckbox, spoken, click } = look;
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(asLine(label), folded === undefined ? None : folded ? Collapsed : Expanded);
  item.id = id;
  item.description = description && asLine(description);
  item.iconPath = icon && new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
  item.contextValue = traits?.filter(Boolean).join(" ");
  item.accessibilityInformation = { label: [item.label, spoken, item.description].filter(Boolean).join(", ") };
  if (hasCheckbox) item.checkboxState = { state: vscode.TreeItemCheckboxState.Unchecked, tooltip: "Mark as done" };
  if (click) item.command = { title: "", command: click[0], arguments: click.slice(1) };
  return item;
}

/** "3 days ago" as "3d", since a row has room for little beside its title. */
export function briefAge(instant: number, now: Date): string {
  return describeAge(instant, now)
    .replace(/(\d+) (mo|\w)\w*(?: ago)?$/, "$1$2")
    .replace("just now", "now");
}

/** The ids of the rows that lead to a checkpoint's own, or undefined when it has none. */
export function wayTo(rows: readonly Row[], ref: CheckpointRef): (string | undefined)[] | undefined {
  for (const { root, path, holds, item, children } of rows) {
    if (root !== ref.root || (path !== undefined && !holds?.includes(ref.path))) continue;
    const below = path === ref.path ? [] : wayTo(children?.() ?? [], ref);
    if (below) return [item.id, ...below];
  }
  return undefined;
}

/** The first rows of a list, then a folded row that holds the rest, which are not built until it is opened. */
export function paged<T>(root: string, id: string, all: readonly T[], rowOf: (one: T) => Row, size = PAGE): Row[] {
  if (all.length <= size + 1) return all.map(rowOf);
  const rest = all.slice(size);
  const item = itemOf({ id: `${id}/more`, label: `${rest.length} more`, icon: "ellipsis", folded: true });
  // Each page is larger than the last, so that ten thousand rows nest only a few levels deep.
  return [
    ...all.slice(0, size).map(rowOf),
    { root, item, children: () => paged(root, `${id}/more`, rest, rowOf, size * 4) },
  ];
}

/** A folded row that counts its members, or no row when there are none. */
export function folder<T>(root: string, look: Look, members: readonly T[], rowOf: (one: T) => Row): Row[] {
  if (members.length === 0) return [];
  const item = itemOf({ folded: true, description: String(members.length), ...look });
  return [{ root, item, children: () => paged(root, look.id, members, rowOf) }];
}
