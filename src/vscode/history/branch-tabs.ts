import * as vscode from "vscode";
import { MINUTE } from "../../core/base/text/time";
import { count, nameSome } from "../../core/base/text/words";
import { showsSameFiles, tabsOf } from "../../core/editors/grid";
import type { EditorState } from "../../core/editors/model";
import type { HeadChange, Host, OpenProject } from "../host";
import { reopenEditors } from "../resume/reopen";
import { inform, logFailure } from "../shell/messages";
import { type Pace, Scheduler } from "../shell/scheduler";
import { textTooltip } from "../shell/tooltip";
import { remind } from "../status/reminders";
import { BranchEditorStore, type BranchEditors, isSettledOn } from "./branch-editors";

const CURSOR_PACE: Pace = { quietMilliseconds: 250, longestMilliseconds: 2000 };
const OFFER_LASTS = 10 * MINUTE;

/** One project's editors on its present branch. */
type Following = {
  readonly branch: string | null;
  /** As last seen before any checkout began. By the time one is reported, the editors show its files. */
  seen: BranchEditors | null;
  /** The most that the user has changed since coming to this branch. */
  touched: "nothing" | "cursor" | "tabs";
};

/** Remembers the editors of a branch that is left, and offers or reopens those of the one that is entered. */
export class BranchTabs {
  private readonly following = new WeakMap<OpenProject, Following>();
  private readonly observer: Scheduler<void>;

  private offered: { open: OpenProject; editors: BranchEditors; shown: vscode.Disposable } | null = null;

  constructor(private readonly host: Host) {
    const onFailure = (error: unknown): void => logFailure(host.log, error);
    this.observer = new Scheduler(() => this.observe(), CURSOR_PACE, onFailure);

    host.context.subscriptions.push(
      this.observer,
      new vscode.Disposable(() => this.withdrawOffer()),
      host.onDidRefresh((open) => {
        if (!this.following.has(open)) this.following.set(open, arriveOn(open.state?.status?.branch ?? null, "tabs"));
        this.observer.request();
        const canRestore = host.projects().some((each) => this.editorsFor(each, each.state?.status?.branch ?? null));
        void vscode.commands.executeCommand("setContext", "checkpoints.hasBranchEditors", canRestore);
      }),
      host.onDidChangeHead((change) => this.follow(change).catch(onFailure)),
      vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
        if (opened.length + closed.length === 0) return this.observer.request();
        for (const open of host.projects()) this.touch(open, "tabs");
        this.observer.now().catch(onFailure);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor }) => {
        if (textEditor.document.uri.scheme !== "file") return;
        // A selection with no kind was moved by a reload of the file, not by the user.
        if (kind !== undefined) this.touch(host.projectOf(textEditor.document.uri), "cursor");
        this.observer.request();
      }),
    );
  }

  async restore(open: OpenProject): Promise<void> {
    const branch = (await open.refresh()).status?.branch ?? null;
    const editors = this.editorsFor(open, branch);
    if (!editors) return void inform(`No editors are remembered for ${branch ?? "a detached HEAD"}.`);
    this.withdrawOffer();
    await reopenEditors(this.host, open, editors.state, editors.head);
  }

  async forget(open: OpenProject): Promise<void> {
    if (this.offered?.open === open) this.withdrawOffer();
    await this.storeOf(open).clear();
  }

  private touch(open: OpenProject | undefined, what: Following["touched"]): void {
    const following = open && this.following.get(open);
    if (following && following.touched !== "tabs") following.touched = what;
  }

  private async observe(): Promise<void> {
    if (mode() === "off") return;
    for (const open of this.host.projects()) {
      const following = this.following.get(open);
      const { repo } = open.project;
      if (!repo || !following?.branch) continue;
      const { state } = await this.host.captureEditors(open.project);
      if (!(await isSettledOn(repo, following.branch))) continue;
      following.seen = { branch: following.branch, head: open.state?.status?.head ?? null, state: onlyTabs(state) };
      if (this.offered?.open === open && showsSameFiles(state, this.offered.editors.state)) this.withdrawOffer();
    }
  }

  private async follow({ open, from, to }: HeadChange): Promise<void> {
    if (from.branch === to.branch) return;
    const left = this.following.get(open);
    this.following.set(open, arriveOn(to.branch, "nothing"));
    if (this.offered?.open === open) this.withdrawOffer();
    if (mode() === "off") return;
    this.observer.request();
    const store = this.storeOf(open);
    const kept = left?.seen && replacesStored(left, store.of(left.branch)) ? store.keep(left.seen) : null;
    const editors = this.editorsFor(open, to.branch);
    if (editors && mode() === "restore") await reopenEditors(this.host, open, editors.state, editors.head);
    else if (editors) await this.offer(open, editors);
    await kept;
  }

  /** The editors that the branch was left with, else those of its newest checkpoint that has any. */
  private editorsFor(open: OpenProject, branch: string | null): BranchEditors | null {
    if (branch === null) return null;
    const saved = open.state?.checkpoints.find((each) => each.branch === branch && each.note.state?.editors);
    const state = saved?.note.state?.editors;
    const editors =
      this.storeOf(open).of(branch) ?? (state && { branch, head: saved.basis.baseCommit, state: onlyTabs(state) });
    return editors && tabsOf(editors.state).length > 0 ? editors : null;
  }

  private async offer(open: OpenProject, editors: BranchEditors): Promise<void> {
    const { state } = await this.host.captureEditors(open.project);
    if (this.following.get(open)?.branch !== editors.branch || showsSameFiles(state, editors.state)) return;
    this.withdrawOffer();
    const names = tabsOf(editors.state).map(({ path }) => path.slice(path.lastIndexOf("/") + 1));
    const text = `Reopen ${count(names.length, "editor")} of ${editors.branch}`;
    const tooltip = textTooltip(`Last open on ${editors.branch}: ${nameSome(names, 5)}`);
    const { root } = open.project;
    const command = { command: "checkpoints.restoreBranchEditors", title: text, arguments: [{ root }] };
    this.offered = { open, editors, shown: remind({ open, icon: "files", text, tooltip, command }, OFFER_LASTS) };
  }

  private withdrawOffer(): void {
    this.offered?.shown.dispose();
    this.offered = null;
  }

  private storeOf(open: OpenProject): BranchEditorStore {
    return new BranchEditorStore(this.host.context.workspaceState, open.project.root);
  }
}

function mode(): string {
  return vscode.workspace.getConfiguration("checkpoints").get("onBranchSwitch", "offer");
}

function arriveOn(branch: string | null, touched: Following["touched"]): Following {
  return { branch, seen: null, touched };
}

function onlyTabs(state: EditorState): EditorState {
  return { ...state, breakpoints: [], terminals: [] };
}

/** Passing through a branch, or typing in the editors that were carried in, must not replace its own with those. */
function replacesStored({ seen, touched }: Following, stored: BranchEditors | undefined): boolean {
  if (!stored || touched === "tabs") return true;
  return touched === "cursor" && seen !== null && showsSameFiles(seen.state, stored.state);
}
