import * as vscode from "vscode";
import { realPathOf, relativeInside } from "../../core/base/files/paths";
import { MINUTE } from "../../core/base/text/time";
import { shorten } from "../../core/base/text/words";
import type { GitRun } from "../../core/git/run";
import { openProject } from "../../core/project/project";
import type { HeadChange, OpenProject } from "../host";
import { FolderWatch } from "./folder-watch";
import { findProjectFolders, type ProjectFolder } from "./folders";
import { LiveProject, type ProjectListener } from "./live-project";
import { logFailure } from "./messages";
import { type Pace, Scheduler } from "./scheduler";
import { realPathInWorkspace } from "./uris";

const SCAN_PACE: Pace = { quietMilliseconds: 400, longestMilliseconds: 3000 };

type Entry = { readonly folder: ProjectFolder; readonly open: LiveProject };

/** The projects that are open in this window, and the events that keep them current. */
export class Workspace {
  private readonly refreshed = new vscode.EventEmitter<OpenProject>();
  private readonly headChanged = new vscode.EventEmitter<HeadChange>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly ranGit = new vscode.EventEmitter<GitRun>();
  readonly onDidRefresh = this.refreshed.event;
  readonly onDidChangeHead = this.headChanged.event;
  /** What is on show is out of date: the projects, a state, or only the ages. */
  readonly onDidChange = this.changed.event;
  readonly onDidRunGit = this.ranGit.event;

  /** False until the window's folders have been looked at. */
  scanned = false;
  private entries: readonly Entry[] = [];
  private disposed = false;
  private readonly onFailure = (error: unknown): void => logFailure(this.log, error);
  private readonly scanner = new Scheduler(() => this.scan(), SCAN_PACE, this.onFailure);
  private readonly rootsWatch = new FolderWatch(() => this.scanner.request());
  private readonly subscriptions: vscode.Disposable[];
  private readonly listener: ProjectListener = {
    onFirstRows: () => this.changed.fire(),
    onRefresh: (open) => {
      this.refreshed.fire(open);
      this.changed.fire();
    },
    onHeadChange: (change) => this.headChanged.fire(change),
    onFailure: this.onFailure,
  };

  constructor(private readonly log: vscode.LogOutputChannel) {
    const files = vscode.workspace.createFileSystemWatcher("**");
    const clock = setInterval(() => this.tick(), MINUTE);
    let focused = vscode.window.state.focused;
    this.subscriptions = [
      files,
      new vscode.Disposable(() => clearInterval(clock)),
      ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event((uri) => this.notice(uri))),
      this.onDidRunGit(({ args, exitCode, milliseconds }) => {
        log.debug(`git ${shorten(args.join(" "), 300)} (exit ${exitCode}, ${Math.round(milliseconds)} ms)`);
      }),
      vscode.workspace.onDidSaveTextDocument((document) => this.notice(document.uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.scanner.start()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.scanner.start()),
      // No watcher is sure to see everything, least of all on a network drive.
      vscode.window.onDidChangeWindowState((window) => {
        if (window.focused && !focused) for (const { open } of this.entries) open.refreshSoon();
        focused = window.focused;
      }),
    ];
    setImmediate(() => this.scanner.start());
  }

  /** A folder that merely holds repositories counts only when it has notes of its own. */
  projects(): LiveProject[] {
    return this.entries
      .filter(({ folder, open }) => folder.kind !== "container" || open.state?.checkpoints.length)
      .map(({ open }) => open);
  }

  projectOf(uri: vscode.Uri): LiveProject | undefined {
    if (uri.scheme !== "file") return undefined;
    const path = realPathOf(uri.fsPath);
    return this.projects()
      .filter((open) => relativeInside(open.project.root, path) !== null)
      .sort((a, b) => b.project.root.length - a.project.root.length)[0];
  }

  async whenScanned(): Promise<void> {
    if (!this.scanned) await this.scanner.now();
  }

  async refreshAll(): Promise<void> {
    await this.scanner.now();
    await Promise.all(this.entries.map(({ open }) => open.refresh()));
  }

  dispose(): void {
    this.disposed = true;
    const emitters = [this.refreshed, this.headChanged, this.changed, this.ranGit];
    const projects = this.entries.map(({ open }) => open);
    vscode.Disposable.from(this.scanner, this.rootsWatch, ...this.subscriptions, ...emitters, ...projects).dispose();
  }

  private async scan(): Promise<void> {
    const onDisk = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const folders = findProjectFolders(onDisk.map(({ uri }) => uri.fsPath));
    // Any new entry of a plain folder may be a clone.
    this.rootsWatch.follow(
      folders.map(({ root, kind }) => ({ folder: root, matters: (name) => kind !== "worktree" || name === ".git" })),
    );
    const entries = (await Promise.all(folders.map((folder) => this.entryFor(folder)))).flat();
    if (this.disposed) return;
    const before = new Set(this.entries.map(({ open }) => open));
    const after = new Set(entries.map(({ open }) => open));
    this.entries = entries;
    this.scanned = true;
    for (const open of before) if (!after.has(open)) open.dispose();
    for (const open of after) if (!before.has(open)) open.refresh().catch(this.onFailure);
    this.changed.fire();
  }

  /** Keeps the project that is open there, unless git has come, gone, or may now be run. */
  private async entryFor(folder: ProjectFolder): Promise<Entry[]> {
    const known = this.entries.find((entry) => entry.folder.root === folder.root)?.open;
    const mayRunGit = vscode.workspace.isTrusted;
    const expected = !mayRunGit ? "untrusted" : folder.kind === "worktree" ? undefined : "no-repository";
    if (known && known.project.whyNoRepo?.code === expected) return [{ folder, open: known }];
    try {
      const project = await openProject(folder.root, { mayRunGit, onGitRun: (run) => this.ranGit.fire(run) });
      if (known && known.project.whyNoRepo?.code === project.whyNoRepo?.code) return [{ folder, open: known }];
      this.log.info(`Opened ${project.root}. ${project.whyNoRepo?.message ?? ""}`);
      return [{ folder, open: new LiveProject(project, this.listener) }];
    } catch (error) {
      this.onFailure(error);
      return [];
    }
  }

  private notice(uri: vscode.Uri): void {
    if (uri.scheme !== "file") return;
    const mayBeNewRepository =
      uri.path.endsWith("/.git") && this.entries.some(({ folder }) => folder.kind !== "worktree");
    if (mayBeNewRepository) this.scanner.request();
    const absolute = realPathInWorkspace(uri);
    for (const { open } of this.entries) {
      const path = relativeInside(open.project.root, absolute);
      if (path) open.noticeChange(path);
    }
  }

  private tick(): void {
    for (const { open } of this.entries) open.noticeTime();
    this.changed.fire();
  }
}
