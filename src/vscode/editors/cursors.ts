import * as vscode from "vscode";
import { findLine, landmarkAt, splitLines } from "../../core/editors/landmarks";
import type { Landmark, Position, Tab } from "../../core/editors/model";
import { catchUpWithWindow, editorGroups, fileTabsIn, isSameUri } from "./tabs";

// VS Code lets an extension read and set the cursor of a visible editor only. So the place of each tab is noted
// while it shows, and a place that was restored into a background tab waits here until that tab shows.

type Place = Pick<Tab, "selections" | "landmark" | "topLine" | "bottomLine">;

type Entry = { readonly uri: string; readonly column: number; readonly place: Place; readonly waiting: boolean };

const STORAGE_KEY = "cursors.v1";
const STORE_DELAY_MILLISECONDS = 2000;
const RELOAD_MILLISECONDS = 3000;
const MOST_SELECTIONS = 50;
const LANDMARK_REACH = 30;
/** A cursor this many lines below the top may have fallen off a window that is now smaller. */
const NEAR_BOTTOM = { from: 15, to: 80 };

/** The most recently shown last. */
let entries: Entry[] = [];
let justPlaced: { readonly entry: Entry; readonly at: number }[] = [];

/** Starts noting places, and keeps them across a reload of the window. */
export function trackCursors({ workspaceState, subscriptions }: vscode.ExtensionContext): void {
  entries = workspaceState.get<Entry[]>(STORAGE_KEY, []);
  let timer: NodeJS.Timeout | undefined;
  const note = (editor: vscode.TextEditor | undefined): void => {
    if (!editor || !notePlace(editor)) return;
    timer ??= setTimeout(() => {
      timer = undefined;
      forgetClosedTabs();
      void workspaceState.update(STORAGE_KEY, entries);
    }, STORE_DELAY_MILLISECONDS);
  };
  subscriptions.push(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // A click or a jump to a definition says where the user wants to be. VS Code's own memory of a file has no kind.
      if (kind !== undefined) settle(textEditor);
      // Placing a cursor counts as a command too.
      if (kind !== undefined && kind !== vscode.TextEditorSelectionChangeKind.Command) justPlaced = [];
      note(textEditor);
    }),
    vscode.workspace.onDidChangeTextDocument(placeAgainAfterReload),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => note(textEditor)),
    vscode.window.onDidChangeActiveTextEditor(note),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      editors.forEach(note);
      void placeWaitingCursors();
    }),
    { dispose: () => clearTimeout(timer) },
  );
  vscode.window.visibleTextEditors.forEach(note);
}

/** Where the cursor of this tab was last seen; of the same file in another group if the tab has moved since. */
export function placeOf(uri: vscode.Uri, column: number): Place {
  const visible = vscode.window.visibleTextEditors.find(
    (editor) => editor.viewColumn === column && isSameUri(editor.document.uri, uri),
  );
  const known = entries.filter((entry) => entry.uri === uri.toString());
  const here = known.find((entry) => entry.column === column);
  return visible && !here?.waiting ? readPlace(visible) : ((here ?? known.at(-1))?.place ?? {});
}

/** The cursor in a diff that shows this file now. Such an editor belongs to no group. */
export function placeInDiff(uri: vscode.Uri): Place | undefined {
  const editor = vscode.window.visibleTextEditors.find(
    ({ viewColumn, document }) => viewColumn === undefined && isSameUri(document.uri, uri),
  );
  return editor && readPlace(editor);
}

/** Greater for a file that showed more recently, and -1 for one that never did. */
export function recencyOf(uri: vscode.Uri): number {
  return entries.findLastIndex((entry) => !entry.waiting && entry.uri === uri.toString());
}

export function placeWhenShown(uri: vscode.Uri, column: number, place: Place): void {
  const { selections, landmark, topLine, bottomLine } = place;
  if (!selections?.length) return;
  put({ uri: uri.toString(), column, place: { selections, landmark, topLine, bottomLine }, waiting: true });
}

export async function placeWaitingCursors(): Promise<void> {
  if (!vscode.window.visibleTextEditors.some(waitingFor)) return;
  // If the tab came up through a jump to some line, that jump is reported next, and it wins.
  await catchUpWithWindow();
  for (const editor of vscode.window.visibleTextEditors) {
    const entry = waitingFor(editor);
    if (!entry) continue;
    put({ ...entry, waiting: false });
    justPlaced.push({ entry, at: Date.now() });
    moveCursor(editor, entry.place);
  }
}

/** After a checkout or a restore, an editor may show the old text for a moment. Its cursor is then placed again. */
function placeAgainAfterReload({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  justPlaced = justPlaced.filter(({ at }) => Date.now() - at < RELOAD_MILLISECONDS);
  const affected = justPlaced.filter(({ entry }) => entry.uri === document.uri.toString());
  if (affected.length === 0 || contentChanges.length === 0) return;
  // The first change of an edit is reported before the editor counts as unsaved.
  void catchUpWithWindow().then(() => {
    if (document.isDirty) return;
    for (const { entry } of affected.filter((each) => justPlaced.includes(each))) put(entry);
    justPlaced = justPlaced.filter((each) => !affected.includes(each));
    return placeWaitingCursors();
  });
}

function landmarkIn(document: vscode.TextDocument, line: number): Landmark {
  const first = Math.max(0, line - LANDMARK_REACH);
  const length = Math.min(document.lineCount, line + LANDMARK_REACH) - first;
  const around = Array.from({ length }, (_, offset) => document.lineAt(first + offset).text);
  return landmarkAt(around, line - first);
}

/** Puts the cursors on the same code as then, in the text as it is now. */
function moveCursor(editor: vscode.TextEditor, { selections = [], landmark, topLine }: Place): void {
  const { document } = editor;
  const savedLine = selections[0]?.active.line;
  if (savedLine === undefined) return;
  const line = findLine(splitLines(document.getText()), savedLine, landmark);
  const shifted = (position: Position): vscode.Position =>
    document.validatePosition(new vscode.Position(Math.max(0, position.line + line - savedLine), position.column));
  editor.selections = selections.map(({ anchor, active }) => new vscode.Selection(shifted(anchor), shifted(active)));
  const reveal = (at: number, how: vscode.TextEditorRevealType): void =>
    editor.revealRange(new vscode.Range(at, 0, at, 0), how);
  if (topLine === undefined) {
    reveal(line, vscode.TextEditorRevealType.InCenter);
    return;
  }
  const below = savedLine - topLine;
  reveal(Math.max(0, line - below) + revealPadding(document), vscode.TextEditorRevealType.AtTop);
  if (below >= NEAR_BOTTOM.from && below <= NEAR_BOTTOM.to) reveal(line, vscode.TextEditorRevealType.Default);
}

/** The lines that VS Code leaves above one that it is asked to show at the top. */
function revealPadding(document: vscode.TextDocument): number {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const sticky = settings.get("stickyScroll.enabled") ? settings.get("stickyScroll.maxLineCount", 0) : 0;
  return Math.max(sticky, settings.get("cursorSurroundingLines", 0));
}

function notePlace(editor: vscode.TextEditor): boolean {
  if (!waitingFor(editor)) settle(editor);
  return isTracked(editor);
}

/** Notes where the editor stands. From then on no saved place waits for it, though one may for another group's. */
function settle(editor: vscode.TextEditor): void {
  if (!isTracked(editor)) return;
  put({ uri: editor.document.uri.toString(), column: editor.viewColumn, place: readPlace(editor), waiting: false });
}

function isTracked(editor: vscode.TextEditor): editor is vscode.TextEditor & { viewColumn: number } {
  return editor.viewColumn !== undefined && editor.document.uri.scheme === "file" && !editor.document.isClosed;
}

function readPlace({ document, selections, selection, visibleRanges }: vscode.TextEditor): Place {
  const plain = ({ line, character }: vscode.Position): Position => ({ line, column: character });
  return {
    selections: selections
      .slice(0, MOST_SELECTIONS)
      .map(({ anchor, active }) => ({ anchor: plain(anchor), active: plain(active) })),
    landmark: landmarkIn(document, selection.active.line),
    topLine: visibleRanges[0]?.start.line,
    bottomLine: visibleRanges.at(-1)?.end.line,
  };
}

function put(entry: Entry): void {
  entries = [...entries.filter(({ uri, column }) => uri !== entry.uri || column !== entry.column), entry];
}

/** Groups are renumbered when one closes, so a place also waits for its file in a group where that has none. */
function waitingFor(editor: vscode.TextEditor): Entry | undefined {
  if (editor.viewColumn === undefined) return undefined;
  const known = entries.filter((entry) => entry.uri === editor.document.uri.toString());
  const entry = known.find(({ column }) => column === editor.viewColumn) ?? known.at(-1);
  return entry?.waiting ? { ...entry, column: editor.viewColumn } : undefined;
}

function forgetClosedTabs(): void {
  const open = new Set(editorGroups().flatMap((group) => fileTabsIn(group).map(({ uri }) => uri.toString())));
  entries = entries.filter((entry) => open.has(entry.uri));
}
