import * as vscode from "vscode";
import { tabsOf } from "../../core/editors/grid";
import type { EditorState, Tab, TabGroup } from "../../core/editors/model";
import type { OpenProject } from "../host";
import { placeWaitingCursors, placeWhenShown } from "./cursors";
import { openTab, type TabOptions, TEXT_EDITOR } from "./open-tab";
import { catchUpWithWindow, closeSavedTabs, editorGroups, type FileTab, fileTabsIn, isSameUri } from "./tabs";

/** A saved tab that names no editor was a text editor. A file that a note names opens in its usual one. */
const AS_TEXT: TabOptions = { editor: TEXT_EDITOR };

/**
 * Makes the project's tabs those of `state`, whose files must exist, with each cursor on its line of code. Its other
 * tabs close, unless they are unsaved or there is nothing to open. Tabs that are not the project's files stay.
 */
export async function restoreEditors(open: OpenProject, state: EditorState): Promise<void> {
  if (state.groups.length === 0) return;
  const layout = state.layout ?? { orientation: 0, groups: state.groups.map(() => ({})) };
  await vscode.commands.executeCommand("vscode.setEditorLayout", layout);
  for (const [index, group] of state.groups.entries()) await unpinTabs(open, group, index + 1);
  // Opening comes before closing: a group that loses its last tab is removed, and the rest are renumbered.
  await Promise.all(state.groups.map((group, index) => arrangeGroup(open, group, index + 1)));
  await showActiveTabs(open, state, (index) => index + 1, AS_TEXT);
  const wanted = state.groups.map(({ tabs }) => new Set(tabs.map(({ path }) => open.uriOf(path).toString())));
  await closeSavedTabs(open.project, ({ tab, uri }) => !wanted[tab.group.viewColumn - 1]?.has(uri.toString()));
}

/** Opens the tabs in the active group, after what is there. Closes nothing and leaves the grid alone. */
export async function addEditors(open: OpenProject, state: EditorState): Promise<void> {
  const { viewColumn, tabs: others } = vscode.window.tabGroups.activeTabGroup;
  const added = tabsOf(state).filter((tab) => !tabsAt(viewColumn).some((file) => shows(open, file, tab)));
  const inBackground = { inactive: true, preserveFocus: true };
  await Promise.all(
    added.map((tab, at) => openSaved(open, tab, viewColumn, { ...inBackground, index: others.length + at })),
  );
  await showActiveTabs(open, state, () => viewColumn, {});
}

/** Opening a tab can pin it, but cannot unpin it. */
async function unpinTabs(open: OpenProject, { tabs }: TabGroup, column: number): Promise<void> {
  for (const tab of tabs) {
    if (tab.pinned || !tabsAt(column).some((file) => file.tab.isPinned && shows(open, file, tab))) continue;
    await openSaved(open, tab, column, AS_TEXT);
    await vscode.commands.executeCommand("workbench.action.unpinEditor");
  }
}

/** Asks for all tabs at once, in the background, where VS Code makes a tab without reading its file. */
async function arrangeGroup(open: OpenProject, group: TabGroup, column: number): Promise<void> {
  const tabs = group.tabs.toSorted((a, b) => Number(b.pinned ?? false) - Number(a.pinned ?? false));
  const wanted = (): FileTab[] => tabsAt(column).filter((file) => tabs.some((tab) => shows(open, file, tab)));
  const pinned = (each: readonly vscode.Tab[]): number => each.filter((tab) => tab.isPinned).length;
  // A tab that is put among pinned ones gets pinned too.
  const otherPins = pinned(editorGroups()[column - 1]?.tabs ?? []) - pinned(wanted().map((file) => file.tab));
  const place = (tab: Tab, at: number): Promise<void> => {
    const index = tab.pinned ? at : at + otherPins;
    return openSaved(open, tab, column, { ...AS_TEXT, index, sticky: tab.pinned, inactive: true, preserveFocus: true });
  };
  await Promise.all(tabs.map(place));
  // An editor that waits for its extension to start arrives late, and then out of order.
  if (wanted().every((file, at) => tabs[at] && shows(open, file, tabs[at]))) return;
  for (const [at, tab] of tabs.entries()) await place(tab, at);
}

async function showActiveTabs(
  open: OpenProject,
  state: EditorState,
  columnOf: (group: number) => number,
  options: TabOptions,
): Promise<void> {
  const show = async (index: number, preserveFocus: boolean): Promise<void> => {
    const group = state.groups[index];
    const tab = group?.tabs[group.activeTab ?? 0];
    if (tab) await openSaved(open, tab, columnOf(index), { ...options, preserveFocus });
  };
  const others = [...state.groups.keys()].filter((index) => index !== state.activeGroup);
  await Promise.all(others.map((index) => show(index, true)));
  await show(state.activeGroup, false);
  for (const [index, { tabs }] of state.groups.entries()) {
    for (const tab of tabs) placeWhenShown(open.uriOf(tab.path), columnOf(index), tab);
  }
  await placeWaitingCursors();
  await catchUpWithWindow();
}

function openSaved(open: OpenProject, tab: Tab, column: number, options: TabOptions): Promise<void> {
  return openTab(open.uriOf(tab.path), column, { ...options, editor: tab.viewType ?? options.editor });
}

function tabsAt(column: number): FileTab[] {
  return fileTabsIn(editorGroups()[column - 1]);
}

function shows(open: OpenProject, file: FileTab, tab: Tab): boolean {
  return file.viewType === tab.viewType && isSameUri(file.uri, open.uriOf(tab.path));
}
