import type { EditorCapture, EditorState, LineSpan } from "../../editors/model";
import { blobId } from "../../git/objects";
import type { Repository } from "../../git/repository";

/** A view's height, for notes from before its last line was recorded. */
const USUAL_VIEW = 50;

type Place = { readonly path: string; readonly line: number | null; readonly lastLine?: number };

export type RecordedLines = { lines: LineSpan[]; visible?: LineSpan[]; unsaved?: string };

/** What a save adds to a file's fingerprint, so that its regions can be found later. */
export function recordLines(
  repo: Repository,
  path: string,
  named: readonly Place[],
  editors: EditorCapture | null,
): RecordedLines {
  const visible = editors ? visibleLines(editors.state, path) : [];
  const unsaved = editors?.unsaved.find((each) => each.path === path);
  return {
    lines: spansOf(named.filter((each) => each.path === path)),
    ...(visible.length > 0 && { visible }),
    ...(unsaved && { unsaved: blobId(repo, Buffer.from(unsaved.text)) }),
  };
}

export function spansOf(places: readonly Omit<Place, "path">[]): LineSpan[] {
  return distinctSpans(
    places.flatMap(({ line, lastLine = 0 }): LineSpan[] => (line === null ? [] : [[line, Math.max(line, lastLine)]])),
  );
}

export function distinctSpans(spans: readonly LineSpan[]): LineSpan[] {
  return [...new Map(spans.map((span) => [span.join(), span])).values()];
}

/** What each group's front tab showed of the file, and its cursor, which may have been scrolled out of view. */
export function visibleLines({ groups }: EditorState, path: string): LineSpan[] {
  return groups.flatMap(({ tabs, activeTab }): LineSpan[] => {
    const tab = tabs[activeTab ?? -1];
    if (tab?.path !== path) return [];
    const { topLine: top, bottomLine: bottom = (top ?? 0) + USUAL_VIEW } = tab;
    const cursor = tab.selections?.[0]?.active.line;
    const view: LineSpan[] = top === undefined ? [] : [[top + 1, Math.max(top, bottom) + 1]];
    const isInView = top !== undefined && cursor !== undefined && cursor >= top && cursor <= bottom;
    return cursor === undefined || isInView ? view : [...view, [cursor + 1, cursor + 1]];
  });
}
