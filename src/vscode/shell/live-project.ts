import { join } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type * as vscode from "vscode";
import { Catalog } from "../../core/checkpoints/catalog";
import { mayBeNote } from "../../core/notes/locations";
import { mainRootOf, type Project } from "../../core/project/project";
import { readSettings } from "../../core/project/settings";
import type { HeadChange, OpenProject, ProjectState } from "../host";
import { FolderWatch } from "./folder-watch";
import { readState } from "./read-state";
import { type Pace, Scheduler } from "./scheduler";
import { checksDependOn, expiresBetween, fileRules, isGitWriting, pathsInPlay, projectRules } from "./triggers";
import { uriInWorkspace, uriOfFile } from "./uris";

const PACE: Pace = { quietMilliseconds: 300, longestMilliseconds: 1500 };

export type ProjectListener = {
  readonly onFirstRows: (open: LiveProject) => void;
  readonly onRefresh: (open: LiveProject) => void;
  readonly onHeadChange: (change: HeadChange) => void;
  readonly onFailure: (error: unknown) => void;
};

/** Keeps one project's state current, and does nothing while nothing changes. */
export class LiveProject implements OpenProject {
  state: ProjectState | null = null;
  /** The newest checkpoints, to show while `state` is still null. */
  firstRows: ProjectState | null = null;
  private catalog: Catalog;
  private inPlay: ReadonlySet<string> = new Set();
  private mayChangeChecks: (path: string) => boolean = () => false;
  private head: HeadChange["from"] | null = null;
  private judgedAt = 0;
  private disposed = false;
  private readonly scheduler: Scheduler<ProjectState>;
  private readonly projectWatch = new FolderWatch(() => this.scheduler.request());
  private readonly filesWatch = new FolderWatch(() => this.scheduler.request());

  constructor(
    public project: Project,
    private readonly listener: ProjectListener,
  ) {
    this.catalog = new Catalog(project);
    this.scheduler = new Scheduler(
      () => this.run(),
      { ...PACE, isBadMoment: () => isGitWriting(this.project) },
      listener.onFailure,
    );
  }

  refresh(): Promise<ProjectState> {
    return this.scheduler.now();
  }

  refreshSoon(): void {
    this.scheduler.request();
  }

  uriOf(path: string): vscode.Uri {
    return uriOfFile(join(this.project.root, path));
  }

  /** A file or folder of the project was written, created or deleted. */
  noticeChange(path: string): void {
    if (this.inPlay.has(path) || mayBeNote(this.project.settings, path) || this.mayChangeChecks(path))
      this.scheduler.request();
  }

  /** Time alone changes a verdict only when a checkpoint expires. */
  noticeTime(): void {
    if (expiresBetween(this.state?.checkpoints ?? [], this.judgedAt, this.project.now().getTime()))
      this.scheduler.request();
  }

  dispose(): void {
    this.disposed = true;
    for (const part of [this.scheduler, this.projectWatch, this.filesWatch]) part.dispose();
  }

  private async run(): Promise<ProjectState> {
    this.rereadSettings();
    this.projectWatch.follow(projectRules(this.project));
    await letOthersRun();
    this.judgedAt = this.project.now().getTime();
    const state = await readState(this.project, this.catalog, {
      previous: this.state,
      onFirstRows: (firstRows) => {
        this.firstRows = firstRows;
        this.listener.onFirstRows(this);
      },
    });
    await letOthersRun();
    if (!this.disposed) this.publish(state);
    return state;
  }

  private rereadSettings(): void {
    const { root, repo } = this.project;
    const { settings, problems } = readSettings([root, mainRootOf({ root, repo })]);
    if (isDeepStrictEqual([settings, problems], [this.project.settings, this.project.settingsProblems])) return;
    this.project = { ...this.project, settings, settingsProblems: problems };
    this.catalog = new Catalog(this.project);
  }

  private publish(state: ProjectState): void {
    this.state = state;
    this.firstRows = null;
    this.inPlay = pathsInPlay(state.checkpoints);
    this.mayChangeChecks = checksDependOn(state);
    // The editor reports changes inside the workspace only, which may be a small part of the repository.
    this.filesWatch.follow(fileRules(this.project.root, this.inPlay, (folder) => !uriInWorkspace(folder)));
    this.listener.onRefresh(this);
    if (!state.status || state.rebasing) return;
    const [from, to] = [this.head, { head: state.status.head, branch: state.status.branch }];
    this.head = to;
    if (from && !isDeepStrictEqual(from, to)) this.listener.onHeadChange({ open: this, from, to });
  }
}
