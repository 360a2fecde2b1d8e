import * as vscode from "vscode";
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
  readonly click?: readonly [command: string, ...args: unknown[]];
};

export function itemOf({ id, label, description, icon, color, traits, folded, click }: Look): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(asLine(label), folded === undefined ? None : folded ? Collapsed : Expanded);
  item.id = id;
  item.description = description && asLine(description);
  item.iconPath = icon && new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
  item.contextValue = traits?.filter(Boolean).join(" ");
  item.accessibilityInformation = { label: [item.label, item.description].filter(Boolean).join(", ") };
  if (click) item.command = { title: "", command: click[0], arguments: click.slice(1) };
  return item;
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
