import * as vscode from "vscode";
import { planReopening, type ResumePlan } from "../../core/actions/resume";
import { createQueue } from "../../core/base/queue";
import { count, nameSome } from "../../core/base/text/words";
import { mapTabs, showsSameFiles, tabsOf } from "../../core/editors/grid";
import type { EditorState } from "../../core/editors/model";
import { type BreakpointChange, changeBreakpoints, restoreBreakpoints } from "../editors/breakpoints";
import { addEditors, restoreEditors } from "../editors/restore";
import { closeSavedTabs, columnOf } from "../editors/tabs";
import type { Host, OpenProject } from "../host";
import { inform } from "../shell/messages";

/** What Back returns to. */
type Before = {
  readonly open: OpenProject;
  readonly editors: EditorState;
  readonly head: string | null;
  /** Newest first. */
  readonly breakpointChanges: readonly BreakpointChange[];
  /** What was opened in their place. While it stands unchanged, the user has arranged nothing new to go back to. */
  readonly opened: EditorState | null;
};

const MOST_NAMED = 5;

let before: Before | undefined;
/** Two requests, such as a branch's own tabs and a checkpoint's, must not interleave. The later one wins. */
const inTurn = createQueue();

/** Opens what the plan holds, and keeps the present editors for Back. */
export function openPlanned(host: Host, open: OpenProject, plan: ResumePlan): Promise<void> {
  return inTurn(() => replaceEditors(host, open, plan));
}

/** Brings back editors that were captured at the commit `base`, following renames. One message names what is missing. */
export function reopenEditors(host: Host, open: OpenProject, editors: EditorState, base: string | null): Promise<void> {
  return inTurn(async () => {
    const plan = await planReopening(open.project, editors, base);
    await replaceEditors(host, open, plan);
    reportUnopened(plan);
  });
}

/** Returns to the editors that the user last arranged. Going back again undoes that. */
export function goBack(host: Host): Promise<void> {
  return inTurn(async () => {
    if (!before) return void inform("There are no earlier editors to go back to. Resume a checkpoint first.");
    const { open, editors, head, breakpointChanges } = before;
    const plan = await planReopening(open.project, { ...editors, breakpoints: [] }, head);
    before = undefined;
    await replaceEditors(host, open, plan, { asArranged: true });
    if (tabsOf(plan.editors).length === 0) await closeSavedTabs(open.project, () => true);
    for (const { added, removed } of breakpointChanges) changeBreakpoints({ added: removed, removed: added });
    reportUnopened(plan);
  });
}

export function describeUnopened({ missing, omitted }: ResumePlan): string | null {
  const sentences = [
    missing.length === 1 && `${missing[0]} is not here, so it was not opened.`,
    missing.length > 1 &&
      `${missing.length} files are not here, so they were not opened: ${nameSome(missing, MOST_NAMED)}.`,
    omitted > 0 && `The preview lists ${count(omitted, "more file")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

function reportUnopened(plan: ResumePlan): void {
  const message = describeUnopened(plan);
  if (message) void inform(message);
}

async function replaceEditors(
  host: Host,
  open: OpenProject,
  plan: ResumePlan,
  { asArranged = false } = {},
): Promise<void> {
  const editors = await tabsNow(host, open);
  const head = open.state?.status?.head ?? null;
  const earlier = before?.open === open && before.opened && showsSameFiles(before.opened, editors) ? before : null;
  // Set first, so that there is a way back from a failure half-way too.
  before = earlier ?? { open, editors, head, breakpointChanges: [], opened: null };
  void vscode.commands.executeCommand("setContext", "checkpoints.canGoBack", true);
  await (plan.replacesTabs ? restoreEditors : addEditors)(open, plan.editors);
  const breakpointChanges = [restoreBreakpoints(open, plan.editors.breakpoints), ...before.breakpointChanges];
  before = { ...before, breakpointChanges, opened: asArranged ? null : await tabsNow(host, open) };
}

async function tabsNow(host: Host, open: OpenProject): Promise<EditorState> {
  const { state } = await host.captureEditors(open.project);
  // A diff stays open, so Back must not add a tab for its file.
  return mapTabs(state, (tab) => (columnOf(open.uriOf(tab.path)) === undefined ? null : tab));
}
