import type { EditorCapture, UnsavedText } from "./model";
import { askWindow, isOpenOn, listWindowCards, type TextChange, type WindowCard } from "./window-client";

/** What a window does for the core. Both give null for a project that it does not have open. */
export type EditorWindow = {
  readonly capture: (root: string) => Promise<EditorCapture | null>;
  /** Gives the names of the editors that it left alone, as they no longer held what was expected. */
  readonly change: (root: string, changes: readonly TextChange[]) => Promise<string[] | null>;
};

/** One window's unsaved text in one project, and the way to change it. */
export type OpenEditors = {
  readonly unsaved: readonly UnsavedText[];
  readonly change: (changes: readonly TextChange[]) => Promise<string[] | null>;
};

/** Longer than a save waits, because what is not seen here may be overwritten. */
const PATIENCE_MS = 5000;
const PATIENCE_FOR_CHANGE_MS = 60_000;

let ownWindow: EditorWindow | null = null;

/** The window in this process is asked first, and directly. */
export function useOwnWindow(window: EditorWindow): { dispose: () => void } {
  ownWindow = window;
  return {
    dispose: (): void => {
      ownWindow = null;
    },
  };
}

/** The editors of our own window, else of the last used one. `silent`: a window is open, but does not answer. */
export async function findOpenEditors(root: string): Promise<OpenEditors | "silent" | null> {
  const remote = cardsOn(root).filter(({ takesChanges }) => takesChanges);
  for (const window of [...(ownWindow ? [ownWindow] : []), ...remote.map(windowAt)]) {
    const capture = await window.capture(root);
    if (capture) return { unsaved: capture.unsaved, change: (changes) => window.change(root, changes) };
  }
  return remote.length > 0 ? "silent" : null;
}

/** The editors of every window that is open on the project. Null stands for one that does not answer. */
export function captureEveryWindow(root: string): Promise<(EditorCapture | null)[]> {
  return Promise.all(cardsOn(root).map((card) => windowAt(card).capture(root)));
}

function cardsOn(root: string): WindowCard[] {
  return listWindowCards().flatMap(({ card }) => (isOpenOn(card, root) ? [card] : []));
}

function windowAt(card: WindowCard): EditorWindow {
  return {
    capture: async (root) => (await askWindow(card, root, AbortSignal.timeout(PATIENCE_MS)))?.capture ?? null,
    change: async (root, changes) =>
      (await askWindow(card, root, AbortSignal.timeout(PATIENCE_FOR_CHANGE_MS), changes))?.missed ?? null,
  };
}
