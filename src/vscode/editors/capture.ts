import * as vscode from "vscode";
import { mapTabs } from "../../core/editors/grid";
import type { EditorCapture, EditorError, Layout, Tab, TabGroup } from "../../core/editors/model";
import type { Project } from "../../core/project/project";
import { isSecretLikePath } from "../../core/snapshots/leave-out";
import { captureBreakpoints, trackBreakpoints } from "./breakpoints";
import { placeInDiff, placeOf, recencyOf, trackCursors } from "./cursors";
import { diffedFileIn, editorGroups, type FileTab, fileTabsIn, isSameUri, workPathOf } from "./tabs";
import { captureTerminals } from "./terminals";
import { captureOpaque, captureUnsaved } from "./unsaved";

/** Follows the window from activation on, so that a capture knows the background tabs too. A window has one. */
export class EditorTracker {
  constructor(context: vscode.ExtensionContext) {
    trackCursors(context);
    trackBreakpoints(context);
  }

  /** Starts no process and shows nothing. */
  async capture(project: Project): Promise<EditorCapture> {
    // A window that is closing answers no command, and its tabs are still worth having.
    const layout = await vscode.commands.executeCommand<Layout>("vscode.getEditorLayout").then(undefined, () => null);
    const groups = editorGroups();
    const state = {
      layout: layout ?? null,
      groups: groups.map((group) => captureGroup(project, group)),
      activeGroup: groups.findIndex((group) => group.isActive),
      breakpoints: captureBreakpoints(project),
      terminals: captureTerminals(project),
    };
    const unsaved = captureUnsaved(project);
    return {
      state: mapTabs(state, (tab) => tab),
      unsaved,
      opaque: captureOpaque(project, unsaved),
      errors: captureErrors(project),
    };
  }
}

function captureGroup(project: Project, group: vscode.TabGroup): TabGroup {
  const files = filesShownIn(group).flatMap((file) => {
    const path = workPathOf(project, file.uri);
    return path === null ? [] : { ...file, path };
  });
  const diffed = group.activeTab && diffedFileIn(group.activeTab);
  const isInFront = ({ tab, uri }: FileTab): boolean => (diffed ? isSameUri(uri, diffed.uri) : tab.isActive);
  const tabs = files.map(({ tab, uri, path, viewType }): Tab => {
    const pinned = tab.isPinned || undefined;
    if (viewType !== undefined) return { path, pinned, viewType };
    const place = (diffed && isInFront({ tab, uri }) && placeInDiff(uri)) || placeOf(uri, group.viewColumn);
    return { path, pinned, ...place, landmark: isSecretLikePath(path) ? undefined : place.landmark };
  });
  // Behind a preview or the settings, the file that showed last is the one being worked on.
  const ranks = files.map((file) => (isInFront(file) ? Infinity : recencyOf(file.uri)));
  const best = Math.max(-1, ...ranks);
  return { tabs, activeTab: best === -1 ? null : ranks.indexOf(best) };
}

/** A diff counts as its file, unless that has a tab of its own in the group. */
function filesShownIn(group: vscode.TabGroup): FileTab[] {
  const own = fileTabsIn(group);
  return group.tabs.flatMap((tab) => {
    const diffed = diffedFileIn(tab);
    if (!diffed) return own.filter((file) => file.tab === tab);
    return own.some(({ uri }) => isSameUri(uri, diffed.uri)) ? [] : diffed;
  });
}

function captureErrors(project: Project): EditorError[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const errors = diagnostics.filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
    const path = errors.length > 0 ? workPathOf(project, uri) : null;
    // An error's message may quote its line.
    if (path === null || isSecretLikePath(path)) return [];
    return errors.map(({ range, message }) => ({ path, line: range.start.line + 1, message }));
  });
}
